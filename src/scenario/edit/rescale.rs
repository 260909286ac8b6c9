//! Scales the species' counts to a new total.

use crate::error::{Error, Result};
use crate::scenario::limits;
use crate::scenario::types::definition::Scenario;

impl Scenario {
    /// Scales the species' counts so that they sum to `total_agents`.
    ///
    /// Each species keeps at least one agent if the total allows it. One that starts from a spawn file keeps its count.
    /// A `capacity` is scaled as its count is.
    pub fn rescale(&mut self, total_agents: u64) -> Result<()> {
        let limit = limits::AGENTS;
        if total_agents > limit.into() {
            return Err(Error::input(format!("{total_agents} agents are past the limit of {limit}")));
        }
        if total_agents == self.count() {
            return Ok(());
        }
        let counts = Vec::from_iter(self.species.iter().map(|species| u64::from(self.count_of(species))));
        let (placed, seeded): (Vec<_>, Vec<_>) =
            (0..counts.len()).partition(|&at| self.species[at].spawn.table().is_some());
        let fixed: u64 = placed.iter().map(|&at| counts[at]).sum();
        if seeded.is_empty() || total_agents < fixed {
            let cause = match placed.len() {
                0 => "the scenario has no species".to_owned(),
                _ => format!("spawn files fix the count at {fixed}"),
            };
            return Err(Error::input(format!("cannot rescale to {total_agents} agents: {cause}")));
        }
        let weights = seeded.iter().map(|&at| counts[at]).collect();
        for (at, share) in seeded.into_iter().zip(apportion(total_agents - fixed, weights)) {
            let scaled = |capacity: u32| (f64::from(capacity) * share as f64 / counts[at] as f64).round() as u32;
            let capacity =
                self.stated_capacity(&self.species[at]).map(|it| if counts[at] == 0 { it } else { scaled(it) });
            self.species[at].count = (share as u32).into();
            self.species[at].life.capacity = capacity.map(|capacity| capacity.max(share as u32).into());
        }
        Ok(())
    }
}

/// Shares out `total` by largest remainder.
fn apportion(total: u64, mut weights: Vec<u64>) -> Vec<u64> {
    if weights.iter().all(|&weight| weight == 0) {
        weights.fill(1);
    }
    let sum: u64 = weights.iter().sum();
    let mut shares: Vec<u64> = weights.iter().map(|weight| weight * total / sum).collect();
    let mut order: Vec<usize> = (0..weights.len()).collect();
    order.sort_by_key(|&index| std::cmp::Reverse(weights[index] * total % sum));
    let left = total - shares.iter().sum::<u64>();
    order.iter().take(left as usize).for_each(|&index| shares[index] += 1);
    for index in order {
        if shares[index] == 0
            && weights[index] > 0
            && let Some(largest) = shares.iter_mut().max().filter(|share| **share > 1)
        {
            *largest -= 1;
            shares[index] = 1;
        }
    }
    shares
}
