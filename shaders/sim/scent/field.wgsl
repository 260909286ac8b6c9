// A scent field's cells. Its buffers hold one field for each world, with rows padded for the copy to a texture.
//
// Wind moves the field by whole cells only, which smears nothing. A drift's offset is the fraction of a cell that
// it has blown since: deposits allow for it, and what is smelled or shown is interpolated by it.

import package::generated::scent::{Drift, Field, MOST_SCENTS};
import package::sim::world::world;

var<uniform> field: Field;
// For each scent, then for each world.
@if(!NUMBERS_IN_UNIFORMS) var<storage> drifts: array<Drift>;
@if(NUMBERS_IN_UNIFORMS) var<uniform> drifts: array<Drift, MOST_SCENTS>;

fn drift_in(world_index: u32) -> Drift { return drifts[field.first_drift + world_index]; }

fn field_index(world_index: u32, cell: vec3i) -> u32 {
    return u32(cell.x) + field.pitch * u32(cell.y + field.cells.y * (cell.z + field.cells.z * i32(world_index)));
}

fn field_wraps() -> vec3<bool> { return world.period > vec3f(0.0); }

// For cells at most one lap outside.
fn wrapped_cell(cell: vec3i) -> vec3i {
    let above = select(cell, cell - field.cells, cell >= field.cells);
    return select(cell, select(above, cell + field.cells, cell < vec3i(0)), field_wraps());
}
