//! The rule `avoid`.

use super::shared::{Key, Kind, builder};
use crate::formula::Number;

const DISTANCE: Key = Key::length("distance", "How far ahead it looks.");

pub(crate) const KIND: Kind = Kind {
    keys: &[DISTANCE],
    bind: |rule| rule.pass(&[DISTANCE]),
    ..Kind::new("avoid", "Steer around the first obstacle ahead.")
};

builder! {
    /// `avoid`: steer around the first obstacle ahead.
    Avoid
}

impl Avoid {
    /// Looks `distance` ahead.
    pub fn new(distance: impl Into<Number>) -> Self {
        Self(KIND.rule().with_number(&DISTANCE, distance))
    }
}
