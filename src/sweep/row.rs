//! A sweep's results as plain data.

use serde::{Deserialize, Serialize};

use super::plan::Plan;
use crate::sim::Means;

/// The result of one run for one species.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Row {
    /// The run's number in its [`Plan`].
    pub run: u64,
    /// The value of each of the plan's axes, in their order.
    pub values: Vec<String>,
    /// The run's seed.
    pub seed: u64,
    /// The species' name.
    pub species: String,
    /// Its metrics, averaged over the second half of the run.
    pub means: Means,
    /// The plan's [`name`](Plan::name), which keeps the row out of another sweep's file.
    pub sweep: String,
}

impl Row {
    pub(super) fn new(plan: &Plan, run: u64, species: usize, means: Means) -> Self {
        Self {
            run,
            values: plan.values(run).into_iter().map(str::to_owned).collect(),
            seed: plan.seed(run),
            species: plan.base().species[species].name.clone(),
            means,
            sweep: plan.name().to_owned(),
        }
    }
}
