//! Stepping a simulation for a command: with progress, Ctrl-C and the warning about sampled neighbors.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use indicatif::ProgressBar;

use super::{console, interrupt};
use crate::{Result, Runner};

/// How often a long run looks whether its neighbor search is still exact.
const LOOK_INTERVAL: Duration = Duration::from_secs(1);

static WARNED: AtomicBool = AtomicBool::new(false);

pub(super) struct Driver {
    pub runner: Runner,
    /// Counts the steps done.
    pub progress: ProgressBar,
    /// The steps and the time of the first batch, in which drivers compile, and of all later ones.
    timings: [(u64, Duration); 2],
    last_look: Instant,
}

impl Driver {
    pub fn new(runner: Runner, progress: ProgressBar) -> Self {
        Self { runner, progress, timings: Default::default(), last_look: Instant::now() }
    }

    pub fn step(&self) -> u64 {
        self.runner.simulation().step()
    }

    /// The time of a step alone, without the first where there are others; 0 if there were none.
    pub fn ms_per_step(&self) -> f64 {
        let timing = self.timings.iter().rfind(|(steps, _)| *steps > 0);
        timing.map_or(0.0, |(steps, time)| time.as_secs_f64() * 1000.0 / *steps as f64)
    }

    /// Runs up to that step. Gives false if Ctrl-C came first.
    pub fn reach(&mut self, step: u64) -> Result<bool> {
        while self.step() < step {
            if interrupt::requested() {
                return Ok(false);
            }
            let started = Instant::now();
            let done = self.runner.run_batch(step - self.step())?;
            let (steps, time) = &mut self.timings[usize::from(self.timings[0].0 > 0)];
            (*steps, *time) = (*steps + done, *time + started.elapsed());
            self.progress.inc(done);
            if self.last_look.elapsed() > LOOK_INTERVAL && !WARNED.load(Ordering::Relaxed) {
                self.over_budget()?;
            }
        }
        Ok(true)
    }

    /// The agent-steps whose neighbors were sampled. Warns the first time in this process that there are any.
    pub fn over_budget(&mut self) -> Result<u64> {
        self.last_look = Instant::now();
        let sampled = self.runner.counters()?.over_budget;
        if sampled > 0 && !WARNED.swap(true, Ordering::Relaxed) {
            let budget = self.runner.simulation().scenario().world.neighbor_budget;
            self.progress.suspend(|| {
                console::note(format_args!(
                    "warning: some agents have over {budget} candidates to examine, so their neighbors are sampled; \
                     raise world.neighbor_budget for an exact run"
                ));
            });
        }
        Ok(sampled)
    }
}
