//! The rule `vicsek`.

use super::shared::{Kind, NEIGHBORHOOD, RADIUS, builder, neighbor_setters};
use crate::formula::Number;

pub(crate) const KIND: Kind = Kind {
    keys: NEIGHBORHOOD,
    bind: |rule| rule.see_neighbors(&RADIUS),
    ..Kind::new("vicsek", "Take the mean heading of oneself and the neighbors.")
};

builder! {
    /// `vicsek`: take the mean heading of oneself and the neighbors.
    Vicsek
}

impl Vicsek {
    /// Neighbors are closer than `radius`.
    pub fn new(radius: impl Into<Number>) -> Self {
        Self(KIND.rule().with_number(&RADIUS, radius))
    }

    neighbor_setters!();
}
