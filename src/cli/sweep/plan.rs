//! Which runs a sweep has, and in which order.

use std::collections::HashSet;

use crate::cli::digest::Digest;
use crate::cli::options;
use crate::export::table;
use crate::scenario::{Overrides, split_outside_brackets, unquote};
use crate::{Error, Result, Scenario};

const MAX_RUNS: u64 = 1_000_000;

/// One `--vary`.
#[derive(Clone, Debug)]
pub(super) struct Axis {
    pub key: String,
    pub values: Vec<String>,
}

impl Axis {
    /// `KEY=A,B,C`, where a comma within brackets or quotes belongs to its value.
    pub fn parse(text: &str) -> Result<Self, String> {
        let (key, list) = unquote(text).split_once('=').ok_or("it takes KEY=A,B,C")?;
        let values: Vec<&str> = split_outside_brackets(unquote(list)).into_iter().map(unquote).collect();
        if values.is_empty() || list.contains(['\n', '\r']) {
            return Err("it takes one or more values, on one line".to_owned());
        }
        let mut seen = HashSet::new();
        let meaning = |value: &str| value.parse::<f64>().map_or(value.to_owned(), |number| number.to_string());
        if let Some(twice) = values.iter().find(|value| !seen.insert(meaning(value))) {
            return Err(format!("it has {twice} twice"));
        }
        Ok(Self { key: key.trim().to_owned(), values: values.into_iter().map(str::to_owned).collect() })
    }

    /// A value as its column shows it.
    pub fn cell(value: &str) -> String {
        if value.parse::<f64>().is_ok() { value.to_owned() } else { table::text_cell(value) }
    }
}

/// Runs are numbered as loops nest: the first axis outermost, the seeds innermost.
pub(super) struct Plan {
    pub base: Scenario,
    pub axes: Vec<Axis>,
    pub seeds: u64,
    pub steps: u64,
    pub every: u64,
    pub runs: u64,
    /// Stands in every row, and tells this sweep from any other. Shards share it.
    pub name: String,
}

impl Plan {
    pub fn new(base: Scenario, axes: Vec<Axis>, seeds: u64, steps: u64, every: u64) -> Result<Self> {
        let mut keys = HashSet::from(["seed"]);
        if let Some(axis) = axes.iter().find(|axis| !keys.insert(&axis.key)) {
            return Err(Error::input(format!("{} is varied twice (--seeds varies the seed)", axis.key)));
        }
        let combinations = axes.iter().fold(1u64, |product, axis| product.saturating_mul(axis.values.len() as u64));
        let runs = combinations.saturating_mul(seeds);
        if runs > MAX_RUNS {
            let fit = match MAX_RUNS / combinations {
                0 => "vary fewer values".to_owned(),
                seeds => format!("--seeds {seeds} would fit"),
            };
            return Err(Error::input(format!(
                "a sweep has at most {MAX_RUNS} runs, and this one has {combinations} combinations of {seeds} seeds: {fit}"
            )));
        }
        if base.seed.checked_add(seeds - 1).is_none() {
            return Err(Error::input(format!("{seeds} seeds from {} on pass the highest seed", base.seed)));
        }

        let mut digest = Digest::new();
        let axes_text: Vec<_> = axes.iter().map(|axis| format!("{}={}\n", axis.key, axis.values.join(","))).collect();
        digest.add(format!("{}{seeds} {steps} {every}\n{}", axes_text.concat(), base.to_toml()).as_bytes());
        base.files.values().for_each(|contents| digest.add(contents));
        // The letter keeps spreadsheets and pandas from reading it as a number.
        Ok(Self { base, axes, seeds, steps, every, runs, name: format!("s{digest}") })
    }

    pub fn seed(&self, run: u64) -> u64 {
        self.base.seed + run % self.seeds
    }

    /// Each axis's value in a run.
    pub fn values(&self, run: u64) -> Vec<&str> {
        let mut stride = self.runs;
        let values = self.axes.iter().map(|axis| {
            let count = axis.values.len() as u64;
            stride /= count;
            axis.values[(run / stride % count) as usize].as_str()
        });
        values.collect()
    }

    pub fn scenario(&self, run: u64) -> Result<Scenario> {
        let mut overrides = Overrides { seed: Some(self.seed(run)), agents: None, sets: Vec::new() };
        for (axis, value) in self.axes.iter().zip(self.values(run)) {
            if axis.key == "agents" {
                let wrong = |cause| Error::input(format!("--vary agents={value}: {cause}"));
                overrides.agents = Some(options::whole(value).map_err(wrong)?);
            } else {
                overrides.sets.push(format!("{}={value}", axis.key));
            }
        }
        let scenario = self.base.overridden(&overrides)?;
        let names = |scenario: &Scenario| scenario.species.iter().map(|one| one.name.clone()).collect::<Vec<_>>();
        if names(&scenario) != names(&self.base) {
            return Err(Error::input("--vary cannot change which species there are"));
        }
        Ok(scenario)
    }
}

/// The share of the runs that `--shard I/N` takes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Shard {
    index: u64,
    count: u64,
}

impl Shard {
    pub fn parse(text: &str) -> Result<Self, String> {
        match options::list(text, &['/']) {
            Some([index, count]) if index < count => Ok(Self { index, count }),
            _ => Err("it takes I/N, with I from 0 to N - 1".to_owned()),
        }
    }

    /// Dealing the runs in turn gives each shard its part of the slow combinations.
    pub fn has(self, run: u64) -> bool {
        run % self.count == self.index
    }
}
