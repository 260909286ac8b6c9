//! Obstacles as geometry in world space, for what the CPU must know of them.

mod bounds;
mod file;
mod free_space;
mod resolve;
mod set;
mod shape;

pub(crate) use file::{FileShape, Shapes};
pub(crate) use free_space::spawn_attempts;
pub(crate) use set::Solids;
pub(crate) use shape::Solid;
