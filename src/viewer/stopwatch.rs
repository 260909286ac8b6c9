//! Times the GPU's work without waiting for it in every frame.

use std::sync::mpsc::{self, Receiver, Sender};

use web_time::Instant;

use crate::{Gpu, Result};

/// The first submissions are all timed, because the very first includes the driver's shader compilation.
const FIRST_TIMED: u32 = 3;
/// After those, one submission in this many is timed.
const TIMED_EVERY: u32 = 16;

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
}

impl Stopwatch {
    pub fn new() -> Self {
        let (sender, laps) = mpsc::channel();
        Self { submitted: 0, sender, laps }
    }

    /// Has the next submissions timed, because the work has changed.
    pub fn restart(&mut self) {
        self.submitted = 0;
    }

    pub fn submit(&mut self, gpu: &Gpu, encoder: wgpu::CommandEncoder, count: u32) -> Result<()> {
        let is_timed = self.submitted < FIRST_TIMED || self.submitted.is_multiple_of(TIMED_EVERY);
        self.submitted = self.submitted.wrapping_add(1);
        if is_timed { self.time(gpu, encoder, count) } else { gpu.start(encoder).map(drop) }
    }

    /// The times that have become known since the last call.
    pub fn laps(&self) -> impl Iterator<Item = Lap> {
        self.laps.try_iter()
    }

    /// A native device reports finished work only when it is polled, so this waits.
    #[cfg(not(target_family = "wasm"))]
    fn time(&self, gpu: &Gpu, encoder: wgpu::CommandEncoder, count: u32) -> Result<()> {
        gpu.wait()?;
        let start = Instant::now();
        gpu.submit(encoder)?;
        self.sender.send(Lap { seconds: start.elapsed().as_secs_f64(), count }).ok();
        Ok(())
    }

    /// A browser reports a whole frame's work as finished at once, so only timestamps tell its parts apart. On an
    /// adapter without them, the time includes the rest of the frame.
    #[cfg(target_family = "wasm")]
    fn time(&self, gpu: &Gpu, encoder: wgpu::CommandEncoder, count: u32) -> Result<()> {
        let (sender, start) = (self.sender.clone(), Instant::now());
        let send = move |seconds| _ = sender.send(Lap { seconds, count });
        if gpu.device.features().contains(wgpu::Features::TIMESTAMP_QUERY) {
            let seconds = super::timestamps::submit_between(gpu, encoder);
            wasm_bindgen_futures::spawn_local(async move { seconds.await.into_iter().for_each(send) });
        } else {
            gpu.start(encoder)?;
            gpu.queue.on_submitted_work_done(move || send(start.elapsed().as_secs_f64()));
        }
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
}
