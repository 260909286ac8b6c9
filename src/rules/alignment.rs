//! The rule `alignment`.

use super::shared::{Kind, NEIGHBORHOOD, RADIUS, builder, neighbor_setters};
use crate::formula::Number;

pub(crate) const KIND: Kind = Kind {
    keys: NEIGHBORHOOD,
    bind: |rule| rule.see_neighbors(&RADIUS),
    ..Kind::new("alignment", "Match the neighbors' heading and speed.")
};

builder! {
    /// `alignment`: match the neighbors' heading and speed.
    Alignment
}

impl Alignment {
    /// Neighbors are closer than `radius`.
    pub fn new(radius: impl Into<Number>) -> Self {
        Self(KIND.rule().with_number(&RADIUS, radius))
    }

    neighbor_setters!();
}
