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
    /// The time spent on steps alone.
    pub stepping: Duration,
    last_look: Instant,
}

impl Driver {
    pub fn new(runner: Runner, progress: ProgressBar) -> Self {
        Self { runner, progress, stepping: Duration::ZERO, last_look: Instant::now() }
    }

    pub fn step(&self) -> u64 {
        self.runner.simulation().step()
    }

    /// Runs up to that step. Gives false if Ctrl-C came first.
    pub fn reach(&mut self, step: u64) -> Result<bool> {
        while self.step() < step {
            if interrupt::requested() {
                return Ok(false);
            }
            let started = Instant::now();
            let done = self.runner.run_batch(step - self.step())?;
            self.stepping += started.elapsed();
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
