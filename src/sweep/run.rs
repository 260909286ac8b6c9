//! Runs of a plan in, rows out.

use std::ops::ControlFlow;

use super::measure::measure_runs;
use super::plan::Plan;
use super::row::Row;
use crate::run::{Event, Stepper};
use crate::{Gpu, Result};

/// Does these runs of a plan, and returns a row for each run and species, in that order.
///
/// Every run's values are checked first. If the callback stops the sweep, the rows of the finished runs are returned.
/// See [`Event`] for the callback.
pub fn run(gpu: &Gpu, plan: &Plan, runs: &[u64], callback: impl FnMut(Event) -> ControlFlow<()>) -> Result<Vec<Row>> {
    plan.check(runs)?;
    let mut all = Vec::new();
    for_each_run(gpu, plan, runs, callback, |rows| {
        all.extend(rows);
        Ok(())
    })?;
    Ok(all)
}

/// Hands the rows to `finished`, in order, as soon as they are known.
pub(super) fn for_each_run(
    gpu: &Gpu,
    plan: &Plan,
    runs: &[u64],
    mut callback: impl FnMut(Event) -> ControlFlow<()>,
    mut finished: impl FnMut(Vec<Row>) -> Result<()>,
) -> Result<()> {
    let mut stepper = Stepper::new(plan.settings.steps.saturating_mul(runs.len() as u64), &mut callback);
    measure_runs(gpu, plan, runs, &mut stepper, &mut |runs| {
        let mut rows = Vec::new();
        for (run, numbers) in runs {
            rows.extend(numbers.into_iter().enumerate().map(|(species, it)| Row::new(plan, run, species, it)));
        }
        finished(rows)
    })
}
