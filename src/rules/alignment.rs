//! The rule `alignment`.

use super::shared::{Kind, NEIGHBORHOOD, RADIUS, kind, neighbor_setters};
use crate::formula::Number;

kind!(Alignment, "alignment", "Match the neighbors' heading and speed.");

pub(crate) const KIND: Kind = Kind { keys: NEIGHBORHOOD, bind: |rule| rule.see_neighbors(&RADIUS), ..Alignment::NAMED };

impl Alignment {
    /// Neighbors are closer than `radius`.
    pub fn new(radius: impl Into<Number>) -> Self {
        Self(KIND.rule().with_number(&RADIUS, radius))
    }

    neighbor_setters!();
}
