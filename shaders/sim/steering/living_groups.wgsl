// Sizes a species' steering by its living, once they are sorted.

import package::common::dispatch::{Thread, groups_for};
import package::sim::search::sorted::starts;
import package::sim::span::span;
import package::sim::table::{row_of, table};
import package::sim::world::world;

var<storage, read_write> living_groups: vec4u;

@compute @workgroup_size(1)
fn count_groups(thread: Thread) {
    var most = 0u;
    for (var world_index = 0u; world_index < world.worlds; world_index++) {
        let grid = table[row_of(world_index, span.species)].grid;
        most = max(most, starts[grid.end_cell] - starts[grid.first_cell]);
    }
    living_groups = groups_for(most, world.worlds);
}
