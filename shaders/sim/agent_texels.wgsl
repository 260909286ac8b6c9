// Numbers by id that are kept in textures, because the kernels that read them have no storage binding to spare.
//
// Each texture has planes of one texel for every agent and actor of every world.

import package::generated::counters::TEXEL_ROW_BITS;
import package::generated::scenario::{ACTORS, SEEN_PLANES};
import package::sim::world::world;

// The variables that neighbors see, as they were when the step began.
var seen: texture_2d<u32>;
var new_seen: texture_storage_2d<rgba32uint, write>;
// The same by slot, as the sort copies them. A search within a radius reads these, and so needs no neighbor's id.
var sorted_seen: texture_storage_2d<rgba32uint, read>;
var new_sorted_seen: texture_storage_2d<rgba32uint, write>;
// What each emitter that has a formula multiplies its rate by in this step.
var emissions: texture_2d<f32>;
var new_emissions: texture_storage_2d<r32float, write>;
// The points that `seek` deals out. All worlds share them.
var points: texture_2d<f32>;

fn texel_at(index: u32) -> vec2u { return vec2u(index & ((1u << TEXEL_ROW_BITS) - 1u), index >> TEXEL_ROW_BITS); }

// Actors follow the agents.
fn agent_texel(plane: u32, world_index: u32, id: u32) -> vec2u {
    return texel_at((plane * world.worlds + world_index) * (world.agents + ACTORS) + id);
}

fn load_seen(plane: u32, world_index: u32, id: u32) -> vec4u {
    return textureLoad(seen, agent_texel(plane, world_index, id), 0);
}

fn store_seen(plane: u32, world_index: u32, id: u32, words: vec4u) {
    textureStore(new_seen, agent_texel(plane, world_index, id), words);
}

fn load_sorted_seen(plane: u32, slot: u32) -> vec4u { return textureLoad(sorted_seen, agent_texel(plane, 0u, slot)); }

fn sort_seen(world_index: u32, id: u32, slot: u32) {
    for (var plane = 0u; plane < SEEN_PLANES; plane++) {
        textureStore(new_sorted_seen, agent_texel(plane, 0u, slot), load_seen(plane, world_index, id));
    }
}

fn load_emission(plane: u32, world_index: u32, id: u32) -> f32 {
    return textureLoad(emissions, agent_texel(plane, world_index, id), 0).r;
}

fn store_emission(plane: u32, world_index: u32, id: u32, factor: f32) {
    textureStore(new_emissions, agent_texel(plane, world_index, id), vec4f(factor));
}

fn load_point(index: u32) -> vec3f { return textureLoad(points, texel_at(index), 0).xyz; }
