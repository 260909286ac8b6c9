//! The rule `vicsek`.

use super::shared::{Kind, NEIGHBORHOOD, RADIUS, kind, neighbor_setters};
use crate::formula::Number;

kind!(Vicsek, "vicsek", "Take the mean heading of oneself and the neighbors.");

pub(crate) const KIND: Kind = Kind { keys: NEIGHBORHOOD, bind: |rule| rule.see_neighbors(&RADIUS), ..Vicsek::NAMED };

impl Vicsek {
    /// Neighbors are closer than `radius`.
    pub fn new(radius: impl Into<Number>) -> Self {
        Self(KIND.rule().with_number(&RADIUS, radius))
    }

    neighbor_setters!();
}
