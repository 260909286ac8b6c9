//! Stepping for a long job, which reports its progress, can be stopped and warns of sampled neighbors.

use std::ops::ControlFlow;
use std::time::Duration;

use web_time::Instant;

use crate::progress::{Event, Warning};
use crate::{Result, Runner};

/// How often a long run checks that its neighbor search is still exact.
const BUDGET_CHECK_INTERVAL: Duration = Duration::from_secs(1);

/// The steps and the time that they took.
#[derive(Clone, Copy, Default)]
struct Timing {
    steps: u64,
    time: Duration,
}

/// Runs the steps of one job, and calls its callback between batches.
pub(crate) struct Stepper<'a> {
    callback: &'a mut dyn FnMut(Event) -> ControlFlow<()>,
    /// What the callback gets before each batch. Batches add to it if it counts steps.
    progress: Event,
    stopped: bool,
    /// The first batch is timed apart from the others, because drivers compile shaders during it.
    first_batch: Timing,
    later_batches: Timing,
    last_budget_check: Instant,
    warned: bool,
}

impl<'a> Stepper<'a> {
    pub fn new(total_steps: u64, callback: &'a mut dyn FnMut(Event) -> ControlFlow<()>) -> Self {
        Self {
            callback,
            progress: Event::Steps { done: 0, total: total_steps },
            stopped: false,
            first_batch: Timing::default(),
            later_batches: Timing::default(),
            last_budget_check: Instant::now(),
            warned: false,
        }
    }

    /// Calls the callback. Returns false once it has asked to stop, now or earlier.
    pub fn report(&mut self, event: Event) -> bool {
        self.stopped |= (self.callback)(event).is_break();
        !self.stopped
    }

    /// Like `report`, but later batches repeat this event instead of counting steps.
    #[cfg(feature = "render")]
    pub fn report_frames(&mut self, done: u64, total: u64) -> bool {
        self.progress = Event::Frames { done, total };
        self.report(self.progress.clone())
    }

    /// Runs up to that step. Returns false if the callback stopped it first.
    pub fn run_to(&mut self, runner: &mut Runner, step: u64) -> Result<bool> {
        while runner.simulation().step() < step {
            if !self.report(self.progress.clone()) {
                return Ok(false);
            }
            let started = Instant::now();
            let steps = runner.run_batch(step - runner.simulation().step())?;
            let timing = if self.first_batch.steps == 0 { &mut self.first_batch } else { &mut self.later_batches };
            timing.steps += steps;
            timing.time += started.elapsed();
            self.count_steps(steps);
            if !self.warned && self.last_budget_check.elapsed() > BUDGET_CHECK_INTERVAL {
                self.check_budget(runner)?;
            }
        }
        Ok(true)
    }

    fn count_steps(&mut self, steps: u64) {
        if let Event::Steps { done, total } = &mut self.progress {
            *done += steps;
            // No later batch will report the end.
            if done == total {
                self.report(self.progress.clone());
            }
        }
    }

    /// Returns the agent-steps whose neighbors were sampled, and warns the first time that there are any.
    pub fn check_budget(&mut self, runner: &mut Runner) -> Result<u64> {
        self.last_budget_check = Instant::now();
        let sampled = runner.counters()?.over_budget;
        if sampled > 0 && !self.warned {
            self.warned = true;
            let budget = runner.simulation().scenario().world.neighbor_budget;
            self.report(Event::Warning(Warning::OverBudget { budget }));
        }
        Ok(sampled)
    }

    /// The mean time of a step, without the first batch if there were others. It is 0 if there were no steps.
    pub fn ms_per_step(&self) -> f64 {
        let timing = [self.later_batches, self.first_batch].into_iter().find(|timing| timing.steps > 0);
        timing.map_or(0.0, |timing| timing.time.as_secs_f64() * 1000.0 / timing.steps as f64)
    }
}
