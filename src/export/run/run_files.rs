//! The files of a run. They are tried before its first step, streamed during it and completed after its last.

use std::collections::VecDeque;
use std::ops::RangeInclusive;
use std::path::PathBuf;

use super::outputs::Outputs;
use super::sample::{Format, Sample};
use super::sampling::Sampling;
use super::series::Series;
use crate::cast::Cast;
use crate::export::files::atomic_file::ReservedFile;
use crate::export::formats::cloud::RequestedCloud;
use crate::export::formats::{npy, table};
use crate::run::Warning;
use crate::{Agent, Field, Gpu, Metrics, Readback, Result, Runner, Scenario, Simulation, Snapshot};

/// With this many on their way, the oldest has always come, so reading it does not drain the GPU.
const SAMPLES_UNDER_WAY: usize = 2;

struct RequestedSample {
    step: u64,
    metrics: Option<Readback<Vec<Metrics>>>,
    measures: Option<Readback<Vec<Option<f32>>>>,
    agents: Option<Readback<Vec<Agent>>>,
    cloud: Option<RequestedCloud>,
    fields: Vec<Readback<Field>>,
}

impl RequestedSample {
    fn take(self, gpu: &Gpu, cast: &Cast) -> Result<Sample> {
        let metrics = self.metrics.map(|metrics| gpu.take(metrics)).transpose()?.unwrap_or_default();
        let measures = self.measures.map(|measures| gpu.take(measures)).transpose()?.unwrap_or_default();
        let agents = self.agents.map(|agents| gpu.take(agents)).transpose()?.unwrap_or_default();
        let cloud = self.cloud.map(|cloud| cloud.take(gpu, cast)).transpose()?.unwrap_or_default();
        let fields = self.fields.into_iter().map(|field| gpu.take(field)).collect::<Result<_>>()?;
        Ok(Sample { step: self.step, metrics, measures, agents, cloud, fields })
    }
}

/// The shape that [`Field`] will have, known before there is an adapter.
fn field_shape(scenario: &Scenario, scent: &str) -> Vec<u64> {
    let scent = scenario.scents.iter().find(|it| it.name == scent).expect("the outputs were checked");
    let [x, y, z] = scenario.world.scent_cells(scent.cell).map(u64::from);
    if scenario.world.is_flat() { vec![x, z] } else { vec![x, y, z] }
}

pub(super) struct RunFiles<'a> {
    outputs: &'a Outputs,
    sampling: Sampling,
    checkpoint: Option<ReservedFile>,
    state: Option<ReservedFile>,
    fields: Vec<(&'a str, ReservedFile)>,
    series: Vec<Series<'a>>,
    requested: VecDeque<RequestedSample>,
    /// It is empty unless there are clouds, which need the creatures' gaits.
    cast: Cast,
    /// Whether the series can already be carried on from a checkpoint on the disk.
    can_be_resumed: bool,
}

impl<'a> RunFiles<'a> {
    /// Tries every file, so that a path that cannot work is reported before the run.
    pub fn create(
        outputs: &'a Outputs,
        scenario: &Scenario,
        sampling: Sampling,
        steps: RangeInclusive<u64>,
        append_to: Option<&Snapshot>,
    ) -> Result<Self> {
        let reserve = |path: &Option<PathBuf>| path.as_deref().map(ReservedFile::new).transpose();
        let fields = outputs.fields.iter().map(|(scent, path)| Ok((scent.as_str(), ReservedFile::new(path)?)));
        let (agents, names) = (scenario.capacity(), scenario.measures.iter().map(|it| it.name.clone()).collect());
        let series = [
            (Format::Metrics { species: scenario.species.len() }, &outputs.metrics),
            (Format::Measures { names }, &outputs.measures),
            (Format::Trajectory { agents, axes: scenario.world.size.len() as u64 }, &outputs.trajectory),
            (Format::Clouds, &outputs.ply),
        ];
        let field_series = outputs.field_series.iter().enumerate().map(|(place, (scent, path))| {
            (Format::Field { scent: scent.clone(), shape: field_shape(scenario, scent), place }, &**path)
        });
        let series = series.into_iter().filter_map(|(format, path)| Some((format, path.as_deref()?)));
        let series = series
            .chain(field_series)
            .map(|(format, path)| Series::open(format, path, outputs, sampling, &steps, append_to));
        Ok(Self {
            outputs,
            sampling,
            checkpoint: reserve(&outputs.save)?,
            state: reserve(&outputs.state)?,
            fields: fields.collect::<Result<_>>()?,
            series: series.collect::<Result<_>>()?,
            requested: VecDeque::new(),
            cast: if outputs.ply.is_some() { Cast::of(scenario, &[])? } else { Cast::default() },
            can_be_resumed: append_to.is_some(),
        })
    }

    /// Makes the older series ready for this run's samples. If one is refused, none has changed.
    pub fn begin(&mut self, runner: &mut Runner, mut warn: impl FnMut(Warning)) -> Result<()> {
        if self.series.iter().any(Series::needs_proof) {
            let present = self.request(runner)?.take(runner.gpu(), &self.cast)?;
            self.series.iter_mut().try_for_each(|series| series.prove(runner.simulation().scenario(), &present))?;
        }
        self.series.iter_mut().try_for_each(|series| series.begin().map(|moved| moved.into_iter().for_each(&mut warn)))
    }

    /// The first step after this one at which something is written.
    pub fn next_due(&self, step: u64) -> u64 {
        let sample = (!self.series.is_empty()).then(|| self.sampling.step_of(self.sampling.first_after(step)));
        let save = self.outputs.save_every.map(|interval| (step / interval + 1) * interval);
        sample.into_iter().chain(save).min().unwrap_or(u64::MAX)
    }

    /// Asks for the current step's sample, if it has one, and writes an earlier one that has come.
    pub fn sample(&mut self, runner: &mut Runner) -> Result<()> {
        if self.sampling.number_at(runner.simulation().step()).is_none() {
            return Ok(());
        }
        self.requested.push_back(self.request(runner)?);
        self.write_samples(runner, SAMPLES_UNDER_WAY)
    }

    fn request(&self, runner: &mut Runner) -> Result<RequestedSample> {
        let Outputs { metrics, measures, trajectory, field_series, ply, .. } = self.outputs;
        let metrics = metrics.is_some().then(|| runner.request(Simulation::read_metrics)).transpose()?;
        let measures = measures.is_some().then(|| runner.request(Simulation::read_measures)).transpose()?;
        let read_agents = || runner.request(|simulation, encoder| Ok(simulation.read_agents(encoder)));
        let agents = trajectory.is_some().then(read_agents).transpose()?;
        let cloud = ply.is_some().then(|| RequestedCloud::new(runner)).transpose()?;
        let read_field =
            |(scent, _): &(String, _)| runner.request(|simulation, encoder| simulation.read_field(encoder, scent));
        let fields = field_series.iter().map(read_field).collect::<Result<_>>()?;
        Ok(RequestedSample { step: runner.simulation().step(), metrics, measures, agents, cloud, fields })
    }

    /// Writes the oldest samples, until only that many are left.
    fn write_samples(&mut self, runner: &Runner, left: usize) -> Result<()> {
        let due = self.requested.len().saturating_sub(left);
        for requested in self.requested.drain(..due) {
            let sample = requested.take(runner.gpu(), &self.cast)?;
            self.series.iter_mut().try_for_each(|series| series.push(runner.simulation().scenario(), &sample))?;
        }
        Ok(())
    }

    /// The series go to the disk first, so that they reach at least to the checkpoint whenever the run is killed.
    pub fn save_if_due(&mut self, runner: &mut Runner) -> Result<()> {
        if self.outputs.save_every.is_some_and(|interval| runner.simulation().step().is_multiple_of(interval)) {
            self.write_samples(runner, 0)?;
            self.series.iter_mut().try_for_each(Series::secure)?;
            self.save(runner)?;
            self.can_be_resumed = true;
        }
        Ok(())
    }

    fn save(&mut self, runner: &mut Runner) -> Result<()> {
        let Some(file) = &mut self.checkpoint else { return Ok(()) };
        let mut snapshot = runner.snapshot()?;
        self.series.iter().for_each(|series| series.record(&mut snapshot));
        file.write(|out| out.write_all(&snapshot.to_bytes()))
    }

    /// Completes the series and writes the last state. If one file fails, the others are still written.
    pub fn finish(mut self, runner: &mut Runner, agents: &[Agent], warn: impl FnMut(Warning)) -> Result<()> {
        self.write_samples(runner, 0)?;
        self.series.iter().filter_map(Series::leftovers).for_each(warn);
        let mut results: Vec<_> = self.series.iter_mut().map(Series::finish).collect();
        // A checkpoint past the end of a series must not replace the one from which that series can go on.
        if !self.can_be_resumed || results.iter().all(Result::is_ok) {
            results.push(self.save(runner));
        }
        results.extend(self.state.map(|mut file| {
            let variables = runner.variables()?;
            file.write(|out| table::encode_state(out, runner.simulation().scenario(), agents, &variables))
        }));
        results.extend(self.fields.into_iter().map(|(scent, mut file)| {
            let field = runner.field(scent)?;
            file.write(|out| npy::encode(out, &field.shape, &field.densities))
        }));
        results.into_iter().collect()
    }
}
