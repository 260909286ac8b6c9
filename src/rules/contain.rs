//! The rule `contain`.

use super::shared::{Key, Kind, builder};
use crate::formula::Number;

const MARGIN: Key = Key::length("margin", "How near a face starts to push.");

pub(crate) const KIND: Kind = Kind {
    keys: &[MARGIN],
    bind: |rule| rule.pass(&[MARGIN]),
    ..Kind::new("contain", "Turn from a face of the world ahead.")
};

builder! {
    /// `contain`: turn from a face of the world ahead.
    Contain
}

impl Contain {
    /// A face starts to push when it is closer than `margin`.
    pub fn new(margin: impl Into<Number>) -> Self {
        Self(KIND.rule().with_number(&MARGIN, margin))
    }
}
