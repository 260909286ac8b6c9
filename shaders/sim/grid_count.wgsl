// The first half of the sort: every agent draws a ticket in its cell.

@group(0) @binding(4) var<uniform> grid: Grid;
@group(0) @binding(5) var<storage> positions: array<Triple>;
@group(0) @binding(6) var<storage> marks: array<vec2u>;
@group(0) @binding(7) var<storage, read_write> counts: array<atomic<u32>>;
// Until the agents are in order, `tags` holds each one's cell and ticket, by id.
@group(0) @binding(8) var<storage, read_write> tags: array<vec2u>;
// Indirect arguments for the passes that split crowded cells, whose last word stays 0 while there is none.
@group(0) @binding(9) var<storage, read_write> crowd_work: array<atomic<u32>>;

@compute @workgroup_size(GROUP_SIZE)
fn count(thread: Thread) {
    let id = span_id(thread_index(thread));
    if id == NOBODY { return; }
    let mark = marks[id];
    if mark_species(mark) != traits.species { return; }
    var tag = vec2u(NOBODY);
    if mark_active(mark) {
        tag.x = cell_of(grid, from_triple(positions[id]));
        tag.y = atomicAdd(&counts[tag.x], 1u);
        if tag.y == grid.crowd { atomicStore(&crowd_work[2], 1u); }
    }
    tags[id] = tag;
}
