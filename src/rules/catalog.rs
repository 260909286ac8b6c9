//! The table of all kinds of rule.

use super::kind::{Absent, Key, Kind};
use super::rule::{Params, Rule};
use super::{
    alignment, avoid, centering, cohesion, contain, couzin, custom, direction, flee, follow_leader, follow_path,
    follow_scent, pursue, regroup, seek, separation, vicsek, wander,
};

/// Every kind of rule.
pub(crate) const KINDS: &[Kind] = &[
    separation::KIND,
    alignment::KIND,
    cohesion::KIND,
    centering::KIND,
    regroup::KIND,
    contain::KIND,
    flee::KIND,
    pursue::KIND,
    follow_scent::KIND,
    wander::KIND,
    avoid::KIND,
    follow_path::KIND,
    follow_leader::KIND,
    direction::KIND,
    seek::KIND,
    vicsek::KIND,
    couzin::KIND,
    custom::KIND,
];

/// The kind of that name.
pub(crate) fn kind(name: &str) -> Option<&'static Kind> {
    KINDS.iter().find(|kind| kind.name == name)
}

impl Rule {
    /// The value of a numeric key: the number, the param that it names, or else the kind's default.
    pub(crate) fn number(&self, key: &str, params: &Params) -> Option<f64> {
        if self.keys.contains_key(key) {
            return self.given_number(key, params);
        }
        match kind(&self.kind)?.key(key)?.absent {
            Absent::Default(number) => Some(number),
            Absent::Required | Absent::Optional => None,
        }
    }

    /// The keys that its kind declares, or none if the kind is unknown.
    pub(crate) fn declared_keys(&self) -> &'static [Key] {
        kind(&self.kind).map_or(&[], |kind| kind.keys)
    }
}
