//! Obstacles, as kernels read them.

use glam::Vec3;

use crate::gpu::{WgslStruct, wgsl_constants, wgsl_struct};
use crate::model;
use crate::scenario::Shape;

const SPHERE: u32 = 0;
const BOX: u32 = 1;
const CYLINDER: u32 = 2;

wgsl_struct! {
    struct Obstacle {
        center: Vec3,
        shape: u32,
        half: Vec3,
        /// A margin around it, so that rounding never leaves an agent inside.
        skin: f32,
    }
}

pub(super) fn wgsl() -> String {
    Obstacle::wgsl() + &wgsl_constants!(SPHERE, BOX)
}

impl Obstacle {
    pub fn of(obstacle: &model::Obstacle) -> Self {
        let (center, half) = (obstacle.center, obstacle.half_extent);
        let shape = match obstacle.shape {
            Shape::Sphere => SPHERE,
            Shape::Box => BOX,
            Shape::Cylinder => CYLINDER,
        };
        Self { center, shape, half, skin: 4e-6 * (center.abs() + half).max_element() + 1e-4 * half.min_element() }
    }
}
