//! Tables of agents, points and keys, as Driftwing, spreadsheets, pandas, NumPy and R write them.

pub(super) mod columns;
pub(super) mod decimal;
pub(super) mod delimited;
pub(super) mod frames;
pub(super) mod keys;
pub(super) mod spawn;
pub(super) mod table;
#[cfg(test)]
mod tests;
