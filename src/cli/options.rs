//! The options that several commands share, and the values that they take.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use glam::Vec3;

use crate::export::resolve;
use crate::scenario::Overrides;
use crate::{Error, Gpu, Result, Runner, Scenario, Snapshot};

/// What is shown when no scenario is named.
pub(super) const DEFAULT_SCENARIO: &str = "desert";
/// The longest side of a picture. An adapter may allow less.
const MAX_SIDE: u32 = 16_384;
/// Far above what any run reaches, and low enough that sums of step counts cannot overflow.
const MAX_COUNT: u64 = 1 << 40;

/// What every command with a scenario takes.
#[derive(clap::Args, Clone, Debug, Default)]
#[command(next_help_heading = "Scenario options")]
pub(super) struct ScenarioOptions {
    /// Replace the scenario's seed
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    pub seed: Option<u64>,
    /// Rescale the species' counts to this many agents in all
    #[arg(long, value_name = "N", value_parser = whole::<u64>, allow_negative_numbers = true)]
    pub agents: Option<u64>,
    /// Change one key, such as species.birds.rule.cohesion.radius=60; may be repeated
    #[arg(long = "set", value_name = "KEY=VALUE")]
    pub sets: Vec<String>,
    /// Use the adapter whose name holds this text; see `driftwing adapters`
    #[arg(long, value_name = "TEXT")]
    pub adapter: Option<String>,
}

impl ScenarioOptions {
    pub fn overrides(&self) -> Overrides {
        Overrides { seed: self.seed, agents: self.agents, sets: self.sets.clone() }
    }

    /// A file or a built-in scenario, with these options applied.
    pub fn load(&self, name_or_path: &str) -> Result<Scenario> {
        Scenario::load(name_or_path, &self.overrides())
    }

    pub fn gpu(&self) -> Result<Gpu> {
        self.adapter.as_deref().map_or_else(Gpu::new, Gpu::named)
    }
}

/// Where a command starts from: a scenario or a checkpoint.
#[derive(clap::Args, Debug, Default)]
pub(super) struct StartOptions {
    /// A scenario file, or a name from `driftwing list`
    #[arg(value_hint = clap::ValueHint::FilePath)]
    pub scenario: Option<String>,
    /// Go on from this checkpoint, which holds its scenario
    #[arg(long, value_name = "FILE")]
    pub resume: Option<PathBuf>,
    #[command(flatten)]
    pub options: ScenarioOptions,
}

/// A scenario, and the state to go on from if there is one.
pub(super) struct Start {
    pub scenario: Scenario,
    pub snapshot: Option<Snapshot>,
}

impl StartOptions {
    pub fn name(&self) -> &str {
        self.scenario.as_deref().unwrap_or(DEFAULT_SCENARIO)
    }

    pub fn load(&self) -> Result<Start> {
        let Some(checkpoint) = &self.resume else {
            return Ok(Start { scenario: self.options.load(self.name())?, snapshot: None });
        };
        let snapshot = Snapshot::from_file(checkpoint)?;
        let scenario = snapshot.scenario.overridden(&self.options.overrides())?;
        if let Some(name) = &self.scenario
            && self.options.load(name)? != scenario
        {
            return Err(Error::input(format!(
                "{} was saved from another scenario than {name}, or with other options; \
                 leave the scenario out to go on with the one in the checkpoint",
                checkpoint.display()
            )));
        }
        Ok(Start { scenario, snapshot: Some(snapshot) })
    }
}

impl Start {
    pub fn step(&self) -> u64 {
        self.snapshot.as_ref().map_or(0, |snapshot| snapshot.step)
    }

    pub fn runner(self, gpu: &Gpu) -> Result<Runner> {
        let Some(snapshot) = self.snapshot else { return Runner::new(gpu, &self.scenario) };
        let mut runner = Runner::resume(gpu, &snapshot)?;
        if self.scenario != snapshot.scenario {
            runner.simulation_mut().tune(&self.scenario)?;
        }
        Ok(runner)
    }
}

/// A count as people type it: `50000`, `50_000` or `5e4`.
pub(super) fn whole<T: TryFrom<u64>>(text: &str) -> Result<T, String> {
    let number = text.trim().replace('_', "").parse::<f64>().ok();
    let number = number.filter(|number| number.fract() == 0.0 && *number >= 0.0).ok_or("it takes a whole number")?;
    let count = Some(number as u64).filter(|&count| count <= MAX_COUNT).and_then(|count| T::try_from(count).ok());
    count.ok_or_else(|| format!("it is too large; no count may pass {MAX_COUNT}"))
}

/// A count of at least 1.
pub(super) fn positive(text: &str) -> Result<u64, String> {
    Some(whole(text)?).filter(|&count| count > 0).ok_or_else(|| "it takes 1 or more".to_owned())
}

/// A number from `low` to `high`.
pub(super) fn within(low: f64, high: f64) -> impl Fn(&str) -> Result<f64, String> + Clone {
    move |text| {
        let number = text.trim().parse().ok().filter(|number| (low..=high).contains(number));
        number.ok_or_else(|| format!("it takes a number from {low} to {high}"))
    }
}

/// `WxH`.
pub(super) fn size(text: &str) -> Result<[u32; 2], String> {
    let sides: [u64; 2] = list(text, &['x', 'X', '×']).ok_or("it takes a width and a height, such as 1920x1080")?;
    if sides.iter().any(|side| !(1..=MAX_SIDE.into()).contains(side)) {
        return Err(format!("each side may be from 1 to {MAX_SIDE} pixels"));
    }
    Ok(sides.map(|side| side as u32))
}

/// `X,Y,Z`.
pub(super) fn point(text: &str) -> Result<Vec3, String> {
    let point = list(text.trim_matches(['[', ']', '(', ')']), &[',']).map(Vec3::from_array);
    let point = point.filter(|point| point.length_squared().is_finite());
    point.ok_or_else(|| "it takes three numbers, such as 0,120,-300, with y up".to_owned())
}

/// Exactly `N` values between separators.
pub(super) fn list<T: FromStr, const N: usize>(text: &str, separators: &[char]) -> Option<[T; N]> {
    let values: Option<Vec<T>> = text.split(separators).map(|value| value.trim().parse().ok()).collect();
    values?.try_into().ok()
}

/// Refuses one file in two roles, where an output would replace an input or another output.
pub(super) fn refuse_overlap<'a>(paths: impl IntoIterator<Item = (&'a str, &'a Path)>) -> Result<()> {
    let mut seen = HashMap::new();
    for (role, path) in paths {
        let is_device = path.metadata().is_ok_and(|metadata| !metadata.is_file() && !metadata.is_dir());
        if !is_device && let Some(other) = seen.insert(resolve(path), role) {
            return Err(Error::input(format!("{other} and {role} both name {}", path.display())));
        }
    }
    Ok(())
}
