//! The model, size and colors of each species and actor.

pub(super) use crate::cast::appearance::{of_actor, of_species};
