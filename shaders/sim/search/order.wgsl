// The second half of the sort. Tickets come in any order, so the agents of a cell then rank themselves by id.
//
// Ranking is quadratic. A crowded cell is therefore first split, by a hash of the id, into as many
// buckets as it has agents, which keeps the sort linear when everyone shares one cell.

import package::common::agent::{Triple, from_triple};
import package::common::dispatch::{GROUP_SIZE, Thread, thread_index};
import package::generated::grid::Grid;
import package::sim::math::{NOBODY, unit};
import package::sim::search::grid::cell_of;
import package::sim::search::records::{new_quantized, pack_record, quantize, store_record};
import package::sim::species::{span_id, speed_of};

var<uniform> grid: Grid;
var<storage> positions: array<Triple>;
var<storage> velocities: array<Triple>;
var<storage> starts: array<u32>;
var<storage, read_write> tags: array<vec2u>;
var<storage, read_write> unordered: array<u32>;
var<storage, read_write> bucket_counts: array<atomic<u32>>;
var<storage> bucket_starts: array<u32>;
var<storage, read_write> crowd_work: array<u32>;

fn cell_range(cell: u32) -> vec2u { return vec2u(starts[cell], starts[cell + 1u]); }

fn is_crowded(range: vec2u) -> bool { return range.y - range.x > grid.crowd; }

fn bucket_of(id: u32, range: vec2u) -> u32 {
    let spread = id * 0x9e3779b9u;
    let hash = (spread ^ (spread >> 15u)) * 0x85ebca6bu;
    let share = f32((hash ^ (hash >> 13u)) >> 8u) / 16777216.0;
    return min(range.x + u32(share * f32(range.y - range.x)), range.y - 1u);
}

// The slots that an agent shares with those it must be ranked against.
fn ranked_range(id: u32, cell: u32) -> vec2u {
    let range = cell_range(cell);
    if !is_crowded(range) { return range; }
    let bucket = bucket_of(id, range);
    return range.x + vec2u(bucket_starts[bucket], bucket_starts[bucket + 1u]) - bucket_starts[range.x];
}

@compute @workgroup_size(1)
fn plan_crowds() {
    for (var word = 5u; word < arrayLength(&crowd_work); word += 3u) { crowd_work[word] = crowd_work[2]; }
    crowd_work[2] = 0u;
}

@compute @workgroup_size(GROUP_SIZE)
fn clear_buckets(thread: Thread) {
    let bucket = thread_index(thread);
    if bucket < arrayLength(&bucket_counts) { atomicStore(&bucket_counts[bucket], 0u); }
}

@compute @workgroup_size(GROUP_SIZE)
fn split_crowds(thread: Thread) {
    let id = span_id(thread_index(thread));
    if id == NOBODY { return; }
    let cell = tags[id].x;
    if cell < grid.first_cell || cell >= grid.end_cell { return; }
    let range = cell_range(cell);
    if is_crowded(range) { tags[id].y = atomicAdd(&bucket_counts[bucket_of(id, range)], 1u); }
}

@compute @workgroup_size(GROUP_SIZE)
fn scatter(thread: Thread) {
    let id = span_id(thread_index(thread));
    if id == NOBODY { return; }
    let tag = tags[id];
    if tag.x >= grid.first_cell && tag.x < grid.end_cell { unordered[ranked_range(id, tag.x).x + tag.y] = id; }
}

@compute @workgroup_size(GROUP_SIZE)
fn order(thread: Thread) {
    let at = starts[grid.first_cell] + thread_index(thread);
    if at >= starts[grid.end_cell] { return; }
    let id = unordered[at];
    let position = from_triple(positions[id]);
    let velocity = from_triple(velocities[id]);
    let range = ranked_range(id, cell_of(grid, position));
    var slot = range.x;
    for (var other = range.x; other < range.y; other++) { slot += u32(unordered[other] < id); }
    tags[slot] = vec2u(id, bitcast<u32>(speed_of(velocity)));
    new_quantized[slot] = quantize(grid, position);
    store_record(grid, slot, pack_record(position, unit(velocity)));
}
