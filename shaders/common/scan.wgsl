// Turns counts into their exclusive prefix sum, and zeroes the counts for their next use.
//
// A workgroup takes one block of four values a thread. Both arrays are padded to whole blocks.

import package::common::dispatch::group_index;
import package::common::prefix_sum::{SCAN_THREADS, sum_before};

var<storage, read_write> counts: array<vec4u>;
var<storage, read_write> starts: array<vec4u>;
var<storage, read_write> block_sums: array<u32>;

var<workgroup> total: atomic<u32>;

// Workgroups that pad a long dispatch read the last block and write nothing.
fn quad_of(block: u32, lane: u32) -> u32 { return min(block * SCAN_THREADS + lane, arrayLength(&counts) - 1u); }

fn is_block(block: u32) -> bool { return block < arrayLength(&counts) / SCAN_THREADS; }

@compute @workgroup_size(SCAN_THREADS)
fn sum_blocks(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let block = group_index(group);
    let four = counts[quad_of(block, lane)];
    atomicAdd(&total, four.x + four.y + four.z + four.w);
    workgroupBarrier();
    if lane == 0u && is_block(block) { block_sums[block] = atomicLoad(&total); }
}

// Each block adds up the sums before its own, which saves a dispatch.
@compute @workgroup_size(SCAN_THREADS)
fn scan_blocks(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let block = group_index(group);
    var before = 0u;
    for (var earlier = lane; earlier < block && is_block(block); earlier += SCAN_THREADS) {
        before += block_sums[earlier];
    }
    atomicAdd(&total, before);
    let quad = quad_of(block, lane);
    let four = counts[quad];
    let start = sum_before(lane, four.x + four.y + four.z + four.w);
    if is_block(block) {
        counts[quad] = vec4u(0u);
        starts[quad] = atomicLoad(&total) + start + vec4u(0u, four.x, four.x + four.y, four.x + four.y + four.z);
    }
}
