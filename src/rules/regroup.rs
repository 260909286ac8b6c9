//! The rule `regroup`.

use super::shared::{Key, Kind, NEAREST, OF, RADIUS, Range, Selection, VIEW, kind, neighbor_setters};
use crate::formula::Number;

kind!(Regroup, "regroup", "Close up on the nearest neighbor when it is far.");

const BEYOND: Key = Key::number("beyond", Range::NotNegative, "The nearest neighbor is far when past this.");

pub(crate) const KIND: Kind = Kind {
    keys: &[RADIUS, BEYOND, VIEW, NEAREST, OF],
    bind: |rule| {
        rule.see_neighbors(&RADIUS)?;
        rule.behavior.query.iter_mut().for_each(|query| query.selection = Selection::One);
        rule.pass(&[BEYOND])
    },
    ..Regroup::NAMED
};

impl Regroup {
    /// Neighbors are closer than `radius`. The nearest is far when it is past `beyond`.
    pub fn new(radius: impl Into<Number>, beyond: impl Into<Number>) -> Self {
        Self(KIND.rule().with_number(&RADIUS, radius).with_number(&BEYOND, beyond))
    }

    neighbor_setters!();
}
