//! The rule `avoid`.

use super::shared::{Key, Kind, kind};
use crate::formula::Number;

kind!(Avoid, "avoid", "Steer around the first obstacle ahead.");

const DISTANCE: Key = Key::length("distance", "How far ahead it looks.");

pub(crate) const KIND: Kind = Kind { keys: &[DISTANCE], bind: |rule| rule.pass(&[DISTANCE]), ..Avoid::NAMED };

impl Avoid {
    /// Looks `distance` ahead.
    pub fn new(distance: impl Into<Number>) -> Self {
        Self(KIND.rule().with_number(&DISTANCE, distance))
    }
}
