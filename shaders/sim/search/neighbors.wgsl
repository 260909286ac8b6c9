// An agent and its neighbors, as rules see them.

import package::generated::grid::Grid;
import package::generated::scenario::FLAT;
import package::sim::math::{FAR, NOBODY, TINY, unit};
import package::sim::random::{direction_from, hash_to_unit};
import package::sim::search::records::{load_record, record_heading, record_position};
import package::sim::search::sorted::tags;
import package::sim::world::offset_to;

struct Agent {
    id: u32,
    species: u32,
    position: vec3f,
    velocity: vec3f,
    heading: vec3f,
    speed: f32,
    min_speed: f32,
    max_speed: f32,
}

struct Neighbor {
    id: u32,
    species: u32,
    offset: vec3f,
    distance: f32,
    // The unit offset. Two agents in one spot get opposite ones from their ids.
    direction: vec3f,
    velocity: vec3f,
    heading: vec3f,
    speed: f32,
    // How many neighbors this one stands for: 1, or more when the search is over budget.
    weight: f32,
}

// `half_cosine` is the cosine of half the cone's full angle.
fn in_view(me: Agent, direction: vec3f, half_cosine: f32) -> bool { return dot(me.heading, direction) >= half_cosine; }

// The direction to another agent in the very same spot.
fn parting_direction(me: Agent, other: u32) -> vec3f {
    let draw = hash_to_unit(min(me.id, other), max(me.id, other), NOBODY);
    return direction_from(draw.xy, FLAT || me.position.y == 0.0) * select(-1.0, 1.0, me.id < other);
}

fn direction_to(me: Agent, offset: vec3f, other: u32) -> vec3f {
    if dot(offset, offset) > TINY { return unit(offset); }
    return parting_direction(me, other);
}

fn neighbor_at(species: u32, slot: u32, record: vec4u, offset: vec3f, direction: vec3f, weight: f32) -> Neighbor {
    let heading = record_heading(record);
    let speed = bitcast<f32>(tags[slot].y);
    let distance = length(offset);
    return Neighbor(tags[slot].x, species, offset, distance, direction, heading * speed, heading, speed, weight);
}

struct Three {
    first: Neighbor,
    second: Neighbor,
    third: Neighbor,
    // Their squared distances; FAR for a slot that is NOBODY.
    squared: vec3f,
}

fn load_three(me: Agent, grid: Grid, species: u32, slots: vec3u, weight: f32) -> Three {
    let a = load_record(grid, slots.x);
    let b = load_record(grid, slots.y);
    let c = load_record(grid, slots.z);
    let to_a = offset_to(me.position, record_position(a));
    let to_b = offset_to(me.position, record_position(b));
    let to_c = offset_to(me.position, record_position(c));
    let squared = vec3f(dot(to_a, to_a), dot(to_b, to_b), dot(to_c, to_c));
    let per_distance = inverseSqrt(squared);
    return Three(
        neighbor_at(species, slots.x, a, to_a, to_a * per_distance.x, weight),
        neighbor_at(species, slots.y, b, to_b, to_b * per_distance.y, weight),
        neighbor_at(species, slots.z, c, to_c, to_c * per_distance.z, weight),
        select(squared, vec3f(FAR), slots == vec3u(NOBODY)),
    );
}
