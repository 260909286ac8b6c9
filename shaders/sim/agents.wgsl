// The agents' state, and placing an agent anew.

import package::common::agent::{MARK_ACTIVE, MARK_JUMPED, MARK_TOP_TURN_RATE, Triple, mark_fold, to_triple};
import package::generated::species::REST_SPEED;
import package::sim::context::{Context, level};
import package::sim::math::{NOBODY, unit};
import package::sim::obstacles::{escape, obstacle_around};
import package::sim::random::{SPAWN_STREAM, random, random_direction, random_point, start_stream};
import package::sim::species::{species, speed_of};
import package::sim::world::confine;

var<storage, read_write> positions: array<Triple>;
var<storage, read_write> velocities: array<Triple>;
var<storage, read_write> marks: array<vec2u>;
// What its rules keep between steps.
var<storage, read_write> memory: array<u32>;

fn memory_index(id: u32) -> u32 { return (id - species.first) * species.memory_words; }

fn pose_bits(last_heading: vec3f, turn_rate: f32) -> u32 {
    let square = vec2u(round(mark_fold(last_heading) * 511.0 + 511.0));
    let turn = i32(round(clamp(turn_rate / MARK_TOP_TURN_RATE, -1.0, 1.0) * 2047.0));
    return square.x | (square.y << 10u) | (bitcast<u32>(turn) << 20u);
}

// The nearest free point of the world.
fn free_position(context: ptr<function, Context>, position: vec3f) -> vec3f {
    let inside = confine(level(*context, position)).position;
    return escape(context, inside);
}

// The velocity within the species' range. One that is in it keeps its exact bits.
fn allowed_velocity(velocity: vec3f, heading: vec3f) -> vec3f {
    let speed = speed_of(velocity);
    let allowed = clamp(speed, species.min_speed, species.max_speed);
    return select(velocity, heading * max(allowed, REST_SPEED), speed == 0.0 || abs(allowed - speed) > 1e-6 * speed);
}

// Puts an agent there, with no memory.
fn place(context: ptr<function, Context>, position: vec3f, wanted: vec3f, flags: u32) {
    let id = (*context).id;
    let velocity = level(*context, wanted);
    var heading = unit(velocity);
    if dot(heading, heading) == 0.0 { heading = random_direction(context); }
    positions[id] = to_triple(free_position(context, position));
    velocities[id] = to_triple(allowed_velocity(velocity, heading));
    marks[id] = vec2u(species.index | MARK_JUMPED | flags, pose_bits(heading, 0.0));
    for (var word = 0u; word < species.memory_words; word++) { memory[memory_index(id) + word] = 0u; }
}

fn spawn_point(context: ptr<function, Context>) -> vec3f {
    if species.spawn_radius < 0.0 { return random_point(context); }
    let share = pow(random(context), select(1.0 / 3.0, 0.5, (*context).is_level));
    let direction = random_direction(context);
    return level(*context, species.spawn_center) + direction * (species.spawn_radius * share);
}

fn spawn(context: ptr<function, Context>) {
    start_stream(context, SPAWN_STREAM);
    // Drawing again keeps the spread even where a wall or an obstacle cuts the ball.
    var point = vec3f(0.0);
    for (var attempt = 0u; attempt < 8u; attempt++) {
        point = spawn_point(context);
        let confined = confine(point);
        if !any(confined.hit_wall) && obstacle_around(*context, confined.position) == NOBODY { break; }
    }
    let speed = mix(species.min_speed, species.max_speed, random(context));
    let heading = random_direction(context);
    place(context, point, heading * speed, MARK_ACTIVE);
}
