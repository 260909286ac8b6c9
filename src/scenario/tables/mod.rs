//! Tables of agents, points and keys, as Driftwing, spreadsheets, pandas, NumPy and R write them.

pub(super) mod columns;
mod coordinates;
mod decimal;
pub(super) mod frames;
pub(super) mod keys;
pub(super) mod spawn;
mod table;
#[cfg(test)]
mod tests;
