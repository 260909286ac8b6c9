//! Obstacles and their shapes.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::schema_types::{Extent, Positive, Vector};
use super::world::World;

/// A solid thing that no agent enters.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Obstacle {
    /// Its name in keys.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "String")]
    pub name: Option<String>,
    /// Its form.
    pub shape: Shape,
    /// Its middle, along every axis.
    #[schemars(with = "Vector")]
    pub center: Vec<f64>,
    /// Of a sphere or a cylinder.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Positive")]
    pub radius: Option<f64>,
    /// Of a box: its full extent along each axis.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Extent")]
    pub size: Option<Vec<f64>>,
    /// Of a cylinder. In a flat world it only changes the picture.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Positive")]
    pub height: Option<f64>,
}

/// The form of an obstacle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Shape {
    /// A ball; in a flat world, a disc.
    Sphere,
    /// A box along the axes.
    Box,
    /// A cylinder that stands along y.
    Cylinder,
}

impl Obstacle {
    /// A ball; in a flat world, a disc.
    pub fn sphere(center: impl Into<Vec<f64>>, radius: f64) -> Self {
        Self {
            name: None,
            shape: Shape::Sphere,
            center: center.into(),
            radius: Some(radius),
            size: None,
            height: None,
            rotation: Vec::new(),
        }
    }

    /// A box along the axes, with that full extent.
    pub fn cuboid(center: impl Into<Vec<f64>>, size: impl Into<Vec<f64>>) -> Self {
        Self { shape: Shape::Box, radius: None, size: Some(size.into()), ..Self::sphere(center, 0.0) }
    }

    /// A cylinder that stands along y, with `center` halfway up it.
    pub fn cylinder(center: impl Into<Vec<f64>>, radius: f64, height: f64) -> Self {
        Self { shape: Shape::Cylinder, height: Some(height), ..Self::sphere(center, radius) }
    }

    /// Half of its extent along each axis of world space. Without a `height`, one in a flat world is as tall as
    /// its shorter side.
    pub fn half_extent(&self, world: &World) -> glam::Vec3 {
        let radius = self.radius.unwrap_or_default() as f32;
        let mut half = match &self.size {
            Some(size) => world.to_world(size).abs() / 2.0,
            None => glam::Vec3::splat(radius),
        };
        if let Some(height) = self.height {
            half.y = height as f32 / 2.0;
        } else if world.is_flat() {
            half.y = half.x.min(half.z);
        }
        half
    }
}
