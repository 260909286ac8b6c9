//! The rule `contain`.

use super::shared::{Key, Kind, kind};
use crate::formula::Number;

kind!(Contain, "contain", "Turn from a face of the world ahead.");

const MARGIN: Key = Key::length("margin", "How near a face starts to push.");

pub(crate) const KIND: Kind = Kind { keys: &[MARGIN], bind: |rule| rule.pass(&[MARGIN]), ..Contain::NAMED };

impl Contain {
    /// A face starts to push when it is closer than `margin`.
    pub fn new(margin: impl Into<Number>) -> Self {
        Self(KIND.rule().with_number(&MARGIN, margin))
    }
}
