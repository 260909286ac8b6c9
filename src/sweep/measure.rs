//! Simulates a sweep's runs. No other file of the sweep touches the GPU.

use super::plan::Plan;
use super::row::Means;
use crate::export::table::{MEASURES, measures};
use crate::progress::Event;
use crate::stepper::Stepper;
use crate::{Gpu, Result, Runner};

/// Simulates these runs, and hands each run's number and its species' means to `finished`, in the order given.
/// If the stepper's callback stops it, the run in progress is dropped.
pub(super) fn measure_runs(
    gpu: &Gpu,
    plan: &Plan,
    runs: &[u64],
    stepper: &mut Stepper<'_>,
    finished: &mut dyn FnMut(u64, Vec<Means>) -> Result<()>,
) -> Result<()> {
    let Some(&first) = runs.first() else { return Ok(()) };
    let mut runner = Runner::new(gpu, &plan.scenario(first)?)?;
    for (&run, done) in runs.iter().zip(0..) {
        stepper.report(Event::Runs { done, total: runs.len() as u64 });
        let Some(means) = measure_run(&mut runner, plan, run, stepper)? else { break };
        finished(run, means)?;
    }
    Ok(())
}

/// Each species' means over the second half of a run, or nothing if it was stopped.
fn measure_run(runner: &mut Runner, plan: &Plan, run: u64, stepper: &mut Stepper<'_>) -> Result<Option<Vec<Means>>> {
    // A restart keeps the compiled shaders.
    runner.simulation_mut().restart(&plan.scenario(run)?)?;
    let (steps, every) = (plan.steps(), plan.every());
    let samples = (steps - steps / 2).div_ceil(every);
    let mut sums = vec![[0.0; MEASURES.len()]; plan.base().species.len()];
    for remaining in (0..samples).rev() {
        if !stepper.run_to(runner, steps - remaining * every)? {
            return Ok(None);
        }
        for (sums, metrics) in sums.iter_mut().zip(runner.metrics()?) {
            sums.iter_mut().zip(measures(&metrics)).for_each(|(sum, measure)| *sum += measure);
        }
    }
    stepper.check_budget(runner)?;
    Ok(Some(sums.into_iter().map(|sums| Means::from_array(sums.map(|sum| sum / samples as f64))).collect()))
}

#[cfg(test)]
mod tests {
    use std::ops::ControlFlow;

    use super::*;
    use crate::Scenario;

    #[test]
    fn runs_that_differ_only_in_numbers_compile_nothing() {
        let plan = Plan::builder(Scenario::from_toml(include_str!("../../tests/scenarios/vicsek.toml")).unwrap(), 4)
            .vary("species.particles.noise", [20, 200])
            .vary("species.particles.rule.vicsek.radius", [0.5, 1.0])
            .vary("agents", [300, 500]);
        let plan = plan.seeds(2).build().unwrap();
        let mut runner = Runner::new(&Gpu::new().unwrap(), &plan.scenario(0).unwrap()).unwrap();
        let compilations_after = |run| {
            let mut go_on = |_| ControlFlow::Continue(());
            measure_run(&mut runner, &plan, run, &mut Stepper::new(4, &mut go_on)).unwrap().unwrap();
            runner.simulation().compilations()
        };
        let counts: Vec<usize> = (0..plan.run_count()).map(compilations_after).collect();
        assert!(counts[0] > 0);
        assert_eq!(counts, [counts[0]; 16]);
    }
}
