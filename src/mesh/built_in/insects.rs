//! The fly and the ant.

use glam::{Vec2, Vec3};

use super::rig::{Joint, STILL, swing};
use super::shapes::{Material, Mesh, Pigment, ring};

const BLACK: Material = Material { tint: [0, 0, 215, 0], finish: [120, 0, 0, 0] };

/// A blowfly, with compound eyes, a striped and bristly back, a banded abdomen and veined wings.
pub(crate) fn fly(mesh: &mut Mesh) {
    let body = mesh.rig.root([0.0; 3], [STILL; 3]);
    let buzz = [20.0, -6.0, 34.0, 4.0, 26.0, -10.0, 38.0, 8.0];
    let wing = mesh.rig.pair(body, [0.1, 0.15, 0.12], [STILL, buzz.map(|angle| 6.0 - angle), buzz], 0);
    mesh.rig.rest(wing, [0.0, 40.0, 5.0]);
    // The legs are modeled standing, and trail in flight.
    let legs = mesh.rig.pair(body, [0.07, -0.09, 0.13], [[22.0; 8], STILL, [-20.0; 8]], 0);
    if mesh.lod == 3 {
        let corners = [[0.0, 0.0, 0.55], [0.27, -0.1, -0.05], [0.0, 0.0, -0.55], [-0.27, 0.1, -0.05]];
        mesh.fan(&corners.map(|corner| (corner, body, Material::MATTE)));
        let blade = [[0.08, 0.16, 0.14], [0.6, 0.16, -0.26], [0.3, 0.16, -0.4]];
        mesh.both_sides(|mesh| mesh.fan(&blade.map(|corner| (corner, wing, glass(0.45)))));
        return;
    }
    let is_fine = mesh.lod == 0;
    let band = move |wave: f32| if is_fine { (wave.cos() * 3.0 - 1.2).clamp(0.0, 1.0) } else { 0.25 };
    let abdomen = [
        ring([0.0, -0.075, -0.5], [0.0, 0.0], body, 2),
        ring([0.0, -0.065, -0.46], [0.07, 0.055], body, 0),
        ring([0.0, -0.04, -0.35], [0.145, 0.11], body, 1),
        ring([0.0, -0.02, -0.22], [0.18, 0.135], body, 2),
        ring([0.0, -0.01, -0.1], [0.155, 0.12], body, 1),
        ring([0.0, 0.0, -0.03], [0.07, 0.07], body, 2),
    ];
    mesh.smooth([12, 7, 4, 0], 9, &abdomen, |at, _| Material::GLOSSY.dark(0.85 * band(at.z * 62.0)));
    let thorax = [
        ring([0.0, 0.07, -0.09], [0.0, 0.0], body, 2),
        ring([0.0, 0.04, -0.04], [0.095, 0.09], body, 1),
        ring([0.0, 0.02, 0.06], [0.15, 0.15], body, 0),
        ring([0.0, 0.02, 0.17], [0.16, 0.16], body, 2),
        ring([0.0, 0.015, 0.27], [0.125, 0.125], body, 1),
        ring([0.0, 0.01, 0.32], [0.04, 0.04], body, 2),
    ];
    mesh.smooth([20, 6, 4, 0], 3, &thorax, |at, normal| {
        Material::GLOSSY.dark(if normal.y > 0.4 { 0.15 + 0.75 * band(at.x * 105.0 + 3.1) } else { 0.55 })
    });
    mesh.ball([8, 4, 0, 0], [0.0, 0.01, 0.395], [0.1, 0.105, 0.09], body, Material::GLOSSY.ivory(0.12).dark(0.5));
    let proboscis = [([0.0, -0.06, 0.41], 0.03), ([0.0, -0.14, 0.41], 0.017), ([0.0, -0.19, 0.45], 0.014)];
    mesh.smooth([6, 0, 0, 0], 3, &proboscis.map(|(at, radius)| ring(at, [radius; 2], body, 0)), |_, _| BLACK);
    mesh.ball([6, 0, 0, 0], [0.0, -0.195, 0.456], [0.03, 0.014, 0.03], body, BLACK);
    mesh.both_sides(|mesh| {
        // The scales of a dragon's skin serve as facets, when they are made small.
        let first = mesh.vertices.len();
        mesh.ball([10, 5, 3, 0], [0.08, 0.04, 0.405], [0.068, 0.095, 0.08], body, Material::SCALY.accent(1.0));
        mesh.vertices[first..].iter_mut().for_each(|vertex| vertex.scale_uv *= Vec2::new(2.0, 1.3));
        mesh.spike(
            [4, 0, 0, 0],
            &[[0.015, 0.04, 0.475], [0.025, 0.03, 0.505], [0.06, 0.07, 0.54]],
            [0.011; 2],
            body,
            BLACK,
        );
        for (z, reach) in [(0.22, 0.24), (0.13, -0.03), (0.05, -0.32)] {
            let at = |x, y, along: f32| [x, y, z + reach * along];
            leg(
                mesh,
                [at(0.07, -0.09, 0.0), at(0.22, -0.03, 0.36), at(0.3, -0.25, 0.72), at(0.38, -0.28, 1.0)],
                0.02,
                legs,
                BLACK,
            );
        }
        bristles(mesh, body);
        fly_wing(mesh, wing);
    });
}

fn glass(smoke: f32) -> Material {
    Material::MEMBRANE.accent(0.0).pigment(Pigment::Glass, 0.9).dark(smoke)
}

fn bristles(mesh: &mut Mesh, body: Joint) {
    for (center, radii, count) in
        [([0.0, 0.02, 0.14], [0.155, 0.155, 0.2], 26), ([0.0, -0.03, -0.25], [0.17, 0.125, 0.23], 30)]
    {
        for index in 0..count {
            let (around, along) =
                ((index as f32 * 0.618).fract() * 1.7, (index as f32 + 0.5) / count as f32 * 1.6 - 0.9);
            let outward = (Vec2::from_angle(1.5 - around) * (1.0 - along * along).sqrt()).extend(along);
            let root = Vec3::from(center) + outward * Vec3::from(radii) * 0.92;
            let tip = root + outward * 0.045 - Vec3::Z * 0.04;
            mesh.spike([3, 0, 0, 0], &[root.into(), tip.into()], [0.0035; 2], body, BLACK);
        }
    }
}

fn fly_wing(mesh: &mut Mesh, wing: Joint) {
    // `across` runs from the leading edge back.
    let point = |across: f32, along: f32| {
        let width = 0.03 + 0.27 * along.sqrt() * (1.0 - along.powi(4)).max(0.0).sqrt();
        let at = Vec2::new(0.1, 0.12) + Vec2::new(0.72, -0.69) * 0.7 * along
            - Vec2::new(0.69, 0.72) * (across - 0.35) * width;
        Vec3::new(at.x, 0.16 + 0.02 * (1.0 - across) * along, at.y)
    };
    let cells = [[3, 14], [1, 4], [1, 2]][mesh.lod];
    mesh.sheet(cells, |across, along| {
        let along = along * (2.0 - along);
        (point(across, along), wing, glass(0.4 + 0.45 * (1.0 - along).powi(2)))
    });
    let vein = Material::MATTE.pigment(Pigment::Amber, 0.8).dark(0.8);
    for (across, length, radius) in
        [(0.0, 0.95, 0.004), (0.2, 0.98, 0.0018), (0.42, 1.0, 0.0015), (0.66, 0.95, 0.0015), (0.88, 0.7, 0.0012)]
    {
        let knot = |index: u8| ring(point(across, f32::from(index) / 8.0 * length).into(), [radius; 2], wing, 0);
        mesh.tube([3, 0, 0, 0], &(0..=8).map(knot).collect::<Vec<_>>(), |_, _| vein);
    }
    for (from, to) in [([0.2, 0.5], [0.42, 0.5]), ([0.42, 0.72], [0.66, 0.66])] {
        let ends = [from, to].map(|[across, along]| ring(point(across, along).into(), [0.0015; 2], wing, 0));
        mesh.tube([3, 0, 0, 0], &ends, |_, _| vein);
    }
}

/// A thigh, a shin and a foot between four points.
fn leg(mesh: &mut Mesh, points: [[f32; 3]; 4], radius: f32, joint: Joint, material: Material) {
    if mesh.lod > 0 {
        let rings = [(0, 1.0), (1, 0.9), (3, 0.4)].map(|(at, share)| ring(points[at], [radius * share; 2], joint, 2));
        return mesh.tube([0, 3, 0, 0], &rings, |_, _| material);
    }
    for (ends, girth) in points.windows(2).zip([1.0, 0.65, 0.45]) {
        let section = |(along, swell): (f32, f32)| {
            ring(Vec3::from(ends[0]).lerp(ends[1].into(), along).into(), [radius * girth * swell; 2], joint, 0)
        };
        mesh.tube([5; 4], &[(-0.04, 0.0), (0.0, 0.7), (0.4, 1.1), (1.0, 0.7), (1.05, 0.0)].map(section), |_, _| {
            material
        });
    }
}

/// It stands on y = 0, and walks on three legs at a time.
pub(crate) fn ant(mesh: &mut Mesh) {
    let body = mesh.rig.root([0.0; 3], [STILL, swing(2.0, 0.0), STILL]);
    let feeler = mesh.rig.pair(body, [0.03, 0.26, 0.38], [swing(10.0, 1.0), swing(12.0, 0.0), STILL], 3);
    let red = Material::GLOSSY.accent(1.0);
    let trunk = [
        ring([0.0, 0.13, -0.5], [0.0, 0.0], body, 3),
        ring([0.0, 0.15, -0.45], [0.07, 0.065], body, 0),
        ring([0.0, 0.19, -0.32], [0.13, 0.115], body, 3),
        ring([0.0, 0.2, -0.19], [0.1, 0.095], body, 1),
        ring([0.0, 0.18, -0.13], [0.022, 0.025], body, 2),
        ring([0.0, 0.195, -0.09], [0.032, 0.05], body, 0),
        ring([0.0, 0.18, -0.05], [0.025, 0.03], body, 0),
        ring([0.0, 0.19, 0.02], [0.05, 0.055], body, 1),
        ring([0.0, 0.21, 0.14], [0.068, 0.07], body, 2),
        ring([0.0, 0.21, 0.22], [0.025, 0.028], body, 2),
        ring([0.0, 0.225, 0.26], [0.08, 0.06], body, 1),
        ring([0.0, 0.22, 0.33], [0.095, 0.07], body, 3),
        ring([0.0, 0.195, 0.41], [0.06, 0.045], body, 1),
        ring([0.0, 0.18, 0.44], [0.0, 0.0], body, 3),
    ];
    mesh.smooth([10, 6, 4, 3], 4, &trunk, |at, _| {
        if at.z < -0.14 { Material::GLOSSY } else { red.dark((at.z * 2.0 - 0.3).max(0.0)) }
    });
    mesh.both_sides(|mesh| {
        mesh.ball([6, 0, 0, 0], [0.078, 0.245, 0.35], [0.02, 0.022, 0.026], body, Material::GLOSSY.dark(1.0));
        mesh.spike(
            [5, 0, 0, 0],
            &[[0.04, 0.18, 0.41], [0.045, 0.17, 0.465], [0.005, 0.165, 0.5]],
            [0.018, 0.012],
            body,
            red,
        );
        leg(
            mesh,
            [[0.03, 0.26, 0.38], [0.13, 0.36, 0.42], [0.19, 0.3, 0.55], [0.2, 0.24, 0.61]],
            0.011,
            feeler,
            red.dark(0.5),
        );
    });
    for (z, reach, lag) in [(0.15, 0.24, 0.0), (0.08, -0.04, 4.0), (0.01, -0.34, 0.0)] {
        let lift = swing(12.0, lag + 2.0).map(|angle| angle.max(0.0));
        let hip = mesh.rig.pair(body, [0.04, 0.16, z], [STILL, swing(18.0, lag), lift], 4);
        let at = |x, y, along: f32| [x, y, z + reach * along];
        let points = [at(0.04, 0.16, 0.0), at(0.2, 0.25, 0.36), at(0.31, 0.04, 0.76), at(0.38, 0.004, 1.0)];
        mesh.both_sides(|mesh| leg(mesh, points, 0.017, hip, red.dark(0.45)));
    }
}
