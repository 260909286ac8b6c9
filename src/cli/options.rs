//! The options that several commands share.

use std::path::{Path, PathBuf};

use crate::export::Inputs;
use crate::messages::Naming;
use crate::run::parse_count;
use crate::scenario::Overrides;
use crate::{Gpu, Result, Scenario, Start};

/// What is shown when no scenario is named.
pub(super) const DEFAULT_SCENARIO: &str = "desert";
/// Makes the library's messages name the program's flags.
pub(super) const FLAGS: Naming = Naming { flags: true };

/// What every command with a scenario takes.
#[derive(clap::Args, Clone, Debug, Default)]
#[command(next_help_heading = "Scenario options")]
pub(super) struct ScenarioOptions {
    /// Replace the scenario's seed
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    pub seed: Option<u64>,
    /// Rescale the species' counts to this many agents in all
    #[arg(long, value_name = "N", value_parser = parse_count, allow_negative_numbers = true)]
    pub agents: Option<u64>,
    /// Change one key, such as species.birds.rule.cohesion.radius=60; may be repeated
    #[arg(long = "set", value_name = "KEY=VALUE")]
    pub sets: Vec<String>,
    /// Use this adapter of `driftwing adapters`: a part of its line, its #N or its PCI address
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

impl StartOptions {
    pub fn name(&self) -> &str {
        self.scenario.as_deref().unwrap_or(DEFAULT_SCENARIO)
    }

    /// The scenario's file, unless it is a built-in one.
    pub fn scenario_file(&self) -> Option<PathBuf> {
        self.scenario.as_ref().map(PathBuf::from).filter(|path| path.is_file())
    }

    /// Like `load`, and refuses an `-o` that would replace a file that the job starts from.
    pub fn load_for(&self, output: &Path) -> Result<Start> {
        let (start, file) = (self.load()?, self.scenario_file());
        let inputs = Inputs::new(&start.scenario, file.as_deref()).with_checkpoint(self.resume.as_deref(), FLAGS);
        inputs.protect_from("--output", output)?;
        Ok(start)
    }

    /// Loads it and prints its warnings.
    pub fn load(&self) -> Result<Start> {
        self.load_quietly().inspect(|start| start.scenario.warnings().into_iter().for_each(super::console::warn))
    }

    pub fn load_quietly(&self) -> Result<Start> {
        let overrides = self.options.overrides();
        match &self.resume {
            Some(checkpoint) => Start::resume(checkpoint, self.scenario.as_deref(), &overrides),
            None => Start::load(self.name(), &overrides),
        }
    }
}
