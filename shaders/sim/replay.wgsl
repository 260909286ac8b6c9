// Moves the numbers that change with time on to their values in the next step.

import package::common::dispatch::{GROUP_SIZE, Thread, thread_index};

struct Changes {
    count: u32,
    // The index of each word that changes, then a count of the steps for each, then a row of values for each step.
    words: array<u32>,
}

var<storage, read_write> changes: Changes;
var<storage, read_write> changed: array<u32>;

@compute @workgroup_size(GROUP_SIZE)
fn replay(thread: Thread) {
    let column = thread_index(thread);
    if column >= changes.count { return; }
    let row = changes.words[changes.count + column];
    changes.words[changes.count + column] = row + 1u;
    changed[changes.words[column]] = changes.words[(2u + row) * changes.count + column];
}
