// The baseline for a scent step: the least that a kernel can do to every cell.

import package::common::dispatch::{GROUP_SIZE, Thread, thread_index};

var<storage> before: array<f32>;
var<storage, read_write> after: array<f32>;

@compute @workgroup_size(GROUP_SIZE)
fn copy(thread: Thread) {
    after[thread_index(thread)] = before[thread_index(thread)];
}
