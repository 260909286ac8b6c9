//! Chooses which submissions to time, so that the window does not wait in every frame.

use std::sync::mpsc::{self, Receiver, Sender};

use web_time::Instant;

use crate::gpu::{Spans, Timer};
use crate::{Gpu, Readback, Result};

/// The first submissions are all timed, because the very first includes the driver's shader compilation.
const FIRST_TIMED: u32 = 3;
/// After those, one submission in this many is timed.
const TIMED_EVERY: u32 = 16;
/// A browser rounds its timestamps to this many seconds.
const RESOLUTION: f64 = 1e-4;

/// How long the GPU took for one submission.
pub(super) struct Lap {
    pub seconds: f64,
    /// The steps or pictures in it.
    pub count: u32,
}

/// Submits one kind of work, and times some of the submissions.
pub(super) struct Stopwatch {
    submitted: u32,
    sender: Sender<Lap>,
    laps: Receiver<Lap>,
    /// Timestamps on their way, each with its count.
    stamped: Vec<(Readback<Spans>, u32)>,
}

impl Stopwatch {
    pub fn new() -> Self {
        let (sender, laps) = mpsc::channel();
        Self { submitted: 0, sender, laps, stamped: Vec::new() }
    }

    /// Has the next submissions timed, because the work has changed.
    pub fn restart(&mut self) {
        self.submitted = 0;
    }

    pub fn submit(&mut self, gpu: &Gpu, encoder: wgpu::CommandEncoder, count: u32) -> Result<()> {
        let is_timed = self.submitted < FIRST_TIMED || self.submitted.is_multiple_of(TIMED_EVERY);
        self.submitted = self.submitted.wrapping_add(1);
        if !is_timed {
            return gpu.start(encoder).map(drop);
        }
        if cfg!(target_family = "wasm") {
            return self.time_without_waiting(gpu, encoder, count);
        }
        // A native device reports finished work only when it is polled, so this waits.
        let seconds = gpu.time(|| gpu.start(encoder).map(drop))?;
        self.sender.send(Lap { seconds, count }).ok();
        Ok(())
    }

    /// The times that have become known since the last call.
    pub fn laps(&mut self) -> impl Iterator<Item = Lap> {
        self.stamped.retain_mut(|(spans, count)| {
            let Some(spans) = spans.try_take() else { return true };
            for (_, milliseconds) in spans.unwrap_or_default() {
                self.sender.send(Lap { seconds: (milliseconds / 1e3).max(RESOLUTION), count: *count }).ok();
            }
            false
        });
        self.laps.try_iter()
    }

    /// A browser reports a whole frame's work as finished at once, so only timestamps tell its parts apart. On an
    /// adapter without them, the time includes the rest of the frame.
    fn time_without_waiting(&mut self, gpu: &Gpu, mut work: wgpu::CommandEncoder, count: u32) -> Result<()> {
        let (mut before, sender, start) = (gpu.encoder(), self.sender.clone(), Instant::now());
        let Some(mut timer) = Timer::start(&gpu.device, &mut before) else {
            gpu.start(work)?;
            gpu.queue
                .on_submitted_work_done(move || _ = sender.send(Lap { seconds: start.elapsed().as_secs_f64(), count }));
            return Ok(());
        };
        timer.stamp(&mut work);
        timer.mark("work");
        self.stamped.push((timer.finish(gpu, &mut work), count));
        gpu.queue.submit([before.finish(), work.finish()]);
        gpu.check()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn most_submissions_are_not_waited_for() {
        let (gpu, mut stopwatch) = (Gpu::new().unwrap(), Stopwatch::new());
        (0..40).for_each(|index| stopwatch.submit(&gpu, gpu.encoder(), index).unwrap());
        assert_eq!(Vec::from_iter(stopwatch.laps().map(|lap| lap.count)), [0, 1, 2, 16, 32]);
    }

    #[test]
    fn a_time_that_is_not_waited_for_comes_once() {
        let (gpu, mut stopwatch) = (Gpu::new().unwrap(), Stopwatch::new());
        stopwatch.time_without_waiting(&gpu, gpu.encoder(), 7).unwrap();
        gpu.wait().unwrap();
        assert_eq!(Vec::from_iter(stopwatch.laps().map(|lap| (lap.count, lap.seconds > 0.0))), [(7, true)]);
        assert_eq!(stopwatch.laps().count(), 0);
    }
}
