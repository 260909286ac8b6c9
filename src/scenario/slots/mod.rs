//! The numbers of a scenario that may name a param or be set in a running simulation. Each has a slot.

mod list;
mod walk;

pub(crate) use list::{Holds, Slots};
pub(crate) use walk::Change;
