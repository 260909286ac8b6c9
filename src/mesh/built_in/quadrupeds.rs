//! The wolf and the sheep, which stand on y = 0 and share a gait.

use glam::{Vec3, Vec3Swizzles};

use super::rig::{Joint, STILL, swing};
use super::shapes::{Material, Mesh, Pigment, ring};

/// Four legs of two segments each, at a trot. Key 0 has them all under the body.
///
/// The accent color is `sock` times its full strength at the feet, and fades upward.
fn legs(mesh: &mut Mesh, body: Joint, height: f32, girth: f32, sock: f32) {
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
        let socks = |at: Vec3, _| Material::MATTE.accent((sock * (1.0 - at.y / height * 1.4)).clamp(0.0, 1.0));
        mesh.both_sides(|mesh| mesh.smooth([7, 4, 3, 0], 3, &leg, socks));
    }
}

fn ear(mesh: &mut Mesh, head: Joint, base: [f32; 3], tip: [f32; 3], width: f32) {
    mesh.spike([5, 3, 3, 0], &[base, tip], [width, width * 0.6], head, Material::MATTE.dark(0.55));
}

pub(crate) fn wolf(mesh: &mut Mesh) {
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
    mesh.smooth([10, 6, 4, 3], 3, &spine, |at, normal| {
        let saddle = if at.z < -0.5 { 0.8 } else { (normal.y - 0.4).max(0.0) * 0.8 };
        Material::MATTE.accent((0.1 - normal.y * 1.6).clamp(0.0, 1.0)).dark(saddle)
    });
    mesh.ball([6, 0, 0, 0], [0.0, 0.382, 0.484], [0.015, 0.012, 0.013], head, Material::GLOSSY.dark(1.0));
    legs(mesh, body, 0.3, 0.026, 1.0);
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

/// It grazes while it is at rest.
pub(crate) fn sheep(mesh: &mut Mesh) {
    let body = mesh.rig.root([0.0, 0.4, 0.0], [swing(2.0, 0.0), STILL, STILL]);
    let neck = mesh.rig.joint(body, [0.0, 0.37, 0.17], [swing(-4.0, 0.5), STILL, STILL]);
    mesh.rig.rest(neck, [68.0, 0.0, 0.0]);
    let fleece = [
        ring([0.0, 0.42, -0.42], [0.0, 0.0], body, 3),
        ring([0.0, 0.42, -0.39], [0.1, 0.1], body, 1),
        ring([0.0, 0.41, -0.28], [0.18, 0.175], body, 3),
        ring([0.0, 0.4, -0.12], [0.2, 0.19], body, 0),
        ring([0.0, 0.4, 0.04], [0.195, 0.19], body, 1),
        ring([0.0, 0.415, 0.17], [0.165, 0.175], body, 3),
        ring([0.0, 0.47, 0.27], [0.11, 0.12], neck, 1),
        ring([0.0, 0.55, 0.34], [0.078, 0.08], neck, 2),
        ring([0.0, 0.6, 0.38], [0.0, 0.0], neck, 3),
    ];
    let curl = |at: Vec3| (at * 46.0 + at.zxy() * 17.0).map(f32::sin).element_sum() / 3.0;
    let (first, shade) = (mesh.vertices.len(), if mesh.lod == 0 { 0.3 } else { 0.0 });
    mesh.smooth([18, 8, 5, 4], 7, &fleece, |at, _| Material::MATTE.dark((0.1 - curl(at) * shade).max(0.0)));
    if mesh.lod == 0 {
        for vertex in &mut mesh.vertices[first..] {
            let slope = Vec3::from(Vec3::AXES.map(|axis| curl(vertex.position + axis * 0.01) - curl(vertex.position)));
            vertex.position += vertex.normal * curl(vertex.position) * 0.016;
            vertex.normal = (vertex.normal - slope.reject_from(vertex.normal) * 1.6).normalize();
        }
    }
    let skin = Material::MATTE.accent(1.0);
    let head = [
        ring([0.0, 0.57, 0.33], [0.03, 0.03], neck, 2),
        ring([0.0, 0.565, 0.39], [0.06, 0.062], neck, 2),
        ring([0.0, 0.53, 0.46], [0.043, 0.048], neck, 0),
        ring([0.0, 0.495, 0.51], [0.033, 0.034], neck, 1),
        ring([0.0, 0.483, 0.527], [0.0, 0.0], neck, 2),
    ];
    mesh.smooth([8, 5, 3, 0], 3, &head, |_, _| skin);
    mesh.ball([7, 4, 0, 0], [0.0, 0.41, -0.43], [0.035, 0.06, 0.035], body, Material::MATTE.dark(0.1));
    legs(mesh, body, 0.32, 0.03, 5.0);
    mesh.both_sides(|mesh| {
        mesh.ball([7, 4, 0, 0], [0.1, 0.575, 0.375], [0.052, 0.014, 0.024], neck, skin);
        let eye = Material::GLOSSY.pigment(Pigment::Amber, 1.0).dark(0.4);
        mesh.ball([6, 0, 0, 0], [0.046, 0.57, 0.428], [0.009; 3], neck, eye);
    });
}
