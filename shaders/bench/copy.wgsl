// The baseline for a scent step: the least that a kernel can do to every cell.

@group(0) @binding(0) var<storage> before: array<f32>;
@group(0) @binding(1) var<storage, read_write> after: array<f32>;

@compute @workgroup_size(GROUP_SIZE)
fn copy(thread: Thread) {
    after[thread_index(thread)] = before[thread_index(thread)];
}
