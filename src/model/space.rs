//! The world's shape.

use glam::{DVec3, Vec3};

use crate::scenario::{Boundary, World};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Space {
    pub is_flat: bool,
    /// A flat world has no height.
    pub size: DVec3,
    pub low: Vec3,
    pub high: Vec3,
    pub boundaries: [Boundary; 3],
}

impl Space {
    pub fn of(world: &World) -> Self {
        let (low, high) = world.bounds();
        Self {
            is_flat: world.is_flat(),
            size: world.vector(&world.size).abs(),
            low,
            high,
            boundaries: world.boundaries(),
        }
    }

    /// Its size along the wrapped axes, and 0 along the others.
    pub fn period(&self) -> DVec3 {
        DVec3::select(self.wraps().into(), self.size, DVec3::ZERO)
    }

    pub fn wraps(&self) -> [bool; 3] {
        self.boundaries.map(|boundary| boundary == Boundary::Wrap)
    }
}
