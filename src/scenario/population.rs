//! Which agent gets which id, and where those from spawn files start.

use glam::Vec3;

use super::{Scenario, Spawn, spawn};
use crate::{Error, Result};

/// Agents with consecutive ids.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Cohort {
    /// Agents of one species that the seed places.
    Seeded { species: usize, count: u32 },
    /// The rows of one spawn file, in its order.
    Placed(Vec<Placed>),
}

/// A row of a spawn file, in world space. Its speed is as written, and may be 0.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Placed {
    pub species: usize,
    pub position: Vec3,
    pub velocity: Vec3,
}

impl Scenario {
    /// Every agent, in order of id. Species that share a spawn file form one cohort, where the first of them stands.
    pub(crate) fn population(&self) -> Result<Vec<Cohort>> {
        let cohorts = self.cohorts()?;
        for (species, rows) in self.species.iter().zip(self.counts(&cohorts)) {
            if species.count != rows {
                let (name, count) = (&species.name, species.count);
                return Err(Error::input(format!(
                    "`{name}` has a count of {count}, but {rows} rows in its spawn file; `read_files` sets the count"
                )));
            }
        }
        Ok(cohorts)
    }

    /// Gives each species that starts from a file the count of its rows.
    pub(super) fn count_rows(&mut self) -> Result<()> {
        let counts = self.counts(&self.cohorts()?);
        for (species, count) in self.species.iter_mut().zip(counts) {
            species.count = count;
        }
        Ok(())
    }

    fn cohorts(&self) -> Result<Vec<Cohort>> {
        let mut cohorts = Vec::new();
        for (index, species) in self.species.iter().enumerate() {
            match &species.spawn {
                Spawn::File(_) if self.species[..index].iter().any(|earlier| earlier.spawn == species.spawn) => {}
                Spawn::File(name) => cohorts.push(Cohort::Placed(spawn::read(self, name)?)),
                _ => cohorts.push(Cohort::Seeded { species: index, count: species.count }),
            }
        }
        Ok(cohorts)
    }

    fn counts(&self, cohorts: &[Cohort]) -> Vec<u32> {
        let mut counts = vec![0; self.species.len()];
        for cohort in cohorts {
            match cohort {
                Cohort::Seeded { species, count } => counts[*species] = *count,
                Cohort::Placed(rows) => rows.iter().for_each(|row| counts[row.species] += 1),
            }
        }
        counts
    }

    /// The agents of all species.
    pub(super) fn total_agents(&self) -> u64 {
        self.species.iter().map(|species| u64::from(species.count)).sum()
    }

    /// Scales the species' counts so that they sum to `total_agents`.
    ///
    /// Where there is room, no species dies out. One that starts from a spawn file keeps its count.
    pub fn rescale(&mut self, total_agents: u64) -> Result<()> {
        let limit = super::limits::AGENTS;
        if total_agents > limit.into() {
            return Err(Error::input(format!("{total_agents} agents are past the limit of {limit}")));
        }
        if total_agents == self.total_agents() {
            return Ok(());
        }
        let (placed, seeded): (Vec<_>, Vec<_>) =
            self.species.iter_mut().partition(|species| matches!(species.spawn, Spawn::File(_)));
        let fixed: u64 = placed.iter().map(|species| u64::from(species.count)).sum();
        if seeded.is_empty() || total_agents < fixed {
            let cause = match placed.len() {
                0 => "the scenario has no species".to_owned(),
                _ => format!("spawn files fix the count at {fixed}"),
            };
            return Err(Error::input(format!("cannot rescale to {total_agents} agents: {cause}")));
        }
        let weights: Vec<u64> = seeded.iter().map(|species| species.count.into()).collect();
        for (species, share) in seeded.into_iter().zip(apportion(total_agents - fixed, weights)) {
            species.count = share as u32;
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
            && let Some(richest) = shares.iter_mut().max().filter(|share| **share > 1)
        {
            *richest -= 1;
            shares[index] = 1;
        }
    }
    shares
}
