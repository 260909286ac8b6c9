//! Timing a job that is held steady: every sample runs the same steps from the same state.
//!
//! A flock that ran on from sample to sample would clump, and its later samples would time another workload.

use crate::{Ensemble, Gpu, Result, Runner, Scenario};

/// A sample lasts about this long, so that its fixed cost does not count...
const SAMPLE_MILLISECONDS: f64 = 20.0;
/// ...but has few enough steps that a flock keeps its shape.
const MOST_STEPS_IN_A_SAMPLE: f64 = 20.0;
/// A sample is submitted in parts, so that encoding overlaps the GPU's work as it does in a long run.
const STEPS_IN_A_SUBMISSION: u32 = 4;

/// Work that can be timed again and again.
pub(super) trait Job {
    /// Goes back to the state that every sample starts from.
    fn rewind(&mut self) -> Result<()>;
    fn encode(&mut self, encoder: &mut wgpu::CommandEncoder, steps: u32) -> Result<()>;
    /// The agent-steps since the last rewind whose neighbors were sampled.
    fn over_budget(&mut self) -> Result<u64> {
        Ok(0)
    }
}

impl Job for Runner {
    fn rewind(&mut self) -> Result<()> {
        let scenario = self.simulation().scenario().clone();
        self.simulation_mut().restart(&scenario)?;
        // The first step finds the agents in id order and their memory untouched, which no later one does.
        self.run(1)
    }

    fn encode(&mut self, encoder: &mut wgpu::CommandEncoder, steps: u32) -> Result<()> {
        self.simulation_mut().encode_unseen_steps(encoder, steps, None);
        Ok(())
    }

    fn over_budget(&mut self) -> Result<u64> {
        Ok(self.counters()?.over_budget)
    }
}

/// Packed runs that sample their metrics in half of their steps, as a sweep does.
pub(super) struct PackedRuns {
    pub ensemble: Ensemble,
    gpu: Gpu,
    scenarios: Vec<Scenario>,
}

impl PackedRuns {
    pub fn new(gpu: &Gpu, scenarios: Vec<Scenario>) -> Result<Self> {
        Ok(Self { ensemble: Ensemble::new(&gpu.device, &gpu.queue, &scenarios)?, gpu: gpu.clone(), scenarios })
    }
}

impl Job for PackedRuns {
    fn rewind(&mut self) -> Result<()> {
        self.ensemble.restart(&self.scenarios)?;
        let mut encoder = self.gpu.encoder();
        self.ensemble.encode_steps(&mut encoder, 2, |step| step == 1);
        self.gpu.submit(encoder)
    }

    fn encode(&mut self, encoder: &mut wgpu::CommandEncoder, steps: u32) -> Result<()> {
        self.ensemble.encode_steps(encoder, steps, |step| step % 2 == 1);
        Ok(())
    }

    fn over_budget(&mut self) -> Result<u64> {
        let mut encoder = self.gpu.encoder();
        let counters = self.ensemble.read_counters(&mut encoder);
        self.gpu.submit(encoder)?;
        Ok(self.gpu.take(counters)?.over_budget)
    }
}

pub(super) struct Sampler<'a> {
    gpu: &'a Gpu,
    job: &'a mut dyn Job,
    /// The steps in a sample.
    pub steps: u32,
    /// Milliseconds a step, in ascending order.
    samples: Vec<f64>,
}

impl<'a> Sampler<'a> {
    /// Runs a sample that does not count, in which drivers compile, and sizes the others by it.
    pub fn new(gpu: &'a Gpu, job: &'a mut dyn Job) -> Result<Self> {
        let mut sampler = Self { gpu, job, steps: 2, samples: Vec::new() };
        sampler.sample()?;
        // An even number, so that half of a sweep's steps are sampled.
        sampler.steps = (SAMPLE_MILLISECONDS / sampler.best()).clamp(2.0, MOST_STEPS_IN_A_SAMPLE) as u32 & !1;
        Ok(sampler)
    }

    pub fn sample(&mut self) -> Result<()> {
        self.job.rewind()?;
        let seconds = self.gpu.time(|| {
            (0..self.steps).step_by(STEPS_IN_A_SUBMISSION as usize).try_for_each(|first| {
                let mut encoder = self.gpu.encoder();
                self.job.encode(&mut encoder, STEPS_IN_A_SUBMISSION.min(self.steps - first))?;
                self.gpu.start(encoder).map(drop)
            })
        })?;
        self.samples.push(seconds * 1e3 / f64::from(self.steps));
        self.samples.sort_by(f64::total_cmp);
        Ok(())
    }

    /// Times about that many steps in all or, without a count, as many as suit the speed.
    pub fn run(mut self, steps: Option<u64>) -> Result<Self> {
        let suitable = (600.0 / (self.best() * f64::from(self.steps))).clamp(3.0, 15.0) as u64;
        self.steps = steps.map_or(self.steps, |steps| steps.min(self.steps.into()) as u32);
        self.forget_samples();
        (0..steps.map_or(suitable, |steps| steps.div_ceil(self.steps.into()))).try_for_each(|_| self.sample())?;
        Ok(self)
    }

    pub fn forget_samples(&mut self) {
        self.samples.clear();
    }

    pub fn best(&self) -> f64 {
        self.samples[0]
    }

    pub fn median(&self) -> f64 {
        f64::midpoint(self.samples[(self.samples.len() - 1) / 2], self.samples[self.samples.len() / 2])
    }
}
