//! A scenario resolved once, for the simulation: names are indices, params are numbers and rules are typed.
//!
//! Everything here is in world space. Only `resolve.rs` and `resolve_rule.rs` know how a key is spelled.

mod changes;
mod ids;
mod parts;
mod query;
mod resolve;
mod resolve_rule;
mod rule;
mod space;

pub(crate) use ids::{IdRanges, Span};
pub(crate) use parts::{Actor, Model, Scent, Start};
pub(crate) use query::{NeighborQuery, Selection, Target};
pub(crate) use rule::{Behavior, CustomRule, Rule};
pub(crate) use space::Space;
