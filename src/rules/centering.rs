//! The rule `centering`.

use super::shared::{Kind, NEIGHBORHOOD, RADIUS, builder, neighbor_setters};
use crate::formula::Number;

pub(crate) const KIND: Kind = Kind {
    keys: NEIGHBORHOOD,
    bind: |rule| rule.see_neighbors(&RADIUS),
    ..Kind::new("centering", "Head for the neighbors' center.")
};

builder! {
    /// `centering`: head for the neighbors' center.
    Centering
}

impl Centering {
    /// Neighbors are closer than `radius`.
    pub fn new(radius: impl Into<Number>) -> Self {
        Self(KIND.rule().with_number(&RADIUS, radius))
    }

    neighbor_setters!();
}
