// Appends a buffer's words to a ring of samples.

import package::common::dispatch::{GROUP_SIZE, Thread, thread_index};

// The words of a sample, and the samples that the ring holds.
var<uniform> shape: vec4u;
var<storage> latest: array<u32>;
// Each word has its own place in the ring, so that no thread reads what another writes.
var<storage, read_write> places: array<u32>;
var<storage, read_write> ring: array<u32>;

@compute @workgroup_size(GROUP_SIZE)
fn log_sample(thread: Thread) {
    let word = thread_index(thread);
    if word >= shape.x { return; }
    let place = places[word];
    ring[place * shape.x + word] = latest[word];
    places[word] = (place + 1u) % shape.y;
}
