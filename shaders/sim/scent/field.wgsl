// A scent field's cells. Rows are padded for the copy to its texture.
//
// Wind moves the field by whole cells only, which smears nothing. `drift.offset` is the fraction of a cell
// that it has blown since: deposits allow for it, and the texture is interpolated by it.

import package::generated::scent::{Drift, Field};
import package::sim::world::world;

var<uniform> field: Field;
var<uniform> drift: Drift;

fn field_index(cell: vec3i) -> u32 { return u32(cell.x) + field.pitch * u32(cell.y + field.cells.y * cell.z); }

fn field_wraps() -> vec3<bool> { return world.period > vec3f(0.0); }

// For cells at most one lap outside.
fn wrapped_cell(cell: vec3i) -> vec3i {
    let above = select(cell, cell - field.cells, cell >= field.cells);
    return select(cell, select(above, cell + field.cells, cell < vec3i(0)), field_wraps());
}
