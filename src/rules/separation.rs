//! The rule `separation`.

use super::shared::{Kind, NEIGHBORHOOD, RADIUS, builder, neighbor_setters};
use crate::formula::Number;

pub(crate) const KIND: Kind = Kind {
    keys: NEIGHBORHOOD,
    bind: |rule| rule.see_neighbors(&RADIUS).and(rule.pass(&[RADIUS])),
    ..Kind::new("separation", "Move away from close neighbors.")
};

builder! {
    /// `separation`: move away from close neighbors.
    Separation
}

impl Separation {
    /// Neighbors are closer than `radius`.
    pub fn new(radius: impl Into<Number>) -> Self {
        Self(KIND.rule().with_number(&RADIUS, radius))
    }

    neighbor_setters!();
}
