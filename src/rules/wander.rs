//! The rule `wander`.

use super::shared::{Input, Key, Kind, builder};
use crate::formula::Number;

const INTERVAL: Key = Key::length("interval", "Seconds for which a direction is held.");

pub(crate) const KIND: Kind = Kind {
    keys: &[INTERVAL],
    bind: |rule| {
        rule.input("stream", Input::Whole(rule.index));
        rule.pass(&[INTERVAL])
    },
    memory_words: 2,
    ..Kind::new("wander", "Hold a random direction for a while.")
};

builder! {
    /// `wander`: hold a random direction for a while.
    Wander
}

impl Wander {
    /// Holds each direction for `interval` seconds.
    pub fn new(interval: impl Into<Number>) -> Self {
        Self(KIND.rule().with_number(&INTERVAL, interval))
    }
}
