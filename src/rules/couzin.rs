//! The rule `couzin`.

use super::shared::{Input, Key, Kind, NEAREST, OF, VIEW, half_cosine, kind, neighbor_setters};
use crate::formula::Number;

kind!(Couzin, "couzin", "The three zones of Couzin et al. 2002.");

const REPULSION: Key = Key::length("repulsion", "Outer radius of the zone of repulsion.");
const ORIENTATION: Key = Key::length("orientation", "Outer radius of the zone of orientation.");
const ATTRACTION: Key = Key::length("attraction", "Outer radius of the zone of attraction.");

pub(crate) const KIND: Kind = Kind {
    keys: &[REPULSION, ORIENTATION, ATTRACTION, VIEW, NEAREST, OF],
    check: |rule, context| {
        let radius = |key: &Key| rule.number_at(key, context.params, context.time).unwrap_or_default();
        for [inner, outer] in [[REPULSION, ORIENTATION], [ORIENTATION, ATTRACTION]] {
            if radius(&outer) < radius(&inner) {
                let least = format!("`{}` ({})", inner.name, radius(&inner));
                return Err((outer.name, format!("is an outer radius, so it must be at least {least}")));
            }
        }
        Ok(())
    },
    bind: |rule| {
        rule.see_neighbors(&ATTRACTION)?;
        // The zone of repulsion has no blind angle, so the WGSL applies the cone itself.
        rule.behavior.query.iter_mut().for_each(|query| query.half_cosine = None);
        rule.input("half_cosine", Input::Number(rule.number(&VIEW)?.map(half_cosine)));
        rule.pass(&[REPULSION, ORIENTATION])
    },
    ..Couzin::NAMED
};

impl Couzin {
    /// Takes the outer radius of each zone, from the inside out.
    pub fn new(repulsion: impl Into<Number>, orientation: impl Into<Number>, attraction: impl Into<Number>) -> Self {
        let inner = KIND.rule().with_number(&REPULSION, repulsion).with_number(&ORIENTATION, orientation);
        Self(inner.with_number(&ATTRACTION, attraction))
    }

    neighbor_setters!();
}
