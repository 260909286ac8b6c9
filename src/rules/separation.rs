//! The rule `separation`.

use super::shared::{Kind, NEIGHBORHOOD, RADIUS, kind, neighbor_setters};
use crate::formula::Number;

kind!(Separation, "separation", "Move away from close neighbors.");

pub(crate) const KIND: Kind = Kind {
    keys: NEIGHBORHOOD,
    bind: |rule| rule.see_neighbors(&RADIUS).and(rule.pass(&[RADIUS])),
    ..Separation::NAMED
};

impl Separation {
    /// Neighbors are closer than `radius`.
    pub fn new(radius: impl Into<Number>) -> Self {
        Self(KIND.rule().with_number(&RADIUS, radius))
    }

    neighbor_setters!();
}
