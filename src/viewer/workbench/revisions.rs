//! The history of the open scenario: the states that undo and redo move between, and the tunings that they took away.

use std::collections::VecDeque;

use crate::viewer::tuning::Tuning;
use crate::{Result, Scenario};

/// The most changes that can be undone.
pub(super) const DEPTH: usize = 200;

/// One state of the scenario.
#[derive(Clone)]
pub(in crate::viewer) struct Revision {
    pub scenario: Scenario,
    /// It reads as the scenario, and has the user's comments.
    pub text: String,
    /// The key or the file in which it differs from the one before.
    pub change: String,
    /// The slider values that it took away, if it is a reset or a reload, until they are brought back.
    taken: Tuning,
}

impl Revision {
    pub fn new(scenario: Scenario, text: String, change: impl Into<String>) -> Self {
        Self { scenario, text, change: change.into(), taken: Tuning::default() }
    }
}

pub(in crate::viewer) struct Revisions {
    all: VecDeque<Revision>,
    current: usize,
    /// The gesture that made the current revision, if that may go on.
    gesture: Option<u64>,
}

impl Revisions {
    pub fn new(first: Revision) -> Self {
        Self { all: [first].into(), current: 0, gesture: None }
    }

    pub fn current(&self) -> &Revision {
        &self.all[self.current]
    }

    pub fn previous(&self) -> Option<&Revision> {
        self.all.get(self.current.checked_sub(1)?)
    }

    pub fn next(&self) -> Option<&Revision> {
        self.all.get(self.current + 1)
    }

    /// Adds a revision in place of those that were undone. One gesture's changes to one key are undone together.
    pub fn push(&mut self, revision: Revision, gesture: Option<u64>) {
        let goes_on = gesture.is_some() && gesture == self.gesture && revision.change == self.current().change;
        self.all.truncate(self.current + usize::from(!goes_on));
        self.all.push_back(revision);
        if self.all.len() > DEPTH + 1 {
            // A tuning outlasts the revision that took it.
            self.all[1].taken = self.taken_up_to(1);
            self.all.pop_front();
        }
        (self.current, self.gesture) = (self.all.len() - 1, gesture);
    }

    /// Takes note that the current revision took these slider values away.
    pub fn took(&mut self, tuning: &Tuning) {
        self.all[self.current].taken.merge(tuning);
        // A drag that went on would replace this revision.
        self.gesture = None;
    }

    /// Hands `restore` what the revisions so far have taken away, and forgets that if it succeeds.
    pub fn bring_back<T>(&mut self, restore: impl FnOnce(&Tuning) -> Result<T>) -> Result<T> {
        let restored = restore(&self.taken_up_to(self.current))?;
        self.all.range_mut(..=self.current).for_each(|revision| revision.taken = Tuning::default());
        Ok(restored)
    }

    fn taken_up_to(&self, last: usize) -> Tuning {
        let mut all = Tuning::default();
        self.all.range(..=last).for_each(|revision| all.merge(&revision.taken));
        all
    }

    pub fn step(&mut self, by: isize) {
        (self.current, self.gesture) = (self.current.saturating_add_signed(by).min(self.all.len() - 1), None);
    }
}
