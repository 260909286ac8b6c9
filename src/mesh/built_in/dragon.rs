//! The dragon.

use std::f32::consts::PI;

use glam::Vec3;

use super::rig::{Joint, STILL, swing};
use super::shapes::{Material, Mesh, Ring, ring};

const BONE: Material = Material { tint: [0, 235, 0, 0], finish: [110, 0, 0, 0] };

const SHOULDER: [f32; 3] = [0.035, 0.03, 0.09];
const ELBOW: [f32; 3] = [0.15, 0.035, 0.06];
const WRIST: [f32; 3] = [0.27, 0.04, 0.17];
const HIP: [f32; 3] = [0.02, 0.012, -0.15];
/// From the leading edge back. The last lies along the hinge between arm and hand.
const FINGERTIPS: [[f32; 3]; 4] = [[0.72, 0.02, 0.05], [0.61, 0.01, -0.10], [0.45, 0.01, -0.165], [0.27, 0.02, -0.15]];

pub(crate) fn dragon(mesh: &mut Mesh) {
    // Its scales hide its facets, so it needs no rounder mesh.
    mesh.is_close_up = false;
    let rig = &mut mesh.rig;
    let body = rig.root([0.0, 0.0, -0.05], [swing(3.5, 0.0), STILL, STILL]);
    let neck = rig.joint(body, [0.0, 0.01, 0.14], [swing(-7.0, 0.5), STILL, STILL]);
    let head = rig.joint(neck, [0.0, 0.08, 0.29], [swing(5.0, 1.0), STILL, STILL]);
    let mut tail = [body; 4];
    for (i, z) in [-0.12, -0.26, -0.40].into_iter().enumerate() {
        let lag = 1.3 * i as f32;
        tail[i + 1] = rig.joint(tail[i], [0.0, 0.0, z], [swing(8.0, 1.0 + lag), swing(7.0, 3.0 + lag), STILL]);
    }
    // The wing starts level, rises with the hand trailing, and then strokes down fast.
    let arm_lift = [14.0, 40.0, 56.0, 34.0, -4.0, -32.0, -36.0, -10.0];
    let hand_lift = [-14.0, -34.0, -4.0, 14.0, 12.0, -8.0, -38.0, -44.0];
    let hand_sweep = [0.0, 9.0, 2.0, -3.0, -4.0, -2.0, 7.0, 14.0];
    let arm = rig.pair(body, SHOULDER, [STILL, STILL, arm_lift], 0);
    let hand = rig.pair(arm, WRIST, [STILL, hand_sweep, hand_lift], 0);
    let thigh = rig.pair(body, [0.03, -0.015, -0.06], [STILL; 3], 0);
    // It perches upright, with its tail off the ground and its wings furled along its flanks.
    for (joint, pitch) in
        [(body, -30.0), (neck, 2.0), (head, 36.0), (thigh, -42.0), (tail[1], 8.0), (tail[2], 20.0), (tail[3], 22.0)]
    {
        rig.rest(joint, [pitch, 0.0, 0.0]);
    }
    rig.fold(arm, [-62.0, 62.0, 12.0], [0.62, 1.0, 0.5], [0.012, 0.0, 0.0]);
    rig.fold(hand, [0.0, 8.0, -28.0], [1.0, 1.0, 0.9], [0.0; 3]);

    let spine = [
        ring([0.0, 0.0, -0.60], [0.0, 0.0], tail[3], 2),
        ring([0.0, 0.0, -0.50], [0.006, 0.007], tail[3], 0),
        ring([0.0, -0.004, -0.40], [0.009, 0.011], tail[2], 1),
        ring([0.0, -0.007, -0.33], [0.012, 0.015], tail[2], 0),
        ring([0.0, -0.008, -0.26], [0.016, 0.019], tail[1], 2),
        ring([0.0, -0.006, -0.19], [0.022, 0.026], tail[1], 0),
        ring([0.0, -0.003, -0.12], [0.032, 0.034], body, 1),
        ring([0.0, -0.002, -0.05], [0.037, 0.040], body, 0),
        ring([0.0, -0.008, 0.01], [0.049, 0.055], body, 0),
        ring([0.0, -0.010, 0.07], [0.054, 0.062], body, 2),
        ring([0.0, -0.002, 0.125], [0.043, 0.050], body, 0),
        ring([0.0, 0.014, 0.17], [0.029, 0.034], neck, 1),
        ring([0.0, 0.040, 0.21], [0.022, 0.026], neck, 0),
        ring([0.0, 0.066, 0.25], [0.019, 0.022], neck, 1),
        ring([0.0, 0.080, 0.29], [0.020, 0.023], head, 0),
        ring([0.0, 0.085, 0.32], [0.031, 0.029], head, 1),
        ring([0.0, 0.085, 0.35], [0.027, 0.022], head, 0),
        ring([0.0, 0.078, 0.38], [0.017, 0.013], head, 0),
        ring([0.0, 0.075, 0.415], [0.015, 0.013], head, 1),
        ring([0.0, 0.070, 0.432], [0.009, 0.010], head, 0),
        ring([0.0, 0.058, 0.445], [0.0, 0.0], head, 2),
    ];
    let belly = |normal: Vec3| ((-normal.y - 0.45) * 2.2).clamp(0.0, 0.5);
    mesh.tube([12, 5, 3, 0], &spine, |_, normal| Material::SCALY.ivory(belly(normal)).dark(normal.y.max(0.0) * 0.3));
    if mesh.lod == 3 {
        // Two crossed kites, with the area that the body has from the side and from above.
        for [first, second] in [[[0.0, 0.07, 0.12], [0.0, -0.09, 0.0]], [[0.06, 0.0, 0.04], [-0.06, 0.0, 0.04]]] {
            let corners = [[0.0, 0.08, 0.45], first, [0.0, 0.0, -0.62], second];
            let material = |[_, y, z]: [f32; 3]| Material::MATTE.ivory((-y * 2.5).max(0.03)).accent((-z).max(0.0));
            mesh.fan(&corners.map(|corner| (corner, body, material(corner))));
        }
    }
    if mesh.lod == 0 {
        crest(mesh, &spine);
        let jaw = [[0.0, 0.068, 0.315], [0.0, 0.057, 0.36], [0.0, 0.046, 0.40], [0.0, 0.043, 0.425]];
        mesh.spike([8; 4], &jaw, [0.023, 0.014], head, Material::SCALY.ivory(0.3));
    }
    mesh.both_sides(|mesh| {
        face(mesh, head);
        leg(mesh, thigh);
        wing(mesh, [body, arm, hand]);
        let fin = [[0.0, -0.45], [0.075, -0.575], [0.028, -0.565], [0.0, -0.67]];
        let fin = fin.map(|[x, z]| ([x, x * 0.35, z], tail[3], Material::MEMBRANE.ivory(x * 2.0)));
        match mesh.lod {
            0 | 1 => mesh.fan(&fin),
            2 => mesh.fan(&[fin[0], fin[1], fin[3]]),
            _ => {}
        }
    });
}

/// Plates down the neck, back and tail.
fn crest(mesh: &mut Mesh, spine: &[Ring]) {
    for pair in spine[1..16].windows(2) {
        let top = |ring: &Ring| ring.center + Vec3::Y * ring.radii.y * 0.85;
        let tip = top(&pair[0]) + Vec3::new(0.0, 0.018 + 0.35 * pair[1].radii.y, -0.004);
        mesh.fan(&[
            (top(&pair[1]).into(), pair[1].joint, Material::MEMBRANE.dark(0.4)),
            (tip.into(), pair[0].joint, Material::MEMBRANE.ivory(0.2)),
            (top(&pair[0]).lerp(top(&pair[1]), 0.15).into(), pair[0].joint, Material::MEMBRANE.dark(0.4)),
        ]);
    }
}

fn face(mesh: &mut Mesh, head: Joint) {
    let horn = [[0.015, 0.10, 0.328], [0.027, 0.122, 0.295], [0.036, 0.134, 0.258], [0.037, 0.158, 0.222]];
    mesh.spike([6, 3, 0, 0], &horn, [0.0105; 2], head, BONE);
    let fine = [5, 0, 0, 0];
    mesh.spike(fine, &[[0.024, 0.08, 0.317], [0.043, 0.083, 0.292], [0.054, 0.094, 0.268]], [0.007; 2], head, BONE);
    mesh.spike(fine, &[[0.003, 0.084, 0.418], [0.001, 0.104, 0.412]], [0.005; 2], head, BONE);
    for z in [0.385, 0.40, 0.417] {
        mesh.spike([3, 0, 0, 0], &[[0.011, 0.069, z], [0.011, 0.054, z]], [0.003; 2], head, BONE);
    }
    let brow = [[0.016, 0.096, 0.368], [0.023, 0.105, 0.345], [0.036, 0.113, 0.317]];
    mesh.spike(fine, &brow, [0.008, 0.005], head, Material::GLOSSY.dark(0.5));
    let eye = Material::GLOSSY.accent(1.0).ivory(0.45).glow(1.0);
    mesh.ball([6, 0, 0, 0], [0.0225, 0.093, 0.352], [0.006, 0.0055, 0.011], head, eye);
}

fn leg(mesh: &mut Mesh, thigh: Joint) {
    let leg = [
        ring([0.02, -0.005, -0.05], [0.012, 0.016], thigh, 1),
        ring([0.036, -0.028, -0.08], [0.018, 0.026], thigh, 1),
        ring([0.046, -0.058, -0.11], [0.011, 0.014], thigh, 0),
        ring([0.043, -0.056, -0.17], [0.006, 0.007], thigh, 0),
        ring([0.043, -0.070, -0.21], [0.007, 0.007], thigh, 1),
    ];
    mesh.tube([6, 3, 0, 0], &leg, |_, _| Material::SCALY);
    for spread in [-0.012, 0.0, 0.012] {
        let claw = [[0.043, -0.069, -0.205], [0.043 + spread, -0.076, -0.232], [0.043 + spread, -0.092, -0.243]];
        mesh.spike([3, 0, 0, 0], &claw, [0.005; 2], thigh, BONE);
    }
}

/// A point on a finger, which bows forward and up between the wrist and its tip.
fn finger(index: usize, along: f32) -> Vec3 {
    let bow = Vec3::new([0.02, 0.03, 0.025, 0.0][index], 0.016, [0.055, 0.035, 0.012, 0.0][index]);
    Vec3::from(WRIST).lerp(FINGERTIPS[index].into(), along) + bow * (along * PI).sin()
}

fn wing(mesh: &mut Mesh, [body, arm, hand]: [Joint; 3]) {
    // Dark by the bones and pale at the thin trailing edge.
    let skin = |between: f32, along: f32| {
        Material::MEMBRANE.dark(0.5 * (1.0 - along) * (1.0 - 0.5 * between)).ivory(0.2 * along.powi(3) * between)
    };
    if mesh.lod >= 2 {
        // Coarse wings have no bones, so their leading edge takes the bones' color.
        let (front, back) = (Material::MEMBRANE.accent(0.35).dark(0.4), Material::MEMBRANE.dark(0.1).ivory(0.04));
        let (wrist, tip) = (([0.29, 0.05, 0.2], arm, front), ([0.75, 0.02, 0.05], hand, back.accent(0.7)));
        let (notch, hip) = (([0.42, 0.02, -0.14], hand, back), ([0.0, 0.01, -0.09], body, back));
        match mesh.lod {
            2 => mesh.fan(&[wrist, tip, notch, hip, ([0.0, 0.03, 0.06], body, front)]),
            _ => mesh.fan(&[wrist, tip, notch, ([-0.04, 0.02, -0.03], body, back)]),
        }
        return;
    }
    let cells = [[6, 5], [2, 2]][mesh.lod];
    for gap in 0..3 {
        mesh.sheet(cells, |across, along| {
            let between = (across * PI).sin().max(0.0);
            let reach = along * (1.0 - 0.2 * between);
            let point = finger(gap, reach).lerp(finger(gap + 1, reach), across) + Vec3::Y * 0.012 * between * along;
            (point, if gap == 2 && across > 0.99 { arm } else { hand }, skin(between, along))
        });
    }
    mesh.sheet(cells, |across, along| {
        let between = (across * PI).sin().max(0.0);
        let reach = along * (1.0 - 0.24 * between);
        let flank = Vec3::from(SHOULDER).lerp(HIP.into(), reach);
        let point = finger(3, reach).lerp(flank, across) - Vec3::Z * 0.035 * between * (1.0 - along);
        (point, if across > 0.99 { body } else { arm }, skin(between, along))
    });
    let limb = [
        ring([0.02, 0.02, 0.09], [0.028, 0.022], body, 1),
        ring([0.075, 0.033, 0.08], [0.021, 0.016], arm, 0),
        ring(ELBOW, [0.013, 0.012], arm, 1),
        ring([0.20, 0.038, 0.105], [0.012, 0.011], arm, 0),
        ring(WRIST, [0.011, 0.011], arm, 1),
    ];
    mesh.tube([6, 3, 0, 0], &limb, |_, _| Material::SCALY);
    mesh.ball([6, 0, 0, 0], WRIST, [0.016, 0.014, 0.016], arm, Material::GLOSSY);
    mesh.spike([4, 0, 0, 0], &[WRIST, [0.272, 0.045, 0.205], [0.255, 0.04, 0.235]], [0.008; 2], arm, BONE);
    for index in 0..4 {
        let joint = if index == 3 { arm } else { hand };
        let knuckle = |i: usize| {
            let radius = [0.011, 0.0065, 0.006, 0.006][index] * (1.0 - i as f32 / 6.0).sqrt();
            ring(finger(index, i as f32 / 6.0 * 1.04).into(), [radius; 2], joint, usize::from(i.is_multiple_of(3)))
        };
        mesh.tube([4, 2, 0, 0], &[0, 1, 2, 3, 4, 5, 6].map(knuckle), |_, _| Material::GLOSSY);
    }
}
