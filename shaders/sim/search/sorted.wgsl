// Where each cell's agents are among the sorted ones, and what one thread's searches have met so far.

import package::generated::grid::Grid;
import package::generated::scenario::SPECIES;
import package::sim::context::Context;
import package::sim::random::random;
import package::sim::world::world;

var<uniform> grids: array<Grid, SPECIES>;
// Each cell's first slot.
var<storage> starts: array<u32>;
// Each slot's id and speed, which most searches never need.
var<storage> tags: array<vec2u>;

struct Searcher {
    // The agent's own place among the sorted, or NOBODY if its species is not sorted.
    own_slot: u32,
    was_sampled: bool,
    candidates: u32,
}

fn grid_of(context: Context, species: u32) -> Grid { return grids[species]; }

// Past the budget a search visits every `stride`-th candidate from a random one, so each is as likely as any.
struct Sampling {
    stride: u32,
    phase: u32,
}

const EVERY_CANDIDATE = Sampling(1u, 0u);

fn sampling_of(context: ptr<function, Context>, candidates: u32) -> Sampling {
    let stride = (candidates - 1u) / world.neighbor_budget + 1u;
    return Sampling(stride, min(u32(random(context) * f32(stride)), stride - 1u));
}
