//! The free camera.

use glam::{Quat, Vec2, Vec3};

use crate::render::Camera;

/// Seconds in which the velocity closes most of the way to what the keys ask.
const EASE: f32 = 0.09;
/// Seconds that crossing the world takes at the first flying speed.
const CROSSING: f32 = 7.0;
const BOOST: f32 = 4.0;
/// What one notch of the wheel multiplies the speed by.
const NOTCH: f32 = 1.25;
const STEEPEST: f32 = 89.5_f32.to_radians();

/// A camera that eases into and out of motion, along the same path at any frame rate.
pub(super) struct Flight {
    pub camera: Camera,
    velocity: Vec3,
    /// The world's longest side, which scales speeds and distances.
    span: f32,
    throttle: f32,
}

impl Flight {
    pub fn new(camera: Camera, span: f32) -> Self {
        Self { camera, velocity: Vec3::ZERO, span, throttle: 1.0 }
    }

    /// Flies for `seconds` along `wish`: +x right, +y up, +z ahead.
    pub fn fly(&mut self, wish: Vec3, boost: bool, seconds: f32) {
        let (right, _) = self.ground_axes();
        let direction = (right * wish.x + Vec3::Y * wish.y + self.forward() * wish.z).clamp_length_max(1.0);
        let target = direction * self.speed() * if boost { BOOST } else { 1.0 };
        // The exact integral of the easing, which is what makes the path independent of `seconds`.
        let kept = (-seconds / EASE).exp();
        let mut shift = target * seconds + (self.velocity - target) * EASE * (1.0 - kept);
        self.velocity = target + (self.velocity - target) * kept;
        if wish == Vec3::ZERO && self.velocity.length() < self.speed() * 0.01 {
            self.halt();
        }
        let floor = (self.span * 1e-3).min(self.camera.position.y);
        shift.y = shift.y.max(floor - self.camera.position.y);
        self.camera.position += shift;
        self.camera.look_at += shift;
    }

    /// Turns right by `radians.x` and up by `radians.y`.
    pub fn turn(&mut self, radians: Vec2) {
        let (_, ahead) = self.ground_axes();
        let pitch = (self.forward().y.clamp(-1.0, 1.0).asin() + radians.y).clamp(-STEEPEST, STEEPEST);
        let forward = Quat::from_rotation_y(-radians.x) * ahead * pitch.cos() + Vec3::Y * pitch.sin();
        self.camera.look_at = self.camera.position + forward * self.span;
    }

    pub fn halt(&mut self) {
        self.velocity = Vec3::ZERO;
    }

    pub fn is_moving(&self) -> bool {
        self.velocity != Vec3::ZERO
    }

    pub fn throttle(&mut self, notches: f32) {
        self.throttle = (self.throttle * NOTCH.powf(notches)).clamp(0.01, 20.0);
    }

    /// Units a second.
    pub fn speed(&self) -> f32 {
        self.span / CROSSING * self.throttle
    }

    /// Right and ahead along the ground. Looking straight down, ahead is -z.
    pub fn ground_axes(&self) -> (Vec3, Vec3) {
        let ahead = self.forward().with_y(0.0).try_normalize().unwrap_or(Vec3::NEG_Z);
        (ahead.cross(Vec3::Y), ahead)
    }

    fn forward(&self) -> Vec3 {
        (self.camera.look_at - self.camera.position).try_normalize().unwrap_or(Vec3::NEG_Z)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn level() -> Flight {
        Flight::new(Camera::new(Vec3::new(0.0, 50.0, 0.0), Vec3::new(0.0, 50.0, -10.0)), 700.0)
    }

    #[test]
    fn the_flight_is_the_same_at_any_frame_rate() {
        for hertz in [2, 30, 60, 144] {
            let mut flight = level();
            for wish in [Vec3::Z, Vec3::Z, Vec3::X, Vec3::ZERO] {
                (0..hertz).for_each(|_| flight.fly(wish, false, 1.0 / hertz as f32));
            }
            // The glide at the end makes up for the soft start: 100 units for each second of a key.
            let miss = flight.camera.position.distance(Vec3::new(100.0, 50.0, -200.0));
            assert!(miss < 0.2, "{hertz} Hz misses by {miss}");
            assert_eq!(flight.velocity, Vec3::ZERO);
        }
    }

    #[test]
    fn shift_and_the_wheel_multiply_the_speed() {
        let mut flight = level();
        flight.throttle(2.0);
        flight.fly(Vec3::Y, true, 1.0);
        flight.fly(Vec3::ZERO, false, 2.0);
        assert!((flight.camera.position.y - (50.0 + 100.0 * 1.25 * 1.25 * 4.0)).abs() < 0.1);
    }

    #[test]
    fn it_stays_above_the_ground_and_never_flips_over() {
        let mut flight = level();
        flight.turn(Vec2::new(90_f32.to_radians(), -10.0));
        assert!(flight.ground_axes().1.abs_diff_eq(Vec3::X, 1e-3));
        flight.fly(Vec3::Z, true, 5.0);
        assert!(flight.camera.position.y > 0.0);
    }
}
