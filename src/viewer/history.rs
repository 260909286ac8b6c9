//! Samples the simulation's metrics for the panel.

use std::collections::VecDeque;
use std::time::Duration;

use web_time::Instant;

use crate::{Gpu, Result, Simulation};

/// The least wall time between two samples.
const SAMPLE_INTERVAL: Duration = Duration::from_millis(100);
/// The simulated seconds for which samples are kept.
pub(super) const HISTORY_SECONDS: f64 = 20.0;

/// Every species' polarization at one simulated time.
pub(super) struct Sample {
    pub time: f64,
    pub polarization: Vec<f32>,
}

/// The recent metrics of one run of a scenario.
#[derive(Default)]
pub(super) struct MetricsHistory {
    pub samples: VecDeque<Sample>,
    /// At the last sample, some agent had more candidates than the neighbor budget.
    pub over_budget: bool,
    next_sample: Option<Instant>,
}

impl MetricsHistory {
    /// Takes a sample if one is due. Sampling never takes more than a tenth of the wall time.
    pub fn sample(&mut self, gpu: &Gpu, simulation: &mut Simulation) -> Result<()> {
        let (start, time) = (Instant::now(), simulation.time());
        let too_soon = self.next_sample.is_some_and(|next| start < next);
        if too_soon || self.samples.back().is_some_and(|last| last.time == time) {
            return Ok(());
        }
        let mut encoder = gpu.encoder();
        let metrics = simulation.read_metrics(&mut encoder)?;
        let counters = simulation.read_counters(&mut encoder);
        gpu.submit(encoder)?;
        self.over_budget = gpu.take(counters)?.over_budget > 0;
        let polarization = gpu.take(metrics)?.iter().map(|species| species.polarization as f32).collect();
        // The first sample includes a shader compilation, so its time says nothing about the next.
        let wait = if self.samples.is_empty() { Duration::ZERO } else { start.elapsed() * 10 };
        self.next_sample = Some(start + wait.max(SAMPLE_INTERVAL));
        self.samples.retain(|sample| sample.time >= time - HISTORY_SECONDS);
        self.samples.push_back(Sample { time, polarization });
        Ok(())
    }
}
