//! A fusilier: silver, with a blue back and a yellow stripe that runs into its forked tail.

use std::f32::consts::{PI, TAU};
use std::io::Cursor;

use driftwing::glam::{Vec2, Vec3};
use driftwing::mesh::GlbMesh;
use image::{ImageFormat, ImageResult, RgbImage};

const POSES: usize = 12;
/// Where its body ends and its tail fin begins. Its nose is at z = 0.5.
const TAIL: f32 = -0.32;

/// Its body has `2 * rings * sides` triangles.
pub fn fish(rings: u32, sides: u32) -> ImageResult<GlbMesh> {
    let mut mesh = GlbMesh::default();
    for ring in 0..=rings {
        // The rings crowd toward the ends, where the outline curves most.
        let z = TAIL + (0.5 - TAIL) * (0.5 - 0.5 * (ring as f32 / rings as f32 * PI).cos());
        for side in 0..sides {
            let around = Vec2::from_angle(side as f32 / sides as f32 * TAU) * half_height(z);
            mesh.positions.push(Vec3::new(around.x * 0.46, around.y, z));
            let (here, next) = (ring * sides + side, ring * sides + (side + 1) % sides);
            if ring < rings {
                mesh.triangles.extend([[here, next, here + sides], [next, next + sides, here + sides]]);
            }
        }
    }
    let mut fin = |corners: &[[f32; 3]]| {
        let first = mesh.positions.len() as u32;
        mesh.positions.extend(corners.iter().map(|&corner| Vec3::from(corner)));
        mesh.triangles.extend((2..corners.len() as u32).map(|at| [first, first + at - 1, first + at]));
    };
    for sign in [1.0, -1.0] {
        fin(&[[0.0, -0.29], [0.03, -0.3], [0.11, -0.39], [0.165, -0.5], [0.07, -0.45], [0.0, -0.39]]
            .map(|[y, z]| [0.0, y * sign, z]));
        fin(&[[0.048 * sign, -0.03, 0.25], [0.115 * sign, -0.05, 0.1], [0.075 * sign, -0.075, 0.15]]);
    }
    fin(&[
        [0.0, 0.08, 0.05],
        [0.0, 0.11, 0.2],
        [0.0, 0.185, 0.11],
        [0.0, 0.15, -0.02],
        [0.0, 0.085, -0.2],
        [0.0, 0.04, -0.2],
    ]);
    fin(&[[0.0, -0.07, -0.02], [0.0, -0.145, -0.08], [0.0, -0.075, -0.21], [0.0, -0.04, -0.2]]);

    // The texture is the fish as seen from its side, so both flanks share it.
    mesh.uvs = mesh.positions.iter().map(|at| Vec2::new(at.z + 0.5, 0.5 - at.y * 2.0)).collect();
    let texel = |x, y| {
        skin((x as f32 + 0.5) / 256.0 - 0.5, 0.25 - (y as f32 + 0.5) / 256.0).to_array().map(|it| it as u8).into()
    };
    RgbImage::from_fn(256, 128, texel).write_to(&mut Cursor::new(&mut mesh.texture), ImageFormat::Png)?;
    let pose = |index| mesh.positions.iter().map(|&at| swim(at, index as f32 / POSES as f32)).collect();
    (mesh.poses, mesh.seconds, mesh.gloss) = ((0..POSES).map(pose).collect(), 0.55, 0.7);
    Ok(mesh)
}

fn half_height(z: f32) -> f32 {
    let along = ((0.5 - z) / (0.5 - TAIL)).clamp(0.0, 1.0);
    0.115 * (along.powf(0.72) * PI).sin().max(0.0).powf(0.9) + 0.02 * along.sqrt()
}

/// A wave runs down its body, and grows toward the tail.
fn swim(at: Vec3, phase: f32) -> Vec3 {
    let behind = 0.5 - at.z;
    at + Vec3::X * (0.014 - 0.04 * behind + 0.13 * behind * behind) * ((behind * 0.85 - phase) * TAU).sin()
}

/// The sRGB color at a place on its side.
fn skin(z: f32, y: f32) -> Vec3 {
    let within = |distance: f32, radius: f32| ((radius - distance) * 200.0 + 0.5).clamp(0.0, 1.0);
    let (up, yellow) = (y / half_height(z).max(0.01), Vec3::new(255.0, 214.0, 40.0));
    let scales = ((z * 150.0 + (y * 110.0).sin().abs() * 3.0).sin() * 0.035 + 0.965).max(f32::from(z > 0.3));
    let mut color =
        Vec3::new(236.0, 242.0, 246.0).lerp(Vec3::new(40.0, 110.0, 190.0), (up * 1.3 + 0.1).clamp(0.0, 1.0)) * scales;
    color =
        color.lerp(yellow, within((y - 0.4 * half_height(z)).abs(), 0.011 + 0.05 * (-z).max(0.0)) * within(z, 0.33));
    color = color.lerp(yellow * (0.92 + 0.08 * (y / (z + 0.2) * 40.0).sin()), ((-0.22 - z) * 12.0).clamp(0.0, 1.0));
    let from = |center: [f32; 2]| Vec2::new(z, y).distance(center.into());
    color *= 1.0 - 0.35 * within((from([0.4, 0.0]) - 0.115).abs(), 0.002) * within(z, 0.36);
    color *= 1.0 - 0.6 * within((y + 0.008).abs(), 0.002) * within(0.455, z);
    color = color.lerp(Vec3::new(235.0, 225.0, 190.0), within(from([0.415, 0.016]), 0.021));
    color.lerp(Vec3::splat(10.0), within(from([0.415, 0.016]), 0.014))
}
