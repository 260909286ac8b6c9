// Choosing finer cells for a flock that fills little of its world. src/sim/search/zoom.rs says when.

import package::common::agent::{Triple, from_triple};
import package::common::dispatch::{GROUP_SIZE, Thread, thread_index};
import package::generated::grid::Grid;
import package::generated::zoom::{PACKED, SURVEY_STRIDE};
import package::sim::math::NOBODY;
import package::sim::search::grid::cell_of;
import package::sim::species::{is_living_member, span_id, species};

var<storage> positions: array<Triple>;
var<storage> marks: array<vec2u>;
var<storage, read_write> counts: array<atomic<u32>>;
// The coarse grid, then the three finer ones.
var<storage> zooms: array<Grid, 4>;
// The agents surveyed, then those of them that drew a high enough ticket for each finer grid.
var<storage, read_write> votes: array<atomic<u32>, 4>;
var<storage, read_write> grid: Grid;
var<storage, read_write> grids: array<Grid>;

// Tickets come in any order, but how many of them pass a number does not depend on that.
@compute @workgroup_size(GROUP_SIZE)
fn survey(thread: Thread) {
    let id = span_id(thread_index(thread) * SURVEY_STRIDE);
    if id == NOBODY { return; }
    if !is_living_member(marks[id]) { return; }
    let ahead = SURVEY_STRIDE * atomicAdd(&counts[cell_of(zooms[0], from_triple(positions[id]))], 1u);
    atomicAdd(&votes[0], 1u);
    for (var zoom = 1u; zoom < 4u; zoom++) {
        if ahead >= PACKED << (3u * (zoom - 1u)) { atomicAdd(&votes[zoom], 1u); }
    }
}

@compute @workgroup_size(1)
fn choose_zoom(thread: Thread) {
    let half = atomicExchange(&votes[0], 0u) / 2u;
    var chosen = 0u;
    for (var zoom = 1u; zoom < 4u; zoom++) { chosen += u32(atomicExchange(&votes[zoom], 0u) > half); }
    grid = zooms[chosen];
    grids[species.index] = zooms[chosen];
}
