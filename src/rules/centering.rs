//! The rule `centering`.

use super::shared::{Kind, NEIGHBORHOOD, RADIUS, kind, neighbor_setters};
use crate::formula::Number;

kind!(Centering, "centering", "Head for the neighbors' center.");

pub(crate) const KIND: Kind = Kind { keys: NEIGHBORHOOD, bind: |rule| rule.see_neighbors(&RADIUS), ..Centering::NAMED };

impl Centering {
    /// Neighbors are closer than `radius`.
    pub fn new(radius: impl Into<Number>) -> Self {
        Self(KIND.rule().with_number(&RADIUS, radius))
    }

    neighbor_setters!();
}
