//! Which ids belong to which species.

use crate::scenario::Cohort;

/// The ids from a species' first to its last. A spawn file may put other species' ids between them.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Span {
    pub first: u32,
    pub end: u32,
}

impl Span {
    pub fn len(self) -> u32 {
        self.end - self.first
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.first.max(other.first) < self.end.min(other.end)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct IdRanges {
    pub spans: Vec<Span>,
    pub counts: Vec<u32>,
    pub total: u32,
    /// The first id and the species of each run of ids of one species.
    runs: Vec<(u32, usize)>,
}

impl IdRanges {
    pub fn new(species: usize, cohorts: &[Cohort]) -> Self {
        let mut ids =
            Self { spans: vec![Span::default(); species], counts: vec![0; species], total: 0, runs: Vec::new() };
        for cohort in cohorts {
            match cohort {
                Cohort::Seeded { species, count } => ids.append(*species, *count),
                Cohort::Placed(rows) => rows.iter().for_each(|row| ids.append(row.species, 1)),
            }
        }
        ids
    }

    fn append(&mut self, species: usize, count: u32) {
        if self.counts[species] == 0 {
            self.spans[species].first = self.total;
        }
        if self.runs.last().is_none_or(|&(_, last)| last != species) {
            self.runs.push((self.total, species));
        }
        self.total += count;
        self.counts[species] += count;
        self.spans[species].end = self.total;
    }

    pub fn species_of(&self, id: u32) -> Option<usize> {
        (id < self.total).then(|| self.runs[self.runs.partition_point(|&(first, _)| first <= id) - 1].1)
    }
}
