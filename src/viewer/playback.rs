//! Runs the steps that the clock asks for, and measures them.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use super::clock::{Clock, Costs};
use crate::{Gpu, Result, Simulation};

/// Seconds of stepping after which a warm-up is cut short.
const WARM_UP_LIMIT: f64 = 3.0;
/// The least time between two samples of the metrics.
const SAMPLE_INTERVAL: Duration = Duration::from_millis(100);
/// Simulated seconds that the plot shows.
pub(super) const PLOT_SECONDS: f64 = 20.0;

/// Every species' polarization at one simulated time.
pub(super) struct Sample {
    pub time: f64,
    pub polarization: Vec<f32>,
}

/// The passing of time in one run of a scenario.
pub(super) struct Playback {
    pub clock: Clock,
    pub costs: Costs,
    pub samples: VecDeque<Sample>,
    /// Some agent had more candidates than the neighbor budget.
    pub crowded: bool,
    /// Steps of warm-up in all, those done, and the seconds that they took.
    warm_up: (u32, u32, f64),
    next_sample: Instant,
}

impl Playback {
    pub fn new(warm_up: u32) -> Self {
        Self {
            clock: Clock::new(),
            costs: Costs::default(),
            samples: VecDeque::new(),
            crowded: false,
            warm_up: (warm_up, 0, 0.0),
            next_sample: Instant::now(),
        }
    }

    /// How far the warm-up is, from 0 to 1, while it lasts.
    pub fn warming_up(&self) -> Option<f32> {
        let (steps, done, seconds) = self.warm_up;
        let progress = (f64::from(done) / f64::from(steps)).max(seconds / WARM_UP_LIMIT);
        (done < steps && progress < 1.0).then_some(progress as f32)
    }

    /// Runs one frame's share of the warm-up.
    pub fn warm_up(&mut self, gpu: &Gpu, simulation: &mut Simulation) -> Result<()> {
        let (steps, done, seconds) = self.warm_up;
        let share = self.costs.affordable_steps().min(steps - done);
        let took = self.step(gpu, simulation, share)?;
        // The first step pays for the driver's compiling, which says nothing of its speed.
        self.warm_up = (steps, done + share, if done == 0 { 0.0 } else { seconds + took });
        Ok(())
    }

    /// Lets `seconds` of wall time pass.
    pub fn advance(&mut self, gpu: &Gpu, simulation: &mut Simulation, seconds: f64) -> Result<()> {
        let steps = self.clock.advance(seconds, simulation.scenario().steps_per_second, self.costs.affordable_steps());
        self.step(gpu, simulation, steps).map(drop)
    }

    /// Runs steps and gives the seconds that they took. Waiting for them keeps the queue short, so that
    /// the window answers within a frame however slow the adapter is.
    pub fn step(&mut self, gpu: &Gpu, simulation: &mut Simulation, steps: u32) -> Result<f64> {
        if steps == 0 {
            return Ok(0.0);
        }
        let start = Instant::now();
        let mut encoder = gpu.encoder();
        simulation.encode_steps(&mut encoder, steps);
        gpu.submit(encoder)?;
        let seconds = start.elapsed().as_secs_f64();
        smooth(&mut self.costs.step, seconds / f64::from(steps));
        Ok(seconds)
    }

    pub fn painted(&mut self, seconds: f64) {
        smooth(&mut self.costs.picture, seconds);
    }

    /// Samples the metrics if it is time to. They never take more than a tenth of the wall time.
    pub fn sample(&mut self, gpu: &Gpu, simulation: &mut Simulation) -> Result<()> {
        let (start, time) = (Instant::now(), simulation.time());
        if start < self.next_sample || self.samples.back().is_some_and(|last| last.time == time) {
            return Ok(());
        }
        let mut encoder = gpu.encoder();
        let metrics = simulation.read_metrics(&mut encoder)?;
        let counters = simulation.read_counters(&mut encoder);
        gpu.submit(encoder)?;
        self.crowded = gpu.take(counters)?.over_budget > 0;
        let polarization = gpu.take(metrics)?.iter().map(|species| species.polarization as f32).collect();
        let wait = if self.samples.is_empty() { Duration::ZERO } else { start.elapsed() * 10 };
        self.next_sample = start + wait.max(SAMPLE_INTERVAL);
        self.samples.retain(|sample| sample.time >= time - PLOT_SECONDS);
        self.samples.push_back(Sample { time, polarization });
        Ok(())
    }
}

/// A running mean that forgets a one-off stall, such as a shader being compiled, at once.
fn smooth(mean: &mut f64, new: f64) {
    *mean = if *mean == 0.0 || new < *mean / 3.0 { new } else { *mean + (new - *mean) * 0.2 };
}
