//! The steering rules: the keys that each one takes, what it senses and its WGSL.

mod kind;
mod rule;

mod alignment;
mod avoid;
mod centering;
mod cohesion;
mod contain;
mod couzin;
mod custom;
mod flee;
mod follow_leader;
mod follow_path;
mod follow_scent;
mod pursue;
mod regroup;
mod separation;
mod vicsek;
mod wander;

pub(crate) use kind::{Absent, Key, KeyType, Kind, Range, Senses};
pub use rule::{Number, Receptor, Rule, Value};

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
    vicsek::KIND,
    couzin::KIND,
    custom::KIND,
];

/// The kind of that name.
pub(crate) fn kind(name: &str) -> Option<&'static Kind> {
    KINDS.iter().find(|kind| kind.name == name)
}
