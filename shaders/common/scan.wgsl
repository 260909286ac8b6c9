// An exclusive prefix sum as a tree of serial blocks. It has no barriers, which software adapters run slowly.

import package::common::dispatch::{GROUP_SIZE, Thread, thread_index};
import package::generated::scan::BLOCK;

const QUADS = BLOCK / 4u;

var<storage, read_write> values: array<vec4u>;
var<storage, read_write> sums: array<u32>;

fn is_block(block: u32) -> bool { return block < arrayLength(&values) / QUADS; }

fn scan_block(block: u32, before: u32) {
    var sum = before;
    for (var quad = block * QUADS; quad < (block + 1u) * QUADS; quad++) {
        let v = values[quad];
        values[quad] = sum + vec4u(0u, v.x, v.x + v.y, v.x + v.y + v.z);
        sum += v.x + v.y + v.z + v.w;
    }
}

@compute @workgroup_size(GROUP_SIZE)
fn sum_blocks(thread: Thread) {
    let block = thread_index(thread);
    if !is_block(block) { return; }
    var sum = vec4u(0u);
    for (var quad = block * QUADS; quad < (block + 1u) * QUADS; quad++) { sum += values[quad]; }
    sums[block] = sum.x + sum.y + sum.z + sum.w;
}

@compute @workgroup_size(1)
fn scan_top() { scan_block(0u, 0u); }

@compute @workgroup_size(GROUP_SIZE)
fn spread_sums(thread: Thread) {
    let block = thread_index(thread);
    if is_block(block) { scan_block(block, sums[block]); }
}
