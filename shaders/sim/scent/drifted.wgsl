// A field as it stands once the wind has also blown it a fraction of a cell. The feature BLOCKED gives it walls.

import package::common::dispatch::{GROUP_SIZE, Thread};
import package::sim::scent::blocked::drifted_among_walls;
import package::sim::scent::field::{field, field_index};
import package::sim::scent::physics::{after, cell_for, drifted_in_the_open, store_texel};
import package::sim::scent::walls::{marked, walls_of};

fn drifted(world_index: u32, cell: vec3i) -> f32 {
    @if(BLOCKED) return drifted_among_walls(world_index, cell);
    @if(!BLOCKED) return drifted_in_the_open(world_index, cell);
}

// The densities that the host sees.
@compute @workgroup_size(GROUP_SIZE)
fn interpolate_drift(thread: Thread) {
    let cell = cell_for(thread, 1);
    if cell.z >= field.cells.z { return; }
    after[field_index(thread.id.z, cell)] = drifted(thread.id.z, cell);
}

// The densities that receptors read, when the wind blew at the step's start.
@compute @workgroup_size(GROUP_SIZE)
fn store_drifted_texels(thread: Thread) {
    let cell = cell_for(thread, 1);
    if cell.z >= field.cells.z { return; }
    var density = drifted(thread.id.z, cell);
    @if(BLOCKED) density = marked(density, walls_of(thread.id.z, cell));
    store_texel(thread.id.z, cell, density);
}
