//! The rule `cohesion`.

use super::shared::{Key, Kind, NEAREST, OF, RADIUS, Range, VIEW, kind, neighbor_setters, number_setter};
use crate::formula::Number;

kind!(Cohesion, "cohesion", "Move toward neighbors, most strongly those midway out.");

pub(crate) const INNER: Key =
    Key::number("inner", Range::NotNegative, "Neighbors closer than this do not attract.").or(0.0);

pub(crate) const KIND: Kind = Kind {
    keys: &[RADIUS, INNER, VIEW, NEAREST, OF],
    bind: |rule| rule.see_neighbors(&RADIUS).and(rule.pass(&[INNER, RADIUS])),
    ..Cohesion::NAMED
};

impl Cohesion {
    /// Neighbors are closer than `radius`.
    pub fn new(radius: impl Into<Number>) -> Self {
        Self(KIND.rule().with_number(&RADIUS, radius))
    }

    number_setter! {
        /// Sets the distance within which neighbors do not attract. The default is 0.
        inner = INNER
    }

    neighbor_setters!();
}
