//! The cubemap of clouds. Alpha is opacity; red, green and blue give the direction that light enters from.
//!
//! Each texel depends on its direction alone, so the faces meet without seams.

use glam::{Quat, Vec2, Vec3, Vec3Swizzles, Vec4};
use image::{Rgba, RgbaImage};

use crate::cloud::{Cloud, EXTENT};
use crate::noise::{Rng, fractal_noise, smoothstep};

const SIZE: u32 = 1024;

/// A cloud in its place. The cloud base is one unit above the eye.
struct PlacedCloud {
    shape: usize,
    center: Vec3,
    turn: Quat,
    voxel: f32,
}

fn scatter(shapes: usize) -> Vec<PlacedCloud> {
    let mut rng = Rng(41);
    let mut clouds = Vec::new();
    // Rings of: how many, distance, width, and the lowest and tallest of the shapes.
    let rings = [(4, 3.6, 1.7, 0.0, 0.5), (8, 8.0, 4.8, 0.3, 1.0), (17, 19.0, 10.0, 0.1, 1.0)];
    for (count, distance, width, lowest, tallest) in rings {
        let start = rng.between(0.0, 1.0);
        for i in 0..count {
            let bearing = (start + i as f32 + rng.between(-0.3, 0.3)) / count as f32 * std::f32::consts::TAU;
            let voxel = width * rng.between(0.6, 1.25) / EXTENT.x;
            let ground = Quat::from_rotation_y(bearing) * Vec3::Z * distance * rng.between(0.8, 1.25);
            // The far ones sink with the curve of the earth.
            let base = 1.0 - ground.length_squared() * 0.0016 - 12.0 * voxel;
            let about_face = std::f32::consts::PI * (i % 2) as f32;
            clouds.push(PlacedCloud {
                shape: (rng.between(lowest, tallest) * shapes as f32) as usize,
                center: ground + Vec3::Y * (base + voxel * EXTENT.y / 2.0),
                turn: Quat::from_rotation_y(bearing + about_face + rng.between(-0.5, 0.5)),
                voxel,
            });
        }
    }
    clouds.sort_by(|a, b| a.center.length().total_cmp(&b.center.length()));
    clouds
}

/// The opacity of thin, high streaks.
fn cirrus(direction: Vec3) -> f32 {
    let at = Vec2::from_angle(0.5).rotate(direction.xz() / (direction.y + 0.12)) / 24.0;
    let curl = Vec2::new(fractal_noise(at, [8, 8], 2, 60), fractal_noise(at, [8, 8], 3, 64));
    let patches = smoothstep(0.0, 0.7, fractal_noise(at, [5, 9], 2, 70));
    let streaks = smoothstep(-0.25, 0.9, fractal_noise(at + curl * 0.016, [9, 60], 5, 80));
    0.5 * patches * streaks * smoothstep(0.03, 0.2, direction.y)
}

/// The faces in the order +x, -x, +y, -y, +z, -z.
pub fn faces() -> [RgbaImage; 6] {
    let shapes: Vec<Cloud> = (0..7).map(|i| Cloud::new(i + 3, i as f32 / 6.0)).collect();
    let clouds = scatter(shapes.len());
    let trace = |direction: Vec3| {
        let mut seen = Vec4::ZERO;
        for cloud in &clouds {
            let back = cloud.turn.inverse();
            let part = shapes[cloud.shape].trace(back * -cloud.center / cloud.voxel + EXTENT / 2.0, back * direction);
            seen += (cloud.turn * part.truncate()).extend(part.w) * (1.0 - seen.w);
        }
        seen + Vec4::W * cirrus(direction) * (1.0 - seen.w)
    };
    [0, 1, 2, 3, 4, 5].map(|face| {
        RgbaImage::from_fn(SIZE, SIZE, |x, y| {
            let [u, v] = [x, y].map(|i| (i as f32 + 0.5) / SIZE as f32 * 2.0 - 1.0);
            let directions = [[1.0, -v, -u], [-1.0, -v, u], [u, 1.0, v], [u, -1.0, -v], [u, -v, 1.0], [-u, -v, -1.0]];
            let direction = Vec3::from(directions[face]).normalize();
            let seen = if direction.y > 0.0 { trace(direction) } else { Vec4::ZERO };
            // The direction stays premultiplied, so that filtering leaves no fringe.
            Rgba((seen.truncate() * 127.0 + 128.0).extend(seen.w * 255.0).to_array().map(|level| level.round() as u8))
        })
    })
}
