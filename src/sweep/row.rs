//! A sweep's results as plain data.

use serde::{Deserialize, Serialize};

use super::plan::Plan;
use crate::export::table::MEASURES;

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
    /// Its metrics.
    pub means: Means,
    /// The plan's [`name`](Plan::name), which keeps the row out of another sweep's file.
    pub sweep: String,
}

/// One species' [`Metrics`](crate::Metrics), averaged over the second half of a run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Means {
    /// Its agents that are switched on.
    pub count: f64,
    /// The length of the mean heading: 1 when all move the same way, and near 0 when they move at random.
    pub polarization: f64,
    /// How much it circles its center, from 0 to 1.
    pub angular_momentum: f64,
    /// Units a second.
    pub mean_speed: f64,
    /// The neighbors of its first rule with the largest radius.
    pub mean_neighbors: f64,
    /// Its losses since step 0.
    pub caught: f64,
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

impl Means {
    /// From numbers in the order of the table's columns.
    pub(super) fn from_array(numbers: [f64; MEASURES.len()]) -> Self {
        let [count, polarization, angular_momentum, mean_speed, mean_neighbors, caught] = numbers;
        Self { count, polarization, angular_momentum, mean_speed, mean_neighbors, caught }
    }

    pub(super) fn to_array(self) -> [f64; MEASURES.len()] {
        [self.count, self.polarization, self.angular_momentum, self.mean_speed, self.mean_neighbors, self.caught]
    }
}
