//! The bird, the fly and the orb.

use glam::{Vec2, Vec3};

use super::mesh::{Material, Mesh, ring};
use super::rig::{STILL, swing};

/// A swallow: sickle wings and a forked tail.
pub(super) fn bird(mesh: &mut Mesh) {
    let body = mesh.rig.root([0.0; 3], [swing(3.0, 0.0), STILL, STILL]);
    let tail = mesh.rig.joint(body, [0.0, 0.0, -0.12], [swing(8.0, 2.0), STILL, STILL]);
    let arm_lift = [8.0, 32.0, 46.0, 24.0, -6.0, -26.0, -28.0, -8.0];
    let arm = mesh.rig.pair(body, [0.05, 0.03, 0.15], [STILL, STILL, arm_lift], 0);
    let hand = mesh.rig.pair(arm, [0.27, 0.03, 0.24], [STILL, swing(12.0, 6.0), swing(18.0, 1.5)], 0);
    let spine = [
        ring([0.0, 0.0, -0.26], [0.0, 0.0], tail, 3),
        ring([0.0, 0.0, -0.12], [0.045, 0.035], body, 1),
        ring([0.0, -0.01, 0.02], [0.085, 0.075], body, 0),
        ring([0.0, -0.01, 0.15], [0.098, 0.09], body, 3),
        ring([0.0, 0.01, 0.27], [0.07, 0.068], body, 0),
        ring([0.0, 0.025, 0.34], [0.068, 0.064], body, 1),
        ring([0.0, 0.025, 0.40], [0.045, 0.042], body, 0),
        ring([0.0, 0.02, 0.43], [0.0, 0.0], body, 3),
    ];
    mesh.tube([10, 6, 4, 3], &spine, |at, normal| {
        let below = (-normal.y * 2.0).clamp(0.0, 1.0);
        if at.z > 0.3 { Material::GLOSSY.accent(below) } else { Material::GLOSSY.ivory(below * 0.8) }
    });
    let beak = Material::MATTE.accent(1.0).ivory(0.3);
    mesh.spike([5, 3, 0, 0], &[[0.0, 0.022, 0.41], [0.0, 0.012, 0.5]], [0.022, 0.016], body, beak);
    mesh.both_sides(|mesh| {
        let feather = |accent: f32| Material { finish: [0, 110, 0, 0], ..Material::MATTE }.accent(accent);
        mesh.ball([6, 0, 0, 0], [0.05, 0.048, 0.37], [0.013; 3], body, Material::GLOSSY.dark(1.0));
        let (wrist, bend) = (([0.27, 0.03, 0.27], arm, feather(0.0)), ([0.27, 0.03, 0.03], arm, feather(0.15)));
        mesh.fan(&[wrist, bend, ([0.03, 0.03, -0.02], body, feather(0.1)), ([0.03, 0.03, 0.22], body, feather(0.0))]);
        let outline: &[[f32; 2]] = match mesh.lod {
            0 | 1 => {
                &[[0.48, 0.18], [0.74, -0.12], [0.57, -0.02], [0.58, -0.09], [0.46, 0.0], [0.45, -0.06], [0.36, 0.02]]
            }
            _ => &[[0.74, -0.1]],
        };
        let primaries = outline.iter().map(|&[x, z]| ([x, 0.03, z], hand, feather((0.4 - z * 6.0).clamp(0.0, 1.0))));
        mesh.fan(&[wrist].into_iter().chain(primaries).chain([bend]).collect::<Vec<_>>());
        let fork =
            [([0.0, 0.0, -0.04], 0.0), ([0.06, 0.0, -0.16], 0.0), ([0.16, 0.0, -0.52], 1.0), ([0.0, 0.0, -0.29], 0.0)];
        mesh.fan(&fork.map(|(corner, accent)| (corner, tail, feather(accent))));
    });
}

pub(super) fn fly(mesh: &mut Mesh) {
    let body = mesh.rig.root([0.0; 3], [STILL; 3]);
    let buzz = [20.0, -6.0, 34.0, 4.0, 26.0, -10.0, 38.0, 8.0];
    let wing = mesh.rig.pair(body, [0.08, 0.14, 0.14], [STILL, buzz.map(|angle| 6.0 - angle), buzz], 0);
    let glass = Material::MEMBRANE.accent(0.0).ivory(0.85);
    if mesh.lod == 3 {
        let corners = [[0.0, 0.0, 0.55], [0.27, -0.1, -0.05], [0.0, 0.0, -0.55], [-0.27, 0.1, -0.05]];
        mesh.fan(&corners.map(|corner| (corner, body, Material::MATTE)));
        let blade = [[0.08, 0.16, 0.14], [0.6, 0.16, -0.26], [0.3, 0.16, -0.4]];
        mesh.both_sides(|mesh| mesh.fan(&blade.map(|corner| (corner, wing, glass))));
        return;
    }
    mesh.ball([12, 7, 4, 0], [0.0, -0.02, -0.21], [0.19, 0.16, 0.29], body, Material::GLOSSY);
    mesh.ball([12, 6, 4, 0], [0.0, 0.02, 0.14], [0.17, 0.16, 0.2], body, Material::GLOSSY.dark(0.4));
    mesh.ball([8, 4, 0, 0], [0.0, 0.02, 0.38], [0.1; 3], body, Material::GLOSSY.dark(0.7));
    mesh.both_sides(|mesh| {
        mesh.ball([8, 5, 3, 0], [0.085, 0.06, 0.39], [0.085, 0.09, 0.09], body, Material::GLOSSY.accent(1.0));
        for (z, reach) in [(0.22, 0.2), (0.13, -0.02), (0.04, -0.26)] {
            let leg = [[0.1, -0.06, z], [0.27, -0.04, z + reach * 0.5], [0.36, -0.24, z + reach]];
            mesh.spike([4, 2, 0, 0], &leg, [0.022; 2], body, Material::MATTE.dark(0.85));
        }
        let outline =
            [[0.08, 0.14], [0.34, 0.04], [0.53, -0.2], [0.54, -0.36], [0.42, -0.41], [0.25, -0.29], [0.13, -0.1]];
        let corners = outline.into_iter().step_by(mesh.lod.max(1));
        let corner = |[x, z]: [f32; 2]| ([x, 0.16, z], wing, if x < 0.1 { glass.ivory(0.15) } else { glass });
        mesh.fan(&corners.map(corner).collect::<Vec<_>>());
    });
}

/// A glowing ball inside a ring that wobbles.
pub(super) fn orb(mesh: &mut Mesh) {
    let core = mesh.rig.root([0.0; 3], [STILL; 3]);
    let halo = mesh.rig.joint(core, [0.0; 3], [swing(14.0, 0.0), STILL, swing(14.0, 2.0)]);
    mesh.ball([24, 12, 8, 5], [0.0; 3], [0.33; 3], core, Material::GLOSSY.glow(0.85));
    mesh.sheet([[40, 20, 12, 6][mesh.lod], 1], |around, outward| {
        let at = Vec2::from_angle(around * std::f32::consts::TAU) * (0.46 + 0.07 * outward);
        (Vec3::new(at.x, 0.0, at.y), halo, Material::MATTE.accent(1.0).glow(1.0))
    });
}
