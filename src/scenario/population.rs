//! Which agent gets which id, and where those from spawn files start.

use glam::Vec3;

/// Agents with consecutive ids.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Cohort {
    /// Agents of one species that the seed places.
    Seeded { species: usize, count: u32 },
    /// The rows of one spawn file, in its order.
    Placed(Vec<Placed>),
}

/// A row of a spawn file, in world space. Its speed is as written, and may be 0.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Placed {
    pub species: usize,
    pub position: Vec3,
    pub velocity: Vec3,
}
