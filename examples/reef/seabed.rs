//! The coral and the sand.

use std::f32::consts::TAU;

use driftwing::glam::{Vec2, Vec3};
use driftwing::mesh::GlbMesh;
use image::RgbImage;

use crate::wreck::{random, rod};

/// A staghorn, about 8 high, that grows from the origin.
pub fn coral() -> GlbMesh {
    let mut mesh = GlbMesh::default();
    for trunk in 0..5 {
        let outward = Vec2::from_angle(trunk as f32 / 5.0 * TAU) * (0.35 + 0.7 * random(trunk));
        branch(&mut mesh, Vec3::Y * -1.5, Vec3::new(outward.x, 1.0, outward.y).normalize(), 4, trunk + 5);
    }
    mesh
}

fn branch(mesh: &mut GlbMesh, root: Vec3, direction: Vec3, forks: u8, seed: usize) {
    let radius = |forks: u8| 0.13 + 0.085 * f32::from(forks);
    let tip = root + direction * (0.9 + 0.4 * f32::from(forks) + 0.6 * random(seed));
    rod(mesh, [root - direction * 0.1, tip], [radius(forks + 1), radius(forks)], 6);
    let aside = (Vec3::from([1, 2, 3].map(|axis| random(seed * 7 + axis))) - 0.5).reject_from(direction).normalize();
    for (child, sign) in [(0, 0.55), (1, -0.5)].into_iter().filter(|_| forks > 0) {
        branch(mesh, tip, (direction + aside * sign + Vec3::Y * 0.25).normalize(), forks - 1, seed * 2 + child);
    }
}

/// A tile of pale sand, with the net of light that waves cast on it.
pub fn sand() -> RgbImage {
    const CELLS: i32 = 6;
    RgbImage::from_fn(256, 256, |x, y| {
        let place = Vec2::new(x as f32, y as f32) / 256.0;
        let ripple = Vec2::new((place.y * 5.0 * TAU).sin(), (place.x * 4.0 * TAU).sin());
        let at = place * CELLS as f32 + ripple * 0.12;
        let distance = |neighbor: i32| {
            let [column, row] = [at.x.floor() as i32 + neighbor % 3 - 1, at.y.floor() as i32 + neighbor / 3 - 1];
            let seed = (column.rem_euclid(CELLS) * CELLS + row.rem_euclid(CELLS)) as usize * 2;
            at.distance(Vec2::new(column as f32 + random(seed), row as f32 + random(seed + 1)))
        };
        let mut distances: Vec<f32> = (0..9).map(distance).collect();
        distances.sort_by(f32::total_cmp);
        let light = 0.76 + 0.24 * (-7.0 * (distances[1] - distances[0])).exp();
        [176.0, 232.0, 232.0].map(|level| (level * light) as u8).into()
    })
}
