//! Changes that are applied to a scenario before it is checked.

/// Changes to a scenario, as `--seed`, `--agents` and `--set` give them.
///
/// They are checked together, so one change may depend on another.
///
/// ```
/// use driftwing::scenario::{Overrides, Scenario};
/// let overrides = Overrides::default().with_seed(7).with_agents(200).with("params.detection", 90);
/// let scenario = Scenario::load("cat", &overrides)?;
/// assert_eq!((scenario.seed, scenario.count(), scenario.params["detection"].at(0.0)), (7, 200, 90.0));
/// # Ok::<(), driftwing::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Overrides {
    /// Replaces the seed, after `sets`.
    pub seed: Option<u64>,
    /// Scales the species' counts to this total, after `sets`.
    pub agents: Option<u64>,
    /// `KEY=VALUE` texts, applied in order. [`Scenario::set`](crate::Scenario::set) takes the same keys and values.
    pub sets: Vec<String>,
}

impl Overrides {
    /// Replaces the seed.
    #[must_use]
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed: Some(seed), ..self }
    }

    /// Scales the species' counts to this total.
    #[must_use]
    pub fn with_agents(self, agents: u64) -> Self {
        Self { agents: Some(agents), ..self }
    }

    /// Adds a change of one key.
    #[must_use]
    pub fn with(mut self, key: &str, value: impl std::fmt::Display) -> Self {
        self.sets.push(format!("{key}={value}"));
        self
    }
}
