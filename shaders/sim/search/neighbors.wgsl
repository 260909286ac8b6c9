// An agent and its neighbors, as rules see them.

import package::generated::scenario::FLAT;
import package::sim::context::Context;
import package::sim::math::{NOBODY, TINY, unit};
import package::sim::random::{direction_from, hash_to_unit};
import package::sim::search::records::{record_heading, record_id, record_speed};
import package::sim::table::table;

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

// The slot of the neighbor that a search within a radius is showing. It cannot be a member, as rules may build those.
var<private> visited_slot: u32;

fn note_visit(slot: u32) {
    @if(HAS_SEEN) visited_slot = slot;
}

// `half_cosine` is the cosine of half the cone's full angle.
fn in_view(me: Agent, direction: vec3f, half_cosine: f32) -> bool { return dot(me.heading, direction) >= half_cosine; }

// The direction to another agent in the very same spot.
fn parting_direction(context: Context, me: Agent, other: u32) -> vec3f {
    // The world's seed, because each agent's own follows from its generation.
    let draw = hash_to_unit(table[context.row].params.seed, min(me.id, other), max(me.id, other), NOBODY);
    return direction_from(draw.xy, FLAT || me.position.y == 0.0) * select(-1.0, 1.0, me.id < other);
}

fn direction_to(context: Context, me: Agent, offset: vec3f, other: u32) -> vec3f {
    if dot(offset, offset) > TINY { return unit(offset); }
    return parting_direction(context, me, other);
}

fn neighbor_at(species: u32, slot: u32, record: vec4u, offset: vec3f, direction: vec3f, weight: f32) -> Neighbor {
    let heading = record_heading(slot, record);
    let speed = record_speed(slot);
    let distance = length(offset);
    let id = record_id(slot, record);
    return Neighbor(id, species, offset, distance, direction, heading * speed, heading, speed, weight);
}
