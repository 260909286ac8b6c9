//! Spawn tables, as Driftwing, spreadsheets, pandas, numpy and R write them.

mod columns;
mod frames;
mod read;
mod table;
#[cfg(test)]
mod tests;

pub(super) use columns::{read_points, read_variable};
pub(super) use frames::repeated_id;
pub(crate) use read::Placed;
pub(super) use read::read_spawn_file;
