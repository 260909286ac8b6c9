//! Where a creature is drawn, and in what pose. `shaders/render/placement.wgsl` does the same on the GPU.

use glam::{Quat, Vec3};

use super::role::Role;

/// One creature at the moment that is shown.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Motion {
    /// An agent's id. The actors are numbered after the agents.
    pub index: u32,
    pub position: Vec3,
    pub speed: f32,
    /// A unit vector.
    pub heading: Vec3,
    /// Radians a second to its left.
    pub turn_rate: f32,
    /// Seconds since the start.
    pub time: f64,
    /// The loops that it has lost so far by moving under its top speed: for an agent, the sum of
    /// [`Role::drift_in`] over the frames; for an actor, [`Role::drift_after`].
    pub drift: f32,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Placement {
    pub position: Vec3,
    /// Turns the model's +z to its heading, with its bank.
    pub rotation: Quat,
    /// From 0 to 1 through its moving clip.
    pub phase: f32,
    /// The frame of its mesh that is nearest to the pose that is drawn.
    pub frame: usize,
}

impl Role {
    fn own_rate(&self, index: u32) -> f32 {
        self.beat_rate * (1.0 + self.tempo_spread * (2.0 * random_from_seed(index ^ 0x4000_0000) - 1.0))
    }

    /// What these seconds at this speed add to an agent's drift.
    pub fn drift_in(&self, index: u32, speed: f32, seconds: f32) -> f32 {
        if self.pace_speed > 0.0 { (speed / self.pace_speed - 1.0) * self.own_rate(index) * seconds } else { 0.0 }
    }

    /// The drift of an actor that has travelled this far by this time.
    pub fn drift_after(&self, index: u32, travelled: f32, time: f64) -> f32 {
        if self.pace_speed > 0.0 { (travelled / self.pace_speed - clock(time)) * self.own_rate(index) } else { 0.0 }
    }

    pub fn place(&self, motion: &Motion) -> Placement {
        let (Motion { index, position, speed, heading, .. }, model, size) =
            (*motion, &self.model, self.appearance.size);
        let is_aloft = self.hovers && position.y > size;
        let slowness = ((1.0 - speed / self.rest_speed) / 0.7).clamp(0.0, 1.0);
        let rest = if is_aloft || self.rest_speed == 0.0 { 0.0 } else { slowness * slowness * (3.0 - 2.0 * slowness) };
        let clearance = model.clearance * (1.0 + self.stagger * random_from_seed(index));
        let lowest = (clearance + (model.standing - clearance) * rest) * size;

        let yaw = if heading.x.hypot(heading.z) > 1e-6 { heading.x.atan2(heading.z) } else { 90_f32.to_radians() };
        let pitch = -heading.y.clamp(-1.0, 1.0).asin();
        let lean = motion.turn_rate * 0.8;
        let roll = -self.appearance.max_bank * lean / (1.0 + lean.abs());
        let tilt = Quat::from_rotation_x(pitch * (1.0 - rest)) * Quat::from_rotation_z(roll * (1.0 - rest));

        let start = 5.0 * random_from_seed(!index);
        let beats = (clock(motion.time) * self.own_rate(index) + start + motion.drift).rem_euclid(5.0);
        let phase = if beats < self.glide_beats { 0.0 } else { beats.fract() };
        let (moving, resting) = (&model.mesh.moving, &model.mesh.resting);
        let frame = if rest > 0.5 {
            let loops = if resting.seconds > 0.0 { clock(motion.time) / resting.seconds + start } else { 0.0 };
            resting.frames.start + (loops.fract() * resting.frames.len() as f32).round() as usize % resting.frames.len()
        } else {
            let exact = phase * moving.frames.len() as f32;
            let held = (exact as usize).checked_div(self.held_frames).map(|key| key * self.held_frames);
            held.unwrap_or(exact.round() as usize) % moving.frames.len()
        };
        let position = position.with_y(position.y.max(lowest));
        Placement { position, rotation: Quat::from_rotation_y(yaw) * tilt, phase, frame }
    }
}

/// The shaders' time, which restarts each hour.
fn clock(time: f64) -> f32 {
    time.rem_euclid(3600.0) as f32
}

/// The hash of `math.wgsl`.
fn random_from_seed(seed: u32) -> f32 {
    let mut bits = (seed ^ (seed >> 16)).wrapping_mul(0x045d_9f3b).wrapping_add(0x9e37_79b9);
    bits = (bits ^ (bits >> 15)).wrapping_mul(0x2c1b_3c6d);
    bits = (bits ^ (bits >> 13)).wrapping_mul(0x297a_2d39);
    (bits >> 8) as f32 / 16_777_216.0
}
