//! The states that undo and redo move between.

use std::collections::VecDeque;

use crate::Scenario;

/// The most changes that can be undone.
const DEPTH: usize = 200;

/// One state of the scenario.
#[derive(Clone)]
pub(super) struct Revision {
    pub scenario: Scenario,
    /// It reads as the scenario, and has the user's comments.
    pub text: String,
    /// The key or the file in which it differs from the one before.
    pub change: String,
}

pub(super) struct Revisions {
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
            self.all.pop_front();
        }
        (self.current, self.gesture) = (self.all.len() - 1, gesture);
    }

    pub fn step(&mut self, by: isize) {
        (self.current, self.gesture) = (self.current.saturating_add_signed(by).min(self.all.len() - 1), None);
    }
}
