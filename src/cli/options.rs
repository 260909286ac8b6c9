//! The options that several commands share, and the values that they take.

use crate::scenario::Overrides;
use crate::{Result, Scenario};

/// What is shown when no scenario is named.
pub(super) const DEFAULT_SCENARIO: &str = "desert";
/// The longest side of a picture. An adapter may allow less.
const MAX_SIDE: u32 = 16_384;
/// Far above what any run reaches, and low enough that sums of step counts cannot overflow.
const MAX_STEPS: u64 = 1 << 40;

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
}

/// A count as people type it: `50000`, `50_000` or `5e4`.
pub(super) fn whole<T: TryFrom<u64>>(text: &str) -> Result<T, String> {
    let number = text.trim().replace('_', "").parse::<f64>().ok();
    let number = number.filter(|number| number.fract() == 0.0 && *number >= 0.0).ok_or("it takes a whole number")?;
    let count = Some(number as u64).filter(|&count| count <= MAX_STEPS).and_then(|count| T::try_from(count).ok());
    count.ok_or_else(|| format!("it is too large; no count may pass {MAX_STEPS}"))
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
