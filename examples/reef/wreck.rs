//! A wooden ship, 64 long, that has lost the planks amidships. Its bow is toward +x and its keel lies on y = 0.

use std::f32::consts::{FRAC_PI_2, TAU};

use driftwing::glam::{Vec2, Vec3};
use driftwing::mesh::GlbMesh;

const RIBS: usize = 17;
const STRAKES: usize = 10;

/// A repeatable random number from 0 to 1.
pub fn random(seed: usize) -> f32 {
    let bits = (seed as u32 + 1).wrapping_mul(0x9e37_79b9);
    ((bits ^ (bits >> 15)).wrapping_mul(0x85eb_ca6b) >> 8) as f32 / (1 << 24) as f32
}

/// Adds a closed rod between two points, with a radius at each.
pub fn rod(mesh: &mut GlbMesh, ends: [Vec3; 2], radii: [f32; 2], sides: u32) {
    let (first, (across, up)) = (mesh.positions.len() as u32, (ends[1] - ends[0]).normalize().any_orthonormal_pair());
    for side in 0..sides {
        let turn = Vec2::from_angle((side as f32 + 0.5) / sides as f32 * TAU);
        mesh.positions.extend([0, 1].map(|end| ends[end] + (across * turn.x + up * turn.y) * radii[end]));
        let (here, next) = (first + 2 * side, first + 2 * ((side + 1) % sides));
        mesh.triangles.extend([[here, next, here + 1], [next, next + 1, here + 1]]);
        if side > 0 && side < sides - 1 {
            mesh.triangles.extend([[first, next, here], [first + 1, here + 1, next + 1]]);
        }
    }
}

/// A single thin face, which an obstacle may well be.
fn plank(mesh: &mut GlbMesh, corners: [Vec3; 4]) {
    let first = mesh.positions.len() as u32;
    mesh.positions.extend(corners);
    mesh.triangles.extend([[first, first + 1, first + 2], [first, first + 2, first + 3]]);
}

/// A point of the hull at a rib, from the keel at 0 to the rail at 1, on the side of that sign.
fn hull(rib: f32, up: f32, side: f32) -> Vec3 {
    let along = rib / (RIBS - 1) as f32 * 2.0 - 1.0;
    let fullness = if along > 0.0 { 1.0 - along.powf(2.6) } else { 1.0 - 0.5 * (-along).powi(3) };
    let (sin, cos) = (up * FRAC_PI_2 * 1.1).sin_cos();
    let height = (12.0 + 4.5 * along * along) * (1.0 - cos) / 1.15;
    Vec3::new(along * (27.0 + 0.32 * height), height, 9.0 * fullness * sin * side)
}

pub fn wreck() -> GlbMesh {
    let mut mesh = GlbMesh::default();
    rod(&mut mesh, [Vec3::X * -27.0, Vec3::X * 27.0], [0.7; 2], 4);
    for (seed, side) in [(0, 1.0), (1000, -1.0)] {
        for rib in 0..RIBS {
            timbers(&mut mesh, rib, side, seed + rib * 37);
        }
    }
    for strake in 0..STRAKES {
        let (low, high) = (strake as f32 / STRAKES as f32, (strake as f32 + 0.9) / STRAKES as f32);
        plank(&mut mesh, [hull(0.0, low, -1.0), hull(0.0, low, 1.0), hull(0.0, high, 1.0), hull(0.0, high, -1.0)]);
    }
    for rib in [0, 1, 2, 3, 4, 11, 12, 13, 14, 15] {
        let deck = |rib: usize, across: f32| hull(rib as f32, 0.92, 1.0) * Vec3::new(1.0, 1.0, across);
        rod(&mut mesh, [deck(rib, -1.0), deck(rib, 1.0)], [0.4; 2], 4);
        for board in (0..8).filter(|board| ![4, 11].contains(&rib) && random(rib * 8 + board) > 0.15) {
            let (near, far) = (board as f32 / 4.0 - 1.0, board as f32 / 4.0 - 0.77);
            plank(&mut mesh, [deck(rib, near), deck(rib, far), deck(rib + 1, far), deck(rib + 1, near)]);
        }
    }
    // The foremast stands with a drooping yard, the mizzen has snapped, and the mainmast has fallen over the side.
    for (from, to, radii) in [
        ([15.0, 0.0, 0.0], [17.0, 33.0, 0.0], [0.8, 0.45]),
        ([15.6, 22.0, -9.0], [17.6, 29.0, 9.0], [0.3, 0.3]),
        ([16.3, 21.0, 0.0], [16.35, 21.5, 0.0], [2.0, 2.2]),
        ([17.0, 32.0, 0.0], [41.0, 20.5, 0.0], [0.07, 0.07]),
        ([29.0, 15.5, 0.0], [42.0, 21.0, 0.0], [0.6, 0.3]),
        ([-19.0, 0.0, 0.0], [-20.0, 22.0, 0.0], [0.75, 0.6]),
        ([-12.0, 14.0, 2.0], [-24.0, 5.0, 26.0], [0.8, 0.45]),
    ] {
        rod(&mut mesh, [from, to].map(Vec3::from), radii, 8);
    }
    mesh
}

/// One rib on one side, and the planks from it to the next.
fn timbers(mesh: &mut GlbMesh, rib: usize, side: f32, seed: usize) {
    let from_breach = (rib as f32 - 7.5).abs();
    // Every other rib of the breach has broken off low, which leaves gaps for a school.
    let top = if from_breach < 3.0 && rib % 2 == 1 { 3 } else { STRAKES + usize::from(random(seed) > 0.35) };
    let at = |ahead: f32, strake: f32| hull(rib as f32 + ahead, strake / STRAKES as f32, side);
    for strake in 0..top {
        rod(mesh, [at(0.0, strake as f32 - 0.05), at(0.0, strake as f32 + 1.05)], [0.42; 2], 4);
    }
    for strake in (0..STRAKES).filter(|_| rib + 1 < RIBS) {
        let is_kept = strake < 3 || (rib as f32 - 7.0).abs() > 2.2 + 2.0 * random(seed + strake + 1);
        if is_kept && random(seed + strake + 20) > 0.06 {
            let (low, high) = (strake as f32, strake as f32 + 0.9);
            // Each plank's lower edge stands proud of the one below.
            let lap = Vec3::Z * 0.3 * side;
            plank(mesh, [at(0.0, low) + lap, at(1.0, low) + lap, at(1.0, high), at(0.0, high)]);
        }
    }
}
