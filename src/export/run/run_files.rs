//! The files of a run. They are tried before its first step, streamed during it and completed after its last.

use std::ops::RangeInclusive;
use std::path::Path;

use super::output::{Contents, WriteLast};
use super::outputs::Outputs;
use super::sampling::Sampling;
use super::series::Series;
use crate::export::files::atomic_file::ReservedFile;
use crate::run::Warning;
use crate::{Result, Runner, Snapshot};

/// With this many on their way, the oldest has always come, so reading it does not drain the GPU.
const SAMPLES_UNDER_WAY: usize = 2;

pub(super) struct RunFiles<'a> {
    outputs: &'a Outputs,
    sampling: Sampling,
    checkpoint: Option<ReservedFile>,
    /// The files that are written after the last step.
    last: Vec<(ReservedFile, WriteLast)>,
    series: Vec<Series<'a>>,
    /// Whether the series can already be carried on from a checkpoint on the disk.
    can_be_resumed: bool,
}

impl<'a> RunFiles<'a> {
    /// Tries every file, so that a path that cannot work is reported before the run.
    pub fn create(
        outputs: &'a Outputs,
        planned: Vec<(&'a Path, Contents)>,
        sampling: Sampling,
        steps: RangeInclusive<u64>,
        append_to: Option<&Snapshot>,
    ) -> Result<Self> {
        let checkpoint = outputs.save.as_deref().map(ReservedFile::new).transpose()?;
        let (mut last, mut series) = (Vec::new(), Vec::new());
        for (path, contents) in planned {
            match contents {
                Contents::Last(write) => last.push((ReservedFile::new(path)?, write)),
                Contents::Series(format) => {
                    series.push(Series::open(format, path, outputs, sampling, &steps, append_to)?)
                }
            }
        }
        Ok(Self { outputs, sampling, checkpoint, last, series, can_be_resumed: append_to.is_some() })
    }

    /// Makes the older series ready for this run's samples. If one is refused, none has changed.
    pub fn begin(&mut self, runner: &mut Runner, mut warn: impl FnMut(Warning)) -> Result<()> {
        self.series.iter_mut().try_for_each(|series| series.prove(runner))?;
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
        let Some(number) = self.sampling.number_at(runner.simulation().step()) else { return Ok(()) };
        self.series.iter_mut().try_for_each(|series| series.request(runner, number))?;
        self.write_samples(runner, SAMPLES_UNDER_WAY)
    }

    /// Writes the oldest samples, until only that many are left. All series get one before any gets the next.
    fn write_samples(&mut self, runner: &Runner, left: usize) -> Result<()> {
        while self.series.iter().any(|series| series.under_way() > left) {
            let mut due = self.series.iter_mut().filter(|series| series.under_way() > left);
            due.try_for_each(|series| series.write_oldest(runner))?;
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
    pub fn finish(mut self, runner: &mut Runner, warn: impl FnMut(Warning)) -> Result<()> {
        self.write_samples(runner, 0)?;
        self.series.iter().filter_map(Series::leftovers).for_each(warn);
        let mut results: Vec<_> = self.series.iter_mut().map(Series::finish).collect();
        // A checkpoint past the end of a series must not replace the one from which that series can go on.
        if !self.can_be_resumed || results.iter().all(Result::is_ok) {
            results.push(self.save(runner));
        }
        results.extend(self.last.into_iter().map(|(mut file, write)| write(runner, &mut file)));
        results.into_iter().collect()
    }
}
