//! Submitting a long run in batches, so that the next one is encoded while the last one runs.

use web_time::{Duration, Instant};

use crate::error::Result;
use crate::gpu::Gpu;

/// Long enough to hide the cost of a submission, and far short of any driver's watchdog.
const BATCH_TIME: Duration = Duration::from_millis(50);
/// Bounds the memory of an encoder, and the time that steps can take if they suddenly cost far more. The viewer
/// keeps to it too, because Metal loses a device that is sent thousands of command buffers at once.
pub(crate) const MOST_STEPS_IN_A_BATCH: u32 = 256;

#[derive(Debug)]
struct Batch {
    submission: wgpu::SubmissionIndex,
    steps: u32,
    /// When it was submitted or, if later, when the batch before it ended.
    began: Instant,
}

/// Sizes batches by how long the last ones took, and keeps at most two of them on the GPU.
#[derive(Debug)]
pub(crate) struct Pacer {
    gpu: Gpu,
    batch_size: u32,
    running: Option<Batch>,
}

/// The size for later batches, after one of that many steps took that long.
fn next_size(size: u32, steps: u32, took: Duration) -> u32 {
    let would_fit = f64::from(steps) * BATCH_TIME.div_duration_f64(took);
    (would_fit as u32).clamp(1, (2 * size).min(MOST_STEPS_IN_A_BATCH))
}

impl Pacer {
    pub fn new(gpu: &Gpu) -> Self {
        Self { gpu: gpu.clone(), batch_size: 1, running: None }
    }

    pub fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    /// Starts again from single steps, because they may now cost far more.
    pub fn reset(&mut self) {
        self.batch_size = 1;
    }

    /// Submits one batch that `encode` makes of the steps that it is given, and returns their number.
    /// It waits only for the batch before.
    pub fn submit(&mut self, at_most: u64, encode: impl FnOnce(&mut wgpu::CommandEncoder, u32)) -> Result<u64> {
        let (steps, mut encoder) = (at_most.min(self.batch_size.into()) as u32, self.gpu.encoder());
        encode(&mut encoder, steps);
        let mut began = Instant::now();
        let submission = self.gpu.start(encoder)?;
        if self.running.is_some() {
            self.wait()?;
            began = Instant::now();
        }
        self.running = Some(Batch { submission, steps, began });
        Ok(steps.into())
    }

    /// Waits for the batch that is running.
    pub fn wait(&mut self) -> Result<()> {
        let Some(Batch { submission, steps, began }) = self.running.take() else { return Ok(()) };
        self.gpu.wait_for(Some(submission))?;
        if steps > 0 {
            self.batch_size = next_size(self.batch_size, steps, began.elapsed());
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cheap_steps_double_the_batch_up_to_the_cap_and_no_further() {
        let sizes = std::iter::successors(Some(1), |&size| Some(next_size(size, size, Duration::from_micros(1))));
        assert_eq!(sizes.take(11).collect::<Vec<_>>(), [1, 2, 4, 8, 16, 32, 64, 128, 256, 256, 256]);
    }

    #[test]
    fn slow_steps_shrink_the_batch_to_a_twentieth_of_a_second() {
        assert_eq!(next_size(200, 200, Duration::from_millis(400)), 25);
        assert_eq!(next_size(200, 200, Duration::from_secs(60)), 1);
    }
}
