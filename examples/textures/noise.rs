//! Repeatable randomness.

use glam::{IVec2, Vec2, Vec3};

/// A stream of random numbers from a seed.
pub struct Rng(pub u32);

impl Rng {
    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        self.0 = self.0.wrapping_add(0x9e37_79b9);
        low + (high - low) * hash(self.0)
    }

    pub fn direction(&mut self) -> Vec3 {
        let (y, turn) = (self.between(-1.0, 1.0), self.between(0.0, std::f32::consts::TAU));
        let around = Vec2::from_angle(turn) * (1.0 - y * y).sqrt();
        Vec3::new(around.x, y, around.y)
    }
}

/// Hashes the bits to a number from 0 to 1.
pub fn hash(mut bits: u32) -> f32 {
    for _ in 0..2 {
        bits = (bits ^ (bits >> 16)).wrapping_mul(0x045d_9f3b);
    }
    ((bits ^ (bits >> 16)) >> 8) as f32 / (1 << 24) as f32
}

pub fn smoothstep(from: f32, to: f32, x: f32) -> f32 {
    let t = ((x - from) / (to - from)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

/// Gradient noise of about -1 to 1 that repeats over the unit square, with `cells` bumps along each side.
pub fn tiling_noise(at: Vec2, cells: [i32; 2], seed: u32) -> f32 {
    let cells = IVec2::from(cells);
    let at = at * cells.as_vec2();
    let (cell, within) = (at.floor().as_ivec2(), at - at.floor());
    let corner = |x, y| {
        let step = IVec2::new(x, y);
        let id = (cell + step).rem_euclid(cells).as_uvec2();
        let mut rng = Rng(id.x + id.y * 4099 + seed.wrapping_mul(0x0101_3c6f));
        Vec2::new(rng.between(-2.0, 2.0), rng.between(-2.0, 2.0)).dot(within - step.as_vec2())
    };
    let ease = within * within * within * (within * (within * 6.0 - 15.0) + 10.0);
    let row = |y| corner(0, y) * (1.0 - ease.x) + corner(1, y) * ease.x;
    row(0) * (1.0 - ease.y) + row(1) * ease.y
}

/// Octaves of [`tiling_noise`].
pub fn fractal_noise(at: Vec2, cells: [i32; 2], octaves: u32, seed: u32) -> f32 {
    (0..octaves).map(|i| tiling_noise(at, cells.map(|n| n << i), seed + i) * 0.55f32.powi(i as i32)).sum::<f32>() * 0.7
}
