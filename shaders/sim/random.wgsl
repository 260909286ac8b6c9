// Random numbers as a function of (seed, id, step, stream), so that no order of threads changes them.

// Each use of chance starts its own stream, 65,536 draws apart. A rule's is FIRST_RULE_STREAM plus its index.
const SPAWN_STREAM = 0u;
const SEARCH_STREAM = 1u;
const MOTION_STREAM = 2u;
const FIRST_RULE_STREAM = 3u;

var<private> random_id: u32;
var<private> random_draw: u32;

fn start_stream(id: u32, stream: u32) {
    random_id = id;
    random_draw = stream << 16u;
}

fn stir(v: vec4u) -> vec4u {
    let x = v.x + v.y * v.w;
    let y = v.y + v.z * x;
    let z = v.z + x * y;
    return vec4u(x, y, z, v.w + y * z);
}

// Four even numbers in (0, 1) for three words: the PCG-4D hash of Jarzynski and Olano.
fn chance_of(a: u32, b: u32, c: u32) -> vec4f {
    let stirred = stir(vec4u(a, b, c ^ world.seed.x, world.seed.y) * 1664525u + 1013904223u);
    let bits = stir(stirred ^ (stirred >> vec4u(16u)));
    return (vec4f(bits >> vec4u(9u)) + 0.5) / 8388608.0;
}

fn chance() -> vec4f {
    random_draw++;
    return chance_of(random_id, clock.step.x, random_draw + (clock.step.y << 24u));
}

fn random() -> f32 { return chance().x; }

fn random_normal() -> f32 {
    let draw = chance();
    return sqrt(max(-2.0 * log(draw.x), 0.0)) * cos(2.0 * PI * draw.y - PI);
}

fn direction_from(draw: vec2f, is_level: bool) -> vec3f {
    let y = select(2.0 * draw.y - 1.0, 0.0, is_level);
    let angle = 2.0 * PI * draw.x - PI;
    let across = sqrt(1.0 - y * y);
    return normalize(vec3f(across * cos(angle), y, across * sin(angle)));
}

fn random_direction() -> vec3f { return direction_from(chance().xy, FLAT || on_ground); }

// The level unit vector to the left of a heading. Straight up and down have no left, so they get -z.
fn left_of(heading: vec3f) -> vec3f {
    let left = unit(cross(UP, heading));
    return select(left, vec3f(0.0, 0.0, -1.0), dot(left, left) == 0.0);
}

fn random_perpendicular(heading: vec3f) -> vec3f {
    let left = left_of(heading);
    let angle = 2.0 * PI * random() - PI;
    if FLAT || on_ground { return select(left, -left, angle < 0.0); }
    return left * cos(angle) + cross(heading, left) * sin(angle);
}

fn random_point() -> vec3f { return confine(level(mix(world.low, world.high, chance().xyz))).position; }
