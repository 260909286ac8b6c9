//! The files of a run. They are started before its first step, streamed during it and renamed after its last.

use std::collections::VecDeque;
use std::ops::RangeInclusive;
use std::path::PathBuf;

use super::atomic_file::{AtomicFile, write_atomically};
use super::checkpoint::write_checkpoint;
use super::outputs::Outputs;
use super::sequence::FileSequence;
use super::{npy, ply, table};
use crate::progress::Warning;
use crate::{Agent, Metrics, Readback, Result, Runner, Scenario, Simulation};

/// With this many on their way, the oldest has always come, so reading it does not drain the GPU.
const SAMPLES_UNDER_WAY: usize = 2;

struct Sample {
    step: u64,
    metrics: Option<Readback<Vec<Metrics>>>,
    agents: Option<Readback<Vec<Agent>>>,
}

pub(super) struct RunFiles<'a> {
    outputs: &'a Outputs,
    state: Option<AtomicFile>,
    fields: Vec<(&'a str, AtomicFile)>,
    metrics: Option<AtomicFile>,
    trajectory: Option<AtomicFile>,
    clouds: Option<FileSequence>,
    /// The trajectory's shape if the run reaches its last step.
    planned_shape: [u64; 3],
    requested: VecDeque<Sample>,
    /// Those that are written.
    samples: u64,
}

impl<'a> RunFiles<'a> {
    /// Starts every file, so that a path that cannot work is reported before the run.
    pub fn create(outputs: &'a Outputs, scenario: &Scenario, steps: RangeInclusive<u64>) -> Result<Self> {
        if let Some(path) = &outputs.save {
            AtomicFile::create(path)?;
        }
        let samples = steps.start().div_ceil(outputs.every)..=steps.end() / outputs.every;
        let planned_shape = [
            samples.end() + 1 - samples.start(),
            scenario.species.iter().map(|species| u64::from(species.count)).sum(),
            scenario.world.size.len() as u64,
        ];
        let create = |path: &Option<PathBuf>| path.as_deref().map(AtomicFile::create).transpose();
        let fields = outputs.fields.iter().map(|(scent, path)| Ok((scent.as_str(), AtomicFile::create(path)?)));
        let create_clouds = |folder| FileSequence::create(folder, "points_", ".ply", samples);
        let mut files = Self {
            outputs,
            state: create(&outputs.state)?,
            fields: fields.collect::<Result<_>>()?,
            metrics: create(&outputs.metrics)?,
            trajectory: create(&outputs.trajectory)?,
            clouds: outputs.ply.as_deref().map(create_clouds).transpose()?,
            planned_shape,
            requested: VecDeque::new(),
            samples: 0,
        };
        if let Some(file) = &mut files.metrics {
            file.append(|out| table::encode_metrics_header(out))?;
        }
        if let Some(file) = &mut files.trajectory {
            file.append(|out| npy::encode_header(out, &planned_shape))?;
        }
        Ok(files)
    }

    /// The first step after this one at which something is written.
    pub fn next_due(&self, step: u64) -> u64 {
        let has_series = self.metrics.is_some() || self.trajectory.is_some() || self.clouds.is_some();
        let intervals = [has_series.then_some(self.outputs.every), self.outputs.save_every];
        let steps = intervals.into_iter().flatten().map(|interval| (step / interval + 1) * interval);
        steps.min().unwrap_or(u64::MAX)
    }

    /// Asks for the current step's sample, if it is a multiple of `every`, and writes an earlier one that has come.
    pub fn sample(&mut self, runner: &mut Runner) -> Result<()> {
        let step = runner.simulation().step();
        if !step.is_multiple_of(self.outputs.every) {
            return Ok(());
        }
        let needs_agents = self.trajectory.is_some() || self.clouds.is_some();
        let metrics = self.metrics.is_some().then(|| runner.request(Simulation::read_metrics)).transpose()?;
        let read_agents = || runner.request(|simulation, encoder| Ok(simulation.read_agents(encoder)));
        let agents = needs_agents.then(read_agents).transpose()?;
        self.requested.push_back(Sample { step, metrics, agents });
        self.write_samples(runner, SAMPLES_UNDER_WAY)
    }

    /// Writes the oldest samples, until only that many are left.
    fn write_samples(&mut self, runner: &Runner, left: usize) -> Result<()> {
        let (gpu, scenario) = (runner.gpu(), runner.simulation().scenario());
        let due = self.requested.len().saturating_sub(left);
        for Sample { step, metrics, agents } in self.requested.drain(..due) {
            self.samples += 1;
            if let (Some(file), Some(metrics)) = (&mut self.metrics, metrics) {
                let metrics = gpu.take(metrics)?;
                file.append(|out| table::encode_metrics(out, scenario, &metrics))?;
            }
            let Some(agents) = agents.map(|agents| gpu.take(agents)).transpose()? else { continue };
            if let Some(file) = &mut self.trajectory {
                let mut positions = agents.iter().map(|agent| scenario.world.to_scenario(agent.position));
                file.append(|out| positions.try_for_each(|position| npy::encode_floats(out, &position)))?;
            }
            if let Some(clouds) = &self.clouds {
                write_atomically(&clouds.path(step / self.outputs.every), |out| {
                    ply::encode(out, scenario, step, &agents)
                })?;
            }
        }
        Ok(())
    }

    pub fn save_if_due(&mut self, runner: &mut Runner) -> Result<()> {
        if self.outputs.save_every.is_some_and(|interval| runner.simulation().step().is_multiple_of(interval)) {
            self.write_samples(runner, 0)?;
            self.save(runner)?;
        }
        Ok(())
    }

    fn save(&self, runner: &mut Runner) -> Result<()> {
        self.outputs.save.as_ref().map_or(Ok(()), |path| write_checkpoint(path, &runner.snapshot()?))
    }

    /// A warning, if an earlier run left point clouds of steps after this one.
    pub fn leftovers(&self, last_step: u64) -> Option<Warning> {
        self.clouds.as_ref()?.leftovers(last_step / self.outputs.every + 1)
    }

    /// Writes the last state and gives each file its name. If one file fails, the others are still written.
    pub fn finish(mut self, runner: &mut Runner, agents: &[Agent]) -> Result<()> {
        self.write_samples(runner, 0)?;
        let mut results = vec![self.save(runner)];
        results.extend(self.metrics.map(AtomicFile::commit));
        results.extend(self.trajectory.map(|file| {
            let [planned, agents, axes] = self.planned_shape;
            let shape = [self.samples, agents, axes];
            file.finish(|out| if self.samples < planned { npy::rewrite_header(out, &shape) } else { Ok(()) })
        }));
        let scenario = runner.simulation().scenario();
        results.extend(self.state.map(|file| file.finish(|out| table::encode_state(out, scenario, agents))));
        results.extend(self.fields.into_iter().map(|(scent, file)| {
            let field = runner.field(scent)?;
            file.finish(|out| npy::encode(out, &field.shape, &field.densities))
        }));
        results.into_iter().collect()
    }
}
