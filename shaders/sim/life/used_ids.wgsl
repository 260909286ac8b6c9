// Sizes the passes that go by id, by the last block of the ledger that is not wholly free in every world.

import package::common::dispatch::{Thread, groups_for};
import package::sim::life::ledger::{BLOCK_WORDS, FREE, block_count, blocks, read};
import package::sim::search::entries::sorting;
import package::sim::span::span;
import package::sim::world::world;

// `Threads` of src/sim/state/used_ids.rs says what each is for.
var<storage, read_write> used_groups: array<vec4u, 3>;

const BLOCK_IDS = 32u * BLOCK_WORDS;

@compute @workgroup_size(1)
fn count_used_ids(thread: Thread) {
    var used = 0u;
    for (var index = 0u; index < world.worlds * blocks(); index++) {
        let block = index % blocks();
        let end = min((block + 1u) * BLOCK_IDS, span.length);
        if read(block_count(index / blocks(), FREE, block)) < end - block * BLOCK_IDS { used = max(used, end); }
    }
    // The sort's first thread also resets the crowds.
    let entries = max(span.first + used - sorting.first_id, 1u);
    used_groups[0] = groups_for(used, world.worlds);
    used_groups[1] = groups_for(entries, world.worlds);
    used_groups[2] = groups_for((entries * world.worlds + 3u) / 4u, 1u);
}
