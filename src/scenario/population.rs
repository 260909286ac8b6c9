//! Which agent gets which id, and where those from spawn files start.

use super::definition::Scenario;
use super::spawn::{Placed, read_spawn_file};
use crate::error::{Error, Result};

/// Agents with consecutive ids.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Cohort {
    /// Agents of one species that the seed places.
    Seeded { species: usize, count: u32 },
    /// The rows of one spawn file, in its order.
    Placed(Vec<Placed>),
}

impl Scenario {
    /// Every agent, in order of id. Species that share a spawn file, and read it alike, form one cohort, at the first of them.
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
            match species.spawn.table() {
                Some(_)
                    if self.species[..index].iter().any(|earlier| earlier.spawn.table() == species.spawn.table()) => {}
                Some(table) => cohorts.push(Cohort::Placed(read_spawn_file(self, &table)?)),
                None => cohorts.push(Cohort::Seeded { species: index, count: species.count }),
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
}
