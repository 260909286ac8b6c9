// The first half of the sort: every agent draws a ticket in its cell.

import package::common::agent::{Triple, from_triple, mark_active, mark_species};
import package::common::dispatch::{GROUP_SIZE, Thread, thread_index};
import package::generated::grid::Grid;
import package::sim::math::NOBODY;
import package::sim::search::grid::cell_of;
import package::sim::species::{span_id, species};

var<uniform> grid: Grid;
var<storage> positions: array<Triple>;
var<storage> marks: array<vec2u>;
var<storage, read_write> counts: array<atomic<u32>>;
// Until the agents are in order, `tags` holds each one's cell and ticket, by id.
var<storage, read_write> tags: array<vec2u>;
// Indirect arguments for the passes that split crowded cells, whose last word stays 0 while there is none.
var<storage, read_write> crowd_work: array<atomic<u32>>;

@compute @workgroup_size(GROUP_SIZE)
fn count(thread: Thread) {
    let id = span_id(thread_index(thread));
    if id == NOBODY { return; }
    let mark = marks[id];
    if mark_species(mark) != species.index { return; }
    var tag = vec2u(NOBODY);
    if mark_active(mark) {
        tag.x = cell_of(grid, from_triple(positions[id]));
        tag.y = atomicAdd(&counts[tag.x], 1u);
        if tag.y == grid.crowd { atomicStore(&crowd_work[2], 1u); }
    }
    tags[id] = tag;
}
