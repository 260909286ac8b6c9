//! A scenario resolved once, for the simulation: names are indices, params are numbers and rules are typed.
//!
//! Everything here is in world space. Only the `resolve` files know how a key is spelled.

mod changes;
mod ids;
mod life;
mod needs;
mod parts;
mod query;
mod resolve;
mod resolve_life;
mod resolve_rule;
mod rule;
mod space;

pub(crate) use ids::{IdRanges, Span};
pub(crate) use life::{ColorBy, HISTORY_PLANE, Hunt, Measure, OwnNumber, Sense};
pub(crate) use needs::planes_read_by;
pub(crate) use parts::{Actor, Emitter, Model, Scent, Species, Start};
pub(crate) use query::{NeighborQuery, Selection, Target};
pub(crate) use rule::{Behavior, CustomRule, Goal, Rule};
pub(crate) use space::Space;
