//! Which agent gets which id, and where those from spawn files start.

use super::text::decode_text;
use crate::error::{Diagnostic, Error, Result};
use crate::scenario::tables::columns::read_variable;
use crate::scenario::tables::spawn::{Placed, read_spawn_file};
use crate::scenario::types::definition::Scenario;

/// Agents with consecutive ids.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Cohort {
    /// Agents of one species that the seed places.
    Seeded { species: usize, count: u32 },
    /// The rows of one spawn file, in its order.
    Placed(Vec<Placed>),
    /// Ids of one species that hold nobody yet.
    Spare { species: usize, count: u32 },
}

impl Scenario {
    /// Every agent, in order of id. Species that share a spawn file, and read it alike, form one cohort, at the first of them.
    pub(crate) fn population(&self) -> Result<Vec<Cohort>> {
        let mut cohorts = self.cohorts()?;
        for (species, rows) in self.species.iter().zip(self.counts(&cohorts)) {
            let (name, count) = (&species.name, self.count_of(species));
            if count != rows {
                return Err(Error::input(format!(
                    "`{name}` has a count of {count}, but {rows} rows in its spawn file; `read_files` sets the count"
                )));
            }
        }
        let spare = self.species.iter().map(|species| self.capacity_of(species) - self.count_of(species)).enumerate();
        cohorts.extend(spare.filter(|&(_, count)| count > 0).map(|(species, count)| Cohort::Spare { species, count }));
        Ok(cohorts)
    }

    /// Gives each species that starts from a file the count of its rows.
    pub(crate) fn count_rows(&mut self) -> Result<()> {
        let cohorts = self.cohorts()?;
        self.starting_values(&cohorts)?;
        for (index, count) in self.counts(&cohorts).into_iter().enumerate() {
            if self.species[index].spawn.table().is_some() {
                self.species[index].count = count.into();
            }
            if let Some(capacity) = self.stated_capacity(&self.species[index]).filter(|&capacity| capacity < count) {
                let name = &self.species[index].name;
                return Err(Error::input(format!(
                    "`{name}` has {count} rows in its spawn file, past its `capacity` of {capacity}"
                )));
            }
        }
        Ok(())
    }

    /// The variables of all species, each once, in the order that they are declared in.
    pub fn variable_names(&self) -> Vec<String> {
        let mut names = Vec::new();
        for (name, _) in self.species.iter().flat_map(|species| &species.life.vars) {
            names.extend((!names.contains(name)).then(|| name.clone()));
        }
        names
    }

    /// For each variable that a spawn file has a column for, its values by id. They are NaN where no file gives one.
    pub(crate) fn starting_values(&self, cohorts: &[Cohort]) -> Result<Vec<(String, Vec<f32>)>> {
        let mut columns = Vec::new();
        for name in self.variable_names() {
            let has_it = |row: &Placed| self.species[row.species].life.vars.iter().any(|(own, _)| *own == name);
            let (mut values, mut first) = (Vec::new(), 0);
            for cohort in cohorts {
                let (rows, count) = match cohort {
                    Cohort::Placed(rows) => (&rows[..], rows.len()),
                    Cohort::Seeded { count, .. } | Cohort::Spare { count, .. } => (&[][..], *count as usize),
                };
                if let Some(table) =
                    rows.iter().find(|row| has_it(row)).and_then(|row| self.species[row.species].spawn.table())
                {
                    let text = decode_text(self.files.get(&table.file).map_or(&[], |bytes| bytes));
                    let in_file = |cause| Diagnostic { file: Some(table.file.clone()), ..cause };
                    if let Some(column) = read_variable(&text, &self.world, table, &name).map_err(in_file)? {
                        values.resize(first, f32::NAN);
                        values.extend(rows.iter().map(|row| column[row.row as usize]));
                    }
                }
                first += count;
            }
            if !values.is_empty() {
                values.resize(first, f32::NAN);
                columns.push((name, values));
            }
        }
        Ok(columns)
    }

    fn cohorts(&self) -> Result<Vec<Cohort>> {
        let mut cohorts = Vec::new();
        for (index, species) in self.species.iter().enumerate() {
            match species.spawn.table() {
                Some(_)
                    if self.species[..index].iter().any(|earlier| earlier.spawn.table() == species.spawn.table()) => {}
                Some(table) => cohorts.push(Cohort::Placed(read_spawn_file(self, table)?)),
                None => cohorts.push(Cohort::Seeded { species: index, count: self.count_of(species) }),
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
                Cohort::Spare { .. } => {}
            }
        }
        counts
    }
}
