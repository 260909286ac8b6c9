//! The rule `wander`.

use super::shared::{Input, Key, Kind, kind};
use crate::formula::Number;

kind!(Wander, "wander", "Hold a random direction for a while.");

const INTERVAL: Key = Key::length("interval", "Seconds for which a direction is held.");

pub(crate) const KIND: Kind = Kind {
    keys: &[INTERVAL],
    bind: |rule| {
        rule.input("stream", Input::Whole(rule.index));
        rule.pass(&[INTERVAL])
    },
    memory_words: 2,
    ..Wander::NAMED
};

impl Wander {
    /// Holds each direction for `interval` seconds.
    pub fn new(interval: impl Into<Number>) -> Self {
        Self(KIND.rule().with_number(&INTERVAL, interval))
    }
}
