//! Which ids belong to which species.

use crate::scenario::Cohort;

/// The ids from a species' first to its last. A spawn file may put other species' ids between them.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Span {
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
pub(super) struct Roster {
    pub spans: Vec<Span>,
    pub counts: Vec<u32>,
    pub total: u32,
    /// The first id and the species of each stretch of one species.
    stretches: Vec<(u32, usize)>,
}

impl Roster {
    pub fn new(species: usize, cohorts: &[Cohort]) -> Self {
        let mut roster =
            Self { spans: vec![Span::default(); species], counts: vec![0; species], total: 0, stretches: Vec::new() };
        for cohort in cohorts {
            match cohort {
                Cohort::Seeded { species, count } => roster.enrol(*species, *count),
                Cohort::Placed(rows) => rows.iter().for_each(|row| roster.enrol(row.species, 1)),
            }
        }
        roster
    }

    fn enrol(&mut self, species: usize, count: u32) {
        if self.counts[species] == 0 {
            self.spans[species].first = self.total;
        }
        if self.stretches.last().is_none_or(|&(_, last)| last != species) {
            self.stretches.push((self.total, species));
        }
        self.total += count;
        self.counts[species] += count;
        self.spans[species].end = self.total;
    }

    pub fn species_of(&self, id: u32) -> Option<usize> {
        (id < self.total).then(|| self.stretches[self.stretches.partition_point(|&(first, _)| first <= id) - 1].1)
    }
}
