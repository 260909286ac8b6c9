//! Turns the rows of a spawn table into agents.

use glam::Vec3;
use unicode_normalization::UnicodeNormalization;

use super::table::{Row, Table};
use crate::error::{Diagnostic, Result};
use crate::scenario::definition::Scenario;
use crate::scenario::limits;
use crate::scenario::messages::{printable, suggest};
use crate::scenario::species::Spawn;
use crate::scenario::text::decode_text;
use crate::scenario::world::Boundary;

/// A row of a spawn file, in world space. Its speed is as written, and may be 0.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Placed {
    pub species: usize,
    pub position: Vec3,
    pub velocity: Vec3,
}

/// How far outside the world, as a share of its size, rounding may have put a point.
const ROUNDING: f64 = 1e-5;

/// The agents that the file gives to the species that name it.
pub(in crate::scenario) fn read_spawn_file(scenario: &Scenario, name: &str) -> Result<Vec<Placed>> {
    let text = decode_text(scenario.files.get(name).map_or(&[], |bytes| bytes));
    let spawn = Spawn::File(name.to_owned());
    let users: Vec<usize> = (0..scenario.species.len()).filter(|&at| scenario.species[at].spawn == spawn).collect();
    parse_rows(scenario, &text, &users)
        .map_err(|diagnostic| Diagnostic { file: Some(name.to_owned()), ..diagnostic }.into())
}

fn parse_rows(scenario: &Scenario, text: &str, users: &[usize]) -> Result<Vec<Placed>, Diagnostic> {
    let flat = scenario.world.is_flat();
    let table = Table::find(text, if flat { &["x", "y", "vx", "vy"] } else { &["x", "y", "z", "vx", "vy", "vz"] })?;
    let species_column = table.column("species")?;
    let depth_column = if flat { table.column("z")? } else { None };
    let mut placed = Vec::new();
    table.for_each_row(|row| {
        let (position, velocity) = position_and_velocity(scenario, row)?;
        if let Some(column) = depth_column.filter(|&column| row.number(column).is_ok_and(|z| z != 0.0)) {
            return Err(row.error_at(column, "is not 0, but the world is flat"));
        }
        match species_column {
            Some(column) => {
                let species = species_of(scenario, row.text(column)).map_err(|cause| row.error_at(column, &cause))?;
                placed.extend(users.contains(&species).then_some(Placed { species, position, velocity }));
            }
            None => placed.extend(users.iter().map(|&species| Placed { species, position, velocity })),
        }
        if placed.len() > limits::AGENTS as usize {
            return Err(Diagnostic::new(format!("has more agents than the limit of {}", limits::AGENTS)));
        }
        Ok(())
    })?;
    if species_column.is_none() {
        placed.sort_by_key(|agent| agent.species);
    }
    Ok(placed)
}

fn position_and_velocity(scenario: &Scenario, row: &Row<'_>) -> Result<(Vec3, Vec3), Diagnostic> {
    let world = &scenario.world;
    let axes = world.size.len();
    let (mut position, mut velocity) = ([0.0; 3], [0.0; 3]);
    for axis in 0..axes {
        let column = row.needed()[axis];
        let number = f64::from(row.number(column)?);
        let (low, high) = world.span(axis);
        let (size, beyond) = (high - low, (low - number).max(number - high));
        if beyond > size * ROUNDING {
            let cause = format!("{} is outside the world, which runs from {low} to {high}", row.text(column));
            return Err(row.error_at(column, &cause));
        }
        let wraps = world.boundary.get(axis).or(world.boundary.first()) == Some(&Boundary::Wrap);
        position[axis] = match (low as f32..=high as f32).contains(&(number as f32)) {
            true => number,
            false if wraps => low + (number - low).rem_euclid(size),
            false => number.clamp(low, high),
        };
        velocity[axis] = row.number(row.needed()[axes + axis])?.into();
    }
    Ok((world.to_world(&position[..axes]), world.to_world(&velocity[..axes])))
}

/// Driftwing writes an apostrophe before a name that a spreadsheet would run, and a spreadsheet may drop it.
fn species_of(scenario: &Scenario, cell: &str) -> Result<usize, String> {
    let bare = cell.strip_prefix('\'').unwrap_or(cell);
    let exact = |word: &str| scenario.species_names().position(|name| name == word);
    // macOS writes an accent as a separate combining character.
    let folded = |word: &str| word.to_lowercase().nfc().collect::<String>();
    let loose = || {
        let mut alike = scenario.species_names().enumerate().filter(|(_, name)| folded(name) == folded(bare));
        alike.next().filter(|_| alike.next().is_none()).map(|(index, _)| index)
    };
    exact(bare).or_else(|| exact(cell)).or_else(loose).ok_or_else(|| match cell {
        "" => "is empty".to_owned(),
        _ => format!("no species is named `{}`; {}", printable(bare), suggest(bare, scenario.species_names())),
    })
}
