//! The steering rules: the keys that each one takes, and what they allow.

pub(crate) mod source;

mod catalog;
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

pub(crate) use catalog::{KINDS, kind};
pub(crate) use kind::{Absent, CheckContext, Key, KeyType, Kind, Range};
pub use rule::{Number, Receptor, Rule, Value};
