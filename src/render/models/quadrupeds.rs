//! The wolf and the cat, which stand on y = 0 and share a gait.

use glam::Vec3;

use super::mesh::{Material, Mesh, ring};
use super::rig::{Joint, STILL, swing};

/// Four legs of two segments each, at a trot. Key 0 has them all under the body.
fn legs(mesh: &mut Mesh, body: Joint, height: f32, girth: f32) {
    for (z, lag, hock) in [(0.15, 0.0, 0.005), (-0.19, 4.0, -0.045)] {
        let fold = swing(42.0, lag + 2.0).map(|angle| angle.max(0.0));
        let upper = mesh.rig.pair(body, [0.055, height, z], [swing(34.0, lag), STILL, STILL], 4);
        let lower = mesh.rig.pair(upper, [0.058, height * 0.42, z + hock], [fold, STILL, STILL], 4);
        let leg = [
            ring([0.04, height * 1.15, z], [0.02, 0.04], upper, 1),
            ring([0.056, height * 0.88, z + 0.005], [girth * 1.4, girth * 2.3], upper, 2),
            ring([0.058, height * 0.42, z + hock], [girth * 0.75, girth * 0.9], upper, 1),
            ring([0.058, 0.035, z + hock * 0.5], [girth * 0.62, girth * 0.7], lower, 0),
            ring([0.058, 0.0, z + hock * 0.5 + 0.012], [girth * 0.9, girth * 1.3], lower, 2),
        ];
        let socks = |at: Vec3, _| Material::MATTE.accent((1.0 - at.y / height * 1.4).max(0.0));
        mesh.both_sides(|mesh| mesh.tube([7, 4, 3, 0], &leg, socks));
    }
}

fn ear(mesh: &mut Mesh, head: Joint, base: [f32; 3], tip: [f32; 3], width: f32) {
    mesh.spike([5, 3, 3, 0], &[base, tip], [width, width * 0.6], head, Material::MATTE.dark(0.55));
}

pub(super) fn wolf(mesh: &mut Mesh) {
    let body = mesh.rig.root([0.0, 0.3, 0.0], [swing(2.5, 0.0), STILL, STILL]);
    let head = mesh.rig.joint(body, [0.0, 0.35, 0.22], [swing(-5.0, 0.5), STILL, STILL]);
    let tail = mesh.rig.joint(body, [0.0, 0.35, -0.25], [swing(9.0, 2.0), swing(10.0, 0.0), STILL]);
    let spine = [
        ring([0.0, 0.27, -0.56], [0.0, 0.0], tail, 3),
        ring([0.0, 0.28, -0.47], [0.04, 0.044], tail, 1),
        ring([0.0, 0.315, -0.37], [0.04, 0.044], tail, 2),
        ring([0.0, 0.345, -0.275], [0.022, 0.024], body, 2),
        ring([0.0, 0.325, -0.21], [0.072, 0.074], body, 2),
        ring([0.0, 0.328, -0.08], [0.064, 0.066], body, 1),
        ring([0.0, 0.31, 0.04], [0.083, 0.098], body, 0),
        ring([0.0, 0.315, 0.15], [0.1, 0.118], body, 3),
        ring([0.0, 0.35, 0.235], [0.088, 0.098], head, 1),
        ring([0.0, 0.385, 0.285], [0.058, 0.062], head, 0),
        ring([0.0, 0.398, 0.335], [0.072, 0.062], head, 2),
        ring([0.0, 0.39, 0.39], [0.038, 0.04], head, 1),
        ring([0.0, 0.372, 0.47], [0.022, 0.023], head, 0),
        ring([0.0, 0.372, 0.49], [0.0, 0.0], head, 3),
    ];
    mesh.tube([10, 6, 4, 3], &spine, |at, normal| {
        let saddle = if at.z < -0.5 { 0.8 } else { (normal.y - 0.4).max(0.0) * 0.8 };
        Material::MATTE.accent((0.1 - normal.y * 1.6).clamp(0.0, 1.0)).dark(saddle)
    });
    mesh.ball([6, 0, 0, 0], [0.0, 0.382, 0.484], [0.015, 0.012, 0.013], head, Material::GLOSSY.dark(1.0));
    legs(mesh, body, 0.3, 0.026);
    mesh.both_sides(|mesh| {
        ear(mesh, head, [0.04, 0.435, 0.32], [0.062, 0.51, 0.305], 0.036);
        let ruff = [[0.04, 0.38, 0.34], [0.108, 0.355, 0.27]];
        mesh.spike([5, 3, 0, 0], &ruff, [0.035, 0.04], head, Material::MATTE.accent(0.8));
        mesh.ball(
            [6, 0, 0, 0],
            [0.036, 0.418, 0.378],
            [0.006, 0.0045, 0.011],
            head,
            Material::GLOSSY.ivory(1.0).glow(0.2),
        );
    });
}

pub(super) fn cat(mesh: &mut Mesh) {
    let body = mesh.rig.root([0.0, 0.22, 0.0], [swing(2.5, 0.0), STILL, STILL]);
    let head = mesh.rig.joint(body, [0.0, 0.27, 0.22], [swing(-4.0, 0.5), STILL, STILL]);
    let tail = mesh.rig.joint(body, [0.0, 0.27, -0.25], [STILL, swing(12.0, 0.0), STILL]);
    let tip = mesh.rig.joint(tail, [0.0, 0.34, -0.41], [STILL, swing(24.0, 1.5), STILL]);
    // The stripes are vertex colors, so they need many rings.
    let section = |i: usize| {
        let along = i as f32 / 22.0;
        let girth = (1.0 - (2.0 * along - 1.0).powi(6)).sqrt() * (0.094 + 0.008 * (along * 11.0 - 1.6).sin());
        ring(
            [0.0, 0.245, -0.28 + 0.56 * along],
            [girth; 2],
            body,
            [1, 3][usize::from(i.is_multiple_of(11) || i % 14 == 4)],
        )
    };
    let tabby = |at: Vec3, normal: Vec3| {
        let stripe = ((at.z * 62.0).sin() * 2.0 - 0.4).clamp(0.0, 1.0) * (normal.y + 0.5).clamp(0.0, 1.0);
        Material::MATTE.accent((-normal.y * 1.6).clamp(0.0, 1.0)).dark(0.65 * stripe)
    };
    mesh.tube([12, 7, 5, 3], &(0..=22).map(section).collect::<Vec<_>>(), tabby);
    let curl = [
        ring([0.0, 0.27, -0.24], [0.03; 2], body, 3),
        ring([0.0, 0.29, -0.33], [0.026; 2], tail, 1),
        ring([0.0, 0.34, -0.41], [0.026; 2], tail, 2),
        ring([0.025, 0.41, -0.48], [0.027; 2], tip, 1),
        ring([0.07, 0.46, -0.53], [0.027; 2], tip, 2),
        ring([0.105, 0.475, -0.545], [0.0; 2], tip, 3),
    ];
    mesh.tube(
        [7, 5, 3, 3],
        &curl,
        |at, normal| if at.y > 0.43 { Material::MATTE.accent(1.0) } else { tabby(at, normal) },
    );
    mesh.ball([14, 8, 5, 4], [0.0, 0.33, 0.32], [0.105, 0.088, 0.092], head, Material::MATTE);
    mesh.ball([8, 5, 0, 0], [0.0, 0.302, 0.395], [0.046, 0.032, 0.034], head, Material::MATTE.accent(1.0));
    mesh.ball([5, 0, 0, 0], [0.0, 0.317, 0.427], [0.012, 0.008, 0.007], head, Material::GLOSSY.dark(0.8));
    legs(mesh, body, 0.22, 0.028);
    mesh.both_sides(|mesh| {
        ear(mesh, head, [0.058, 0.38, 0.315], [0.112, 0.475, 0.33], 0.042);
        mesh.ball([8, 0, 0, 0], [0.043, 0.352, 0.393], [0.016, 0.018, 0.012], head, Material::GLOSSY.dark(1.0));
        for fan in [-0.025, 0.02] {
            let whisker = [[0.035, 0.305, 0.41], [0.16, 0.305 + fan, 0.41 + fan]];
            mesh.spike([3, 2, 0, 0], &whisker, [0.004; 2], head, Material::MATTE.ivory(1.0));
        }
    });
}
