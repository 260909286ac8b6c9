//! The rule `flee`.

use super::shared::{Key, KeyType, Kind, Range, VIEW, kind, number_setter, view_setter};
use crate::formula::Number;

kind!(Flee, "flee", "Run from the nearest threat.");

const FROM: Key = Key::required("from", KeyType::Subject, "The actor or species to run from.");
const RADIUS: Key = Key::length("radius", "A threat is closer than this.");
const AWAY: Key = Key::number(
    "away",
    Range::Between(0.0, 180.0),
    "Silent when already heading within this many degrees of straight away.",
)
.or(45.0);

pub(crate) const KIND: Kind = Kind {
    keys: &[FROM, RADIUS, AWAY, VIEW],
    bind: |rule| rule.see_nearest(&FROM).and(rule.pass(&[AWAY])),
    ..Flee::NAMED
};

impl Flee {
    /// Runs from the actor or species `from` when it is closer than `radius`.
    pub fn new(from: impl Into<String>, radius: impl Into<Number>) -> Self {
        Self(KIND.rule().with_text(&FROM, from).with_number(&RADIUS, radius))
    }

    number_setter! {
        /// Does nothing when already heading within this many degrees of straight away. The default is 45.
        away = AWAY
    }

    view_setter!();
}
