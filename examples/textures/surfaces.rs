//! The tiles for sand and rock. Red and green are the slope along u and v; blue is a tone.

use std::f32::consts::TAU;

use glam::Vec2;
use image::{Rgb, RgbImage};

use crate::noise::{fractal_noise, hash, smoothstep, tiling_noise};

const SIZE: u32 = 512;

fn tile(height_and_tone: impl Fn(Vec2) -> (f32, f32)) -> RgbImage {
    let at = |i: u32| Vec2::new((i % SIZE) as f32, (i / SIZE) as f32) / SIZE as f32;
    let samples: Vec<_> = (0..SIZE * SIZE).map(|i| height_and_tone(at(i))).collect();
    let get = |x: u32, y: u32| samples[(y % SIZE * SIZE + x % SIZE) as usize];
    RgbImage::from_fn(SIZE, SIZE, |x, y| {
        let slope_u = get(x + 1, y).0 - get(x + SIZE - 1, y).0;
        let slope_v = get(x, y + 1).0 - get(x, y + SIZE - 1).0;
        Rgb([slope_u, slope_v, get(x, y).1].map(|signed| (127.5 + 127.5 * signed).round() as u8))
    })
}

/// Wind ripples: two trains of waves that take over from each other, so that crests fork and end.
pub fn sand() -> RgbImage {
    tile(|at| {
        let bend = 0.75 * tiling_noise(at, [3, 4], 1)
            + 0.3 * tiling_noise(at, [6, 9], 2)
            + 0.07 * tiling_noise(at, [14, 22], 3);
        let wave = |phase: f32| (TAU * phase + 0.55 * (TAU * phase).sin()).sin();
        let share = smoothstep(-0.3, 0.3, tiling_noise(at, [5, 4], 4));
        let ripple = wave(16.0 * at.x + bend) * share + wave(19.0 * at.x + at.y + bend) * (1.0 - share);
        let grain = tiling_noise(at, [200, 200], 5);
        let height = ripple * (1.0 + 0.3 * tiling_noise(at, [4, 4], 6)) + 0.1 * grain;
        (height, 0.22 * ripple + 0.25 * grain + 0.2 * fractal_noise(at, [8, 8], 3, 7))
    })
}

/// Sandstone: beds of uneven thickness, cut by joints and streaked by rain.
pub fn rock() -> RgbImage {
    const BEDS: f32 = 22.0;
    tile(|at| {
        let depth = BEDS * at.y
            + 1.1 * tiling_noise(Vec2::new(0.3, at.y), [1, 9], 11)
            + 0.16 * fractal_noise(at, [4, 6], 4, 12);
        let (bed, within) = (depth.floor().rem_euclid(BEDS) as u32, depth - depth.floor());
        let seam = smoothstep(0.0, 0.14, within.min(1.0 - within));
        let joint = smoothstep(0.0, 0.05, tiling_noise(at + Vec2::X * hash(bed), [5, 3], 20 + bed).abs());
        let laminae = tiling_noise(at, [3, 150], 13);
        let streaks = fractal_noise(at, [36, 3], 3, 14);
        let height =
            1.3 * seam * hash(bed + 50) + 0.5 * joint + 0.25 * laminae + 1.6 * fractal_noise(at, [14, 18], 4, 17);
        let tone = (hash(bed + 100) - 0.5) * 1.25 + 0.16 * laminae + 0.2 * streaks;
        (height, tone - 0.2 * (1.0 - seam) - 0.12 * (1.0 - joint))
    })
}
