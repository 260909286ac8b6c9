// Rays against obstacles. Each has a thin skin, so that rounding never leaves an agent inside.

import package::generated::obstacles::{BOX, Obstacle, SPHERE};
import package::generated::scenario::{OBSTACLES, OBSTACLE_SLOTS};
import package::sim::context::{Context, level};
import package::sim::math::{FAR, NOBODY, UP, unit};
import package::sim::random::{random_direction, random_point};
import package::sim::world::{confine, world};

var<uniform> obstacles: array<Obstacle, OBSTACLE_SLOTS>;

fn obstacle_at(context: Context, index: u32) -> Obstacle { return obstacles[context.world_index * OBSTACLES + index]; }

const MISS = vec2f(FAR, -FAR);

fn overlap(a: vec2f, b: vec2f) -> vec2f { return vec2f(max(a.x, b.x), min(a.y, b.y)); }

fn slab_span(origin: f32, direction: f32, half: f32) -> vec2f {
    if abs(direction) < 1e-12 { return select(MISS, -MISS, abs(origin) < half); }
    return (vec2f(-half, half) * sign(direction) - origin) / direction;
}

fn ball_span(origin: vec3f, direction: vec3f, radius: f32) -> vec2f {
    let pace = dot(direction, direction);
    if pace < 1e-12 { return select(MISS, -MISS, dot(origin, origin) < radius * radius); }
    let middle = -dot(origin, direction) / pace;
    let closest = origin + direction * middle;
    let depth = radius * radius - dot(closest, closest);
    if depth <= 0.0 { return MISS; }
    return middle + vec2f(-1.0, 1.0) * sqrt(depth / pace);
}

// Where a line enters and leaves the obstacle's skin.
fn obstacle_span(obstacle: Obstacle, origin: vec3f, direction: vec3f) -> vec2f {
    let p = origin - obstacle.center;
    let half = obstacle.half + obstacle.skin;
    if obstacle.shape == SPHERE { return ball_span(p, direction, half.x); }
    let upright = slab_span(p.y, direction.y, half.y);
    if obstacle.shape == BOX {
        return overlap(upright, overlap(slab_span(p.x, direction.x, half.x), slab_span(p.z, direction.z, half.z)));
    }
    return overlap(upright, ball_span(vec3f(p.x, 0.0, p.z), vec3f(direction.x, 0.0, direction.z), half.x));
}

// The outward normal of the nearest face; for those on the ground, of the nearest side.
fn obstacle_normal(context: Context, obstacle: Obstacle, point: vec3f) -> vec3f {
    let p = point - obstacle.center;
    if obstacle.shape == SPHERE { return unit(level(context, p)); }
    let gap = abs(p) - obstacle.half;
    var side = vec3f(p.x, 0.0, p.z);
    var side_gap = length(side) - obstacle.half.x;
    if obstacle.shape == BOX {
        side = select(vec3f(0.0, 0.0, p.z), vec3f(p.x, 0.0, 0.0), gap.x > gap.z);
        side_gap = max(gap.x, gap.z);
    }
    return unit(select(side, UP * p.y, gap.y > side_gap && !context.is_level));
}

fn obstacle_contains(obstacle: Obstacle, point: vec3f) -> bool {
    let p = (point - obstacle.center) / (obstacle.half + 0.25 * obstacle.skin);
    if obstacle.shape == SPHERE { return dot(p, p) < 1.0; }
    if obstacle.shape == BOX { return all(abs(p) < vec3f(1.0)); }
    return dot(p.xz, p.xz) < 1.0 && abs(p.y) < 1.0;
}

fn obstacle_around(context: Context, point: vec3f) -> u32 {
    for (var index = 0u; index < OBSTACLES; index++) {
        if obstacle_contains(obstacle_at(context, index), point) { return index; }
    }
    return NOBODY;
}

struct Hit {
    found: bool,
    range: f32,
    normal: vec3f,
}

// The first obstacle that a ray enters within `reach`.
fn first_obstacle(context: Context, origin: vec3f, direction: vec3f, reach: f32) -> Hit {
    var hit = Hit(false, reach, vec3f(0.0));
    for (var index = 0u; index < OBSTACLES; index++) {
        let obstacle = obstacle_at(context, index);
        let span = obstacle_span(obstacle, origin, direction);
        let range = max(span.x, 0.0);
        if range < min(span.y, hit.range) {
            let normal = obstacle_normal(context, obstacle, origin + direction * range);
            // A ray that starts in the skin and points out is leaving.
            if dot(normal, direction) < 0.0 { hit = Hit(true, range, normal); }
        }
    }
    return hit;
}

// A free point near this one. Where obstacles overlap each other or a wall, it tries random
// directions, and at last random points.
fn escape(context: ptr<function, Context>, start: vec3f) -> vec3f {
    var point = start;
    for (var attempt = 0u; attempt < 48u && OBSTACLES > 0u; attempt++) {
        let index = obstacle_around(*context, point);
        if index == NOBODY { break; }
        let obstacle = obstacle_at(*context, index);
        var way = obstacle_normal(*context, obstacle, point);
        if attempt >= 2u || dot(way, way) == 0.0 { way = random_direction(context); }
        let out = point + way * clamp(obstacle_span(obstacle, point, way).y, 0.0, world.diagonal);
        point = confine(clamp(out, world.low, world.high)).position;
        if attempt >= 16u { point = random_point(context); }
    }
    return point;
}
