//! Other columns of a table: a variable's values, and plain points.

use glam::Vec3;

use super::coordinates::Coordinates;
use super::frames::Selection;
use crate::error::Diagnostic;
use crate::scenario::types::species::SpawnTable;
use crate::scenario::types::world::World;

/// A variable's value in each row that `spawn` takes, if the table has its column. An empty cell gives NaN.
pub(in crate::scenario) fn read_variable(
    text: &str,
    world: &World,
    spawn: &SpawnTable,
    name: &str,
) -> Result<Option<Vec<f32>>, Diagnostic> {
    let (rows, mut values) = (Selection::new(text, world, spawn)?, Vec::new());
    let Some(column) = rows.table.further_column(name)? else { return Ok(None) };
    rows.for_each_row(|row| {
        values.push(if row.text(column).is_empty() { f32::NAN } else { row.further_number(column)? });
        Ok(())
    })?;
    Ok(Some(values))
}

/// The rows of a table with a column for each of the world's axes, in world space.
pub(in crate::scenario) fn read_points(text: &str, world: &World) -> Result<Vec<Vec3>, Diagnostic> {
    let mut points = Vec::new();
    Coordinates::find(text, &["x", "y", "z"][..world.size.len()])?.for_each_row(|row| {
        let parts = row.needed().iter().map(|&column| row.number(column)).collect::<Result<Vec<f64>, _>>()?;
        points.push(world.to_world(&parts));
        Ok(())
    })?;
    Ok(points)
}
