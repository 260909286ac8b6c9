//! The files of a run: started before its first step, streamed during it and given their names after its last.

use std::io;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use crate::cli::console;
use crate::cli::options::{self, StartOptions};
use crate::export::sequence::Sequence;
use crate::export::{WholeFile, npy, ply, resolve, table, write_error, write_whole};
use crate::{Agent, Error, Result, Runner, Scenario};

#[derive(clap::Args)]
#[command(next_help_heading = "Outputs")]
pub(super) struct OutputOptions {
    /// The last position and velocity of each agent; also a spawn file
    #[arg(long, value_name = "FILE.csv")]
    state: Option<PathBuf>,
    /// A scent's last densities; may be repeated
    #[arg(long = "field", value_name = "NAME=FILE.npy")]
    fields: Vec<String>,
    /// A series of each species' order, speed, neighbors and losses
    #[arg(long, value_name = "FILE.csv")]
    metrics: Option<PathBuf>,
    /// A series of positions, indexed by sample, id and axis
    #[arg(long, value_name = "FILE.npy")]
    trajectory: Option<PathBuf>,
    /// A series of point clouds, one file a sample
    #[arg(long, value_name = "DIR")]
    ply: Option<PathBuf>,
    /// Sample the series at every multiple of K steps
    #[arg(long, value_name = "K", default_value = "1", value_parser = options::positive)]
    every: u64,
    /// A checkpoint at the end, for --resume
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Also renew the checkpoint at every multiple of K steps
    #[arg(long, value_name = "K", requires = "save", value_parser = options::positive)]
    save_every: Option<u64>,
}

pub(super) struct Outputs<'a> {
    options: &'a OutputOptions,
    state: Option<WholeFile>,
    fields: Vec<(String, WholeFile)>,
    metrics: Option<WholeFile>,
    trajectory: Option<WholeFile>,
    clouds: Option<Sequence>,
    /// The trajectory's shape if the run reaches its last step.
    planned_shape: [u64; 3],
    samples: u64,
}

impl OutputOptions {
    /// Starts every file, so that a path that cannot work is reported before the run.
    pub fn open(&self, start: &StartOptions, scenario: &Scenario, steps: RangeInclusive<u64>) -> Result<Outputs<'_>> {
        let fields = self.fields.iter().map(|field| scent_and_path(field, scenario)).collect::<Result<Vec<_>>>()?;
        self.refuse_overlap(start, &fields)?;
        if let Some(path) = &self.save {
            WholeFile::create(path)?;
        }
        let samples = steps.start().div_ceil(self.every)..=steps.end() / self.every;
        let planned_shape = [
            samples.end() + 1 - samples.start(),
            scenario.species.iter().map(|species| u64::from(species.count)).sum(),
            scenario.world.size.len() as u64,
        ];
        let create = |path: &Option<PathBuf>| path.as_deref().map(WholeFile::create).transpose();
        let create_field = |&(scent, path): &(&str, &Path)| Ok((scent.to_owned(), WholeFile::create(path)?));
        let mut outputs = Outputs {
            options: self,
            state: create(&self.state)?,
            fields: fields.iter().map(create_field).collect::<Result<_>>()?,
            metrics: create(&self.metrics)?,
            trajectory: create(&self.trajectory)?,
            clouds: self
                .ply
                .as_deref()
                .map(|folder| Sequence::create(folder, "points_", ".ply", samples))
                .transpose()?,
            planned_shape,
            samples: 0,
        };
        if let Some(file) = &mut outputs.metrics {
            append(file, |out| table::write_metrics_header(out))?;
        }
        if let Some(file) = &mut outputs.trajectory {
            append(file, |out| npy::write_header(out, &planned_shape))?;
        }
        Ok(outputs)
    }

    fn refuse_overlap(&self, start: &StartOptions, fields: &[(&str, &Path)]) -> Result<()> {
        // A checkpoint may be renewed in place.
        let resume = start.resume.as_deref().filter(|&path| self.save.as_deref().map(resolve) != Some(resolve(path)));
        let named = [
            ("the scenario", start.scenario.as_deref().map(Path::new).filter(|path| path.is_file())),
            ("--resume", resume),
            ("--state", self.state.as_deref()),
            ("--metrics", self.metrics.as_deref()),
            ("--trajectory", self.trajectory.as_deref()),
            ("--ply", self.ply.as_deref()),
            ("--save", self.save.as_deref()),
        ];
        let named = named.into_iter().filter_map(|(role, path)| Some((role, path?)));
        options::refuse_overlap(named.chain(fields.iter().map(|&(_, path)| ("--field", path))))
    }
}

/// Splits `NAME=FILE` after a scent's name, since either half may itself hold an `=`.
fn scent_and_path<'a>(field: &'a str, scenario: &Scenario) -> Result<(&'a str, &'a Path)> {
    let names: Vec<&str> = scenario.scents.iter().map(|scent| scent.name.as_str()).collect();
    let mut splits = field.match_indices('=').map(|(at, _)| (&field[..at], Path::new(&field[at + 1..])));
    splits.find(|(name, _)| names.contains(name)).ok_or_else(|| {
        let scents = if names.is_empty() { "it has none".to_owned() } else { names.join(", ") };
        Error::input(format!("--field {field}: it takes NAME=FILE.npy, with one of the scenario's scents ({scents})"))
    })
}

impl Outputs<'_> {
    fn has_series(&self) -> bool {
        self.metrics.is_some() || self.trajectory.is_some() || self.clouds.is_some()
    }

    /// The first step after this one at which something is written.
    pub fn next_stop(&self, step: u64) -> u64 {
        let intervals = [self.has_series().then_some(self.options.every), self.options.save_every];
        let stops = intervals.into_iter().flatten().map(|interval| (step / interval + 1) * interval);
        stops.min().unwrap_or(u64::MAX)
    }

    /// Adds the present step to the series, if it is one of theirs.
    pub fn sample(&mut self, runner: &mut Runner) -> Result<()> {
        let step = runner.simulation().step();
        if !step.is_multiple_of(self.options.every) {
            return Ok(());
        }
        self.samples += 1;
        if let Some(file) = &mut self.metrics {
            let metrics = runner.metrics()?;
            append(file, |out| table::write_metrics(out, runner.simulation().scenario(), &metrics))?;
        }
        if self.trajectory.is_none() && self.clouds.is_none() {
            return Ok(());
        }
        let agents = runner.agents()?;
        let scenario = runner.simulation().scenario();
        if let Some(file) = &mut self.trajectory {
            let mut positions = agents.iter().map(|agent| scenario.world.to_scenario(agent.position));
            append(file, |out| positions.try_for_each(|position| npy::write_floats(out, &position)))?;
        }
        if let Some(clouds) = &self.clouds {
            write_whole(&clouds.path(step / self.options.every), |out| ply::write(out, scenario, step, &agents))?;
        }
        Ok(())
    }

    pub fn save_if_due(&self, runner: &mut Runner) -> Result<()> {
        match self.options.save_every {
            Some(interval) if runner.simulation().step().is_multiple_of(interval) => self.save(runner),
            _ => Ok(()),
        }
    }

    fn save(&self, runner: &mut Runner) -> Result<()> {
        let Some(path) = &self.options.save else { return Ok(()) };
        let checkpoint = runner.snapshot()?.to_bytes();
        write_whole(path, |out| out.write_all(&checkpoint))
    }

    /// Writes the last state and names the files. One that fails does not cost the others.
    pub fn finish(self, runner: &mut Runner, agents: &[Agent]) -> Result<()> {
        let mut results = vec![self.save(runner)];
        results.extend(self.metrics.map(WholeFile::commit));
        results.extend(self.trajectory.map(|file| {
            let [planned, agents, axes] = self.planned_shape;
            let shape = [self.samples, agents, axes];
            complete(file, |out| if self.samples < planned { npy::rewrite_header(out, &shape) } else { Ok(()) })
        }));
        let scenario = runner.simulation().scenario();
        results.extend(self.state.map(|file| complete(file, |out| table::write_state(out, scenario, agents))));
        results.extend(self.fields.into_iter().map(|(scent, file)| {
            let field = runner.field(&scent)?;
            let shape: Vec<u64> = field.shape.iter().map(|&cells| cells as u64).collect();
            complete(file, |out| npy::write_header(out, &shape).and_then(|()| npy::write_floats(out, &field.densities)))
        }));
        let end = runner.simulation().step() / self.options.every + 1;
        if let Some(warning) = self.clouds.and_then(|clouds| clouds.leftovers(end)) {
            console::note(warning);
        }
        results.into_iter().collect()
    }
}

fn append(file: &mut WholeFile, write: impl FnOnce(&mut WholeFile) -> io::Result<()>) -> Result<()> {
    write(file).map_err(write_error(file.path()))
}

fn complete(mut file: WholeFile, write: impl FnOnce(&mut WholeFile) -> io::Result<()>) -> Result<()> {
    append(&mut file, write)?;
    file.commit()
}
