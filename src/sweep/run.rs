//! Runs of a plan in, rows out.

use std::ops::ControlFlow;

use super::measure::measure_runs;
use super::plan::Plan;
use super::row::Row;
use crate::run::Event;
use crate::{Gpu, Result};

/// Does these runs of a plan, and returns a row for each run and species, in that order.
///
/// Every run's values are checked first. If the callback stops the sweep, the rows of the finished runs are returned.
/// See [`Event`] for the callback.
pub fn run(gpu: &Gpu, plan: &Plan, runs: &[u64], callback: impl FnMut(Event) -> ControlFlow<()>) -> Result<Vec<Row>> {
    plan.check(runs)?;
    let mut all = Vec::new();
    measure_runs(gpu, plan, runs, callback, |rows| {
        all.extend(rows);
        Ok(())
    })?;
    all.sort_by_key(|&(place, _)| place);
    Ok(all.into_iter().map(|(_, row)| row).collect())
}
