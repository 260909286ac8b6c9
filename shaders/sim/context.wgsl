// What a thread knows about the agent or actor that it works on.

import package::generated::scenario::FLAT;
import package::sim::table::{row_of, table};

struct Context {
    // Which of the run's worlds it is in. A kernel has a layer of workgroups along z for each.
    world_index: u32,
    // Its species' row of the table.
    row: u32,
    // Whether it cannot leave y = 0, because the world is flat or it keeps to the ground.
    is_level: bool,
    // Its random numbers follow from these. See random.wgsl.
    seed: vec2u,
    id: u32,
    draw: u32,
}

fn context_for(world_index: u32, species: u32, id: u32, on_ground: bool) -> Context {
    let row = row_of(world_index, species);
    return Context(world_index, row, FLAT || on_ground, table[row].params.seed, id, 0u);
}

// The vector, without its height for one that cannot leave the ground.
fn level(context: Context, v: vec3f) -> vec3f { return vec3f(v.x, select(v.y, 0.0, context.is_level), v.z); }
