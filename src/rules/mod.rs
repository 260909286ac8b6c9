//! The steering rules: the keys that each one takes, and what they allow.

pub(crate) mod source;

mod catalog;
mod kind;
mod life_hooks;
mod rule;

mod alignment;
mod avoid;
mod centering;
mod cohesion;
mod contain;
mod couzin;
mod custom;
mod direction;
mod flee;
mod follow_leader;
mod follow_path;
mod follow_scent;
mod pursue;
mod regroup;
mod seek;
mod separation;
mod vicsek;
mod wander;

pub(crate) use catalog::{KINDS, kind};
pub(crate) use kind::{Absent, CheckContext, Key, KeyType, Kind, Range};
pub(crate) use life_hooks::LifeHook;
pub use rule::{Number, Receptor, Rule, Value};
