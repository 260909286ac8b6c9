//! Between points of the world and points of the window.

use egui::{Pos2, Rect, vec2};
use glam::{Mat4, Vec2, Vec3};

use crate::render::Camera;
use crate::viewer::picking::Ray;

#[derive(Clone, Copy)]
pub struct Projection {
    pub camera: Camera,
    window: Rect,
    to_clip: Mat4,
}

impl Projection {
    pub fn new(camera: Camera, window: Rect) -> Self {
        let lens = camera.lens(window.aspect_ratio());
        Self { camera, window, to_clip: lens.projection * lens.view }
    }

    /// Where a point of the world is drawn, unless it is behind the camera.
    pub fn point(&self, at: Vec3) -> Option<Pos2> {
        let clip = self.to_clip * at.extend(1.0);
        (clip.w > 1e-6).then(|| self.window.center() + vec2(clip.x, -clip.y) / clip.w * self.window.size() / 2.0)
    }

    pub fn ray(&self, at: Pos2) -> Ray {
        let offset = (at - self.window.center()) / self.window.size() * 2.0;
        self.camera.ray(Vec2::new(offset.x, -offset.y), self.window.aspect_ratio())
    }

    /// The angle that one point of the window spans, in radians.
    pub fn point_angle(&self) -> f32 {
        2.0 * (self.camera.fov.to_radians() / 2.0).tan() / self.window.height()
    }

    /// The length in the world that one point of the window spans at `at`.
    pub fn scale(&self, at: Vec3) -> f32 {
        self.point_angle() * at.distance(self.camera.position)
    }
}
