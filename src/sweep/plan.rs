//! Which runs a sweep has, and in which order.

use std::collections::HashSet;

use super::axis::Axis;
use super::shard::Shard;
use crate::arguments::{MAX_COUNT, Naming, check_range, parse_count};
use crate::export::hash_of_parts;
use crate::scenario::Overrides;
use crate::{Error, Result, Scenario};

const MAX_RUNS: u64 = 1_000_000;

/// The runs of a sweep. It needs no adapter.
///
/// Runs are numbered from 0 as nested loops would visit them: the first axis is outermost, and the seeds are innermost.
#[derive(Clone, Debug)]
pub struct Plan {
    settings: PlanBuilder,
    run_count: u64,
    name: String,
}

/// The settings of a [`Plan`], which [`build`](Self::build) checks.
#[derive(Clone, Debug)]
#[must_use]
pub struct PlanBuilder {
    base: Scenario,
    axes: Vec<Axis>,
    seeds: u64,
    steps: u64,
    every: u64,
    batch: Option<u64>,
    pub(crate) naming: Naming,
}

impl PlanBuilder {
    /// Adds a key to vary, and its values. See [`Axis`].
    pub fn vary(self, key: &str, values: impl IntoIterator<Item: ToString>) -> Self {
        self.axis(Axis { key: key.to_owned(), values: values.into_iter().map(|value| value.to_string()).collect() })
    }

    /// Like [`vary`](Self::vary), for an axis that was parsed from text.
    pub fn axis(mut self, axis: Axis) -> Self {
        self.axes.push(axis);
        self
    }

    /// Runs each combination this many times, with seeds that count up from the scenario's. The default is 1.
    pub fn seeds(self, seeds: u64) -> Self {
        Self { seeds, ..self }
    }

    /// Averages only steps that are this far apart, counted back from the last. The default is 1.
    pub fn every(self, every: u64) -> Self {
        Self { every, ..self }
    }

    /// Packs at most this many runs into shared dispatches. By default it is what suits the adapter, and it is never
    /// more than the adapter holds. It changes no row, so a sweep may resume with another number.
    pub fn batch(self, runs: u64) -> Self {
        Self { batch: Some(runs), ..self }
    }

    /// Makes the plan, which may have up to 1,000,000 runs. Each run's values are checked when a sweep starts.
    pub fn build(self) -> Result<Plan> {
        for (name, count) in
            [("seeds", self.seeds), ("steps", self.steps), ("every", self.every), ("batch", self.batch.unwrap_or(1))]
        {
            check_range(name, count, 1..=MAX_COUNT)?;
        }
        let (seeds, seeds_name) = (self.seeds, self.naming.of("seeds"));
        let mut keys = HashSet::from(["seed"]);
        for axis in &self.axes {
            axis.check().map_err(|cause| Error::input(format!("{} {}: {cause}", self.naming.of("vary"), axis.key)))?;
            if !keys.insert(&axis.key) {
                return Err(Error::input(format!("{} is varied twice ({seeds_name} varies the seed)", axis.key)));
            }
        }
        let combinations = self.axes.iter().fold(1u64, |all, axis| all.saturating_mul(axis.values.len() as u64));
        let run_count = combinations.saturating_mul(seeds);
        if run_count > MAX_RUNS {
            let advice = match MAX_RUNS / combinations {
                0 => "vary fewer values".to_owned(),
                seeds => format!("{seeds_name} {seeds} would fit"),
            };
            return Err(Error::input(format!(
                "a sweep has at most {MAX_RUNS} runs, and this one has {combinations} combinations of {seeds} seeds: \
                 {advice}"
            )));
        }
        if self.base.seed.checked_add(seeds - 1).is_none() {
            return Err(Error::input(format!("{seeds} seeds from {} on pass the highest seed", self.base.seed)));
        }
        let plan = Plan { name: self.name(), run_count, settings: self };
        plan.refuse_overlap(0).map(|()| plan)
    }

    /// Released files hold this name, and would no longer resume if the hashed text changed.
    fn name(&self) -> String {
        let Self { base, seeds, steps, every, .. } = self;
        let axes: String = self.axes.iter().map(|axis| format!("{}={}\n", axis.key, axis.values.join(","))).collect();
        let text = format!("{axes}{seeds} {steps} {every}\n{}", base.to_toml());
        let files = base.files.values().map(|contents| &contents[..]);
        // The letter keeps spreadsheets and pandas from reading it as a number.
        format!("s{}", hash_of_parts([text.as_bytes()].into_iter().chain(files)))
    }
}

impl Plan {
    /// Starts a plan whose runs take that many steps. Each run's metrics are averaged over its second half.
    pub fn builder(scenario: Scenario, steps: u64) -> PlanBuilder {
        PlanBuilder {
            base: scenario,
            axes: Vec::new(),
            seeds: 1,
            steps,
            every: 1,
            batch: None,
            naming: Naming::default(),
        }
    }

    /// The scenario before any value is varied.
    pub fn base(&self) -> &Scenario {
        &self.settings.base
    }

    /// The varied keys and their values.
    pub fn axes(&self) -> &[Axis] {
        &self.settings.axes
    }

    /// The runs of each combination.
    pub fn seeds(&self) -> u64 {
        self.settings.seeds
    }

    /// The most runs at once, if that was set.
    pub fn batch(&self) -> Option<u64> {
        self.settings.batch
    }

    /// The steps in each run.
    pub fn steps(&self) -> u64 {
        self.settings.steps
    }

    /// The distance between the steps that are averaged.
    pub fn every(&self) -> u64 {
        self.settings.every
    }

    /// The number of runs in all.
    pub fn run_count(&self) -> u64 {
        self.run_count
    }

    /// A hash of the scenario, its files and these settings. It is in the `sweep` column of every row of a file.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The numbers of a shard's runs, in ascending order.
    pub fn runs(&self, shard: Shard) -> Vec<u64> {
        (0..self.run_count).filter(|&run| shard.contains(run)).collect()
    }

    /// The scenario of one run, with its values and its seed.
    pub fn scenario(&self, run: u64) -> Result<Scenario> {
        self.check_number(run)?;
        let vary = self.naming().of("vary");
        let mut overrides = Overrides::default().with_seed(self.seed(run));
        for (axis, value) in self.axes().iter().zip(self.values(run)) {
            overrides = if axis.key == "agents" {
                let refusal = |cause| Error::input(format!("{vary} agents={value}: {cause}"));
                overrides.with_agents(parse_count(value).map_err(refusal)?)
            } else {
                overrides.with(&axis.key, value)
            };
        }
        let scenario = self.base().overridden(&overrides)?;
        if !scenario.species.iter().map(|it| &it.name).eq(self.base().species.iter().map(|it| &it.name)) {
            return Err(Error::input(format!("{vary} cannot change which species there are")));
        }
        Ok(scenario)
    }

    /// Checks the values of these runs, so that a bad one is reported before the first run and not hours later.
    pub fn check(&self, runs: &[u64]) -> Result<()> {
        // Runs that differ only in their seed are valid together.
        let mut combinations = runs.chunk_by(|one, next| one / self.seeds() == next / self.seeds());
        combinations.try_for_each(|repeats| self.scenario(repeats[0]).and_then(|_| self.refuse_overlap(repeats[0])))
    }

    /// Refuses axes that spell one key differently, since the later would win and the earlier's column would be false.
    fn refuse_overlap(&self, run: u64) -> Result<()> {
        let (base, seed) = (self.base(), self.seed(run).to_string());
        let changes = self.axes().iter().map(|axis| axis.key.as_str()).zip(self.values(run));
        let (mut changes, total): (Vec<_>, Vec<_>) = changes.partition(|&(key, _)| key != "agents");
        let mut names: Vec<String> = changes.iter().map(|&(key, _)| key.to_owned()).collect();
        // A lone species' count is the total.
        if !total.is_empty() && base.species.len() == 1 {
            changes.push(("species[0].count", "1"));
            names.push("agents".to_owned());
        }
        changes.push(("seed", &seed));
        names.push(self.naming().of("seeds"));
        base.first_overlap(&changes).map_or(Ok(()), |(earlier, later)| {
            Err(Error::input(format!("{} is varied twice: {} sets it too", names[earlier], names[later])))
        })
    }

    pub(super) fn check_number(&self, run: u64) -> Result<()> {
        check_range("run", run, 0..=self.run_count - 1)
    }

    pub(super) fn naming(&self) -> Naming {
        self.settings.naming
    }

    pub(super) fn seed(&self, run: u64) -> u64 {
        self.base().seed + run % self.seeds()
    }

    /// Each axis's value in a run.
    pub(super) fn values(&self, run: u64) -> Vec<&str> {
        let mut stride = self.run_count;
        let values = self.axes().iter().map(|axis| {
            let count = axis.values.len() as u64;
            stride /= count;
            axis.values[(run / stride % count) as usize].as_str()
        });
        values.collect()
    }
}
