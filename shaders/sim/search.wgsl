// The sorted agents, as a kernel that searches them sees them.

@group(0) @binding(10) var<uniform> grids: array<Grid, SPECIES>;
@group(0) @binding(11) var<storage> starts: array<u32>;
// Each sorted agent's id and speed, which most searches never need.
@group(0) @binding(12) var<storage> tags: array<vec2u>;

// This agent's place among the sorted, if its species is searched.
var<private> own_slot: u32;
var<private> was_sampled: bool;
var<private> candidates_examined: u32;

fn grid_of(species: u32) -> Grid { return grids[species + hidden_zero]; }

// The agent that this thread works on. Threads go in sorted order, so that they share candidates.
fn claim_agent(index: u32) -> u32 {
    own_slot = NOBODY;
    if !IS_SORTED { return span_id(index); }
    own_slot = starts[grid_of(OWN_SPECIES).first_cell] + index;
    if own_slot >= starts[grid_of(OWN_SPECIES).end_cell] { return NOBODY; }
    return tags[own_slot].x;
}

fn load_agent(id: u32) -> Agent {
    let velocity = level(from_triple(velocities[id]));
    // The record is at hand, where `positions` would be a read from anywhere in memory.
    var position: vec3f;
    if IS_SORTED {
        position = level(record_position(load_record(grid_of(OWN_SPECIES), own_slot)));
    } else {
        position = level(from_triple(positions[id]));
    }
    let speed = select(traits.max_speed, speed_of(velocity), SPEED_VARIES);
    return Agent(id, OWN_SPECIES, position, velocity, unit(velocity), speed, traits.min_speed, traits.max_speed);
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

fn sight_three(me: Agent, grid: Grid, species: u32, slots: vec3u, weight: f32) -> Three {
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
