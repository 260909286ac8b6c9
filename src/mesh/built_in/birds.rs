//! The swallow, the starling and the falcon, which share a body.

use super::rig::{Joint, STILL, swing};
use super::shapes::{Material, Mesh, Pigment, ring};

/// What tells one kind of bird from another. Outlines are x and z on the left side.
struct Plumage {
    /// The outer wing, from its leading edge around to its trailing one. The second point is its tip.
    primaries: &'static [[f32; 2]],
    /// The outer corner of the tail, and how far back its middle ends.
    tail: ([f32; 2], f32),
    /// How much ivory its belly has.
    belly: f32,
    /// The tip of its beak, as y and z.
    beak: [f32; 2],
    /// How much light comes through its wings.
    translucency: u8,
}

/// Sickle wings and a forked tail.
pub(crate) fn swallow(mesh: &mut Mesh) {
    let primaries =
        &[[0.48, 0.18], [0.74, -0.12], [0.57, -0.02], [0.58, -0.09], [0.46, 0.0], [0.45, -0.06], [0.36, 0.02]];
    bird(mesh, &Plumage { primaries, tail: ([0.16, -0.52], -0.29), belly: 0.8, beak: [0.012, 0.5], translucency: 110 });
}

/// Triangular wings, a short tail and a long beak.
pub(crate) fn starling(mesh: &mut Mesh) {
    let primaries =
        &[[0.55, 0.2], [0.84, 0.02], [0.7, 0.0], [0.68, -0.04], [0.56, -0.03], [0.52, -0.06], [0.39, -0.03]];
    bird(
        mesh,
        &Plumage { primaries, tail: ([0.11, -0.43], -0.44), belly: 0.02, beak: [0.012, 0.56], translucency: 20 },
    );
}

/// Long, pointed wings, a long tail and a hooked beak.
pub(crate) fn falcon(mesh: &mut Mesh) {
    let primaries =
        &[[0.62, 0.22], [1.08, -0.1], [0.88, -0.07], [0.84, -0.1], [0.67, -0.06], [0.62, -0.08], [0.44, -0.03]];
    bird(mesh, &Plumage { primaries, tail: ([0.09, -0.5], -0.54), belly: 0.6, beak: [-0.015, 0.47], translucency: 40 });
}

fn bird(mesh: &mut Mesh, plumage: &Plumage) {
    let rig = &mut mesh.rig;
    let body = rig.root([0.0; 3], [swing(3.0, 0.0), STILL, STILL]);
    let head = rig.joint(body, [0.0, 0.01, 0.27], [STILL; 3]);
    let tail = rig.joint(body, [0.0, 0.0, -0.12], [swing(8.0, 2.0), STILL, STILL]);
    let arm_lift = [8.0, 32.0, 46.0, 24.0, -6.0, -26.0, -28.0, -8.0];
    let arm = rig.pair(body, [0.05, 0.03, 0.15], [STILL, STILL, arm_lift], 0);
    let hand = rig.pair(arm, [0.27, 0.03, 0.24], [STILL, swing(12.0, 6.0), swing(18.0, 1.5)], 0);
    // The legs are modeled standing, and are tucked up in flight.
    let leg = rig.pair(body, [0.035, -0.045, 0.06], [[100.0; 8], STILL, STILL], 0);
    // It stands with its breast up, its feathers fluffed and its head drawn back onto its shoulders.
    rig.fold(body, [-34.0, 0.0, 0.0], [1.15, 1.2, 0.82], [0.0; 3]);
    rig.fold(head, [30.0, 0.0, 0.0], [1.0, 0.95, 1.05], [0.0, 0.025, -0.02]);
    rig.rest(leg, [38.0, 0.0, 0.0]);
    rig.fold(tail, [12.0, 0.0, 0.0], [0.7, 1.0, 1.0], [0.0; 3]);
    let span = 0.52 / plumage.primaries[1][0];
    rig.fold(arm, [-62.0, 93.0, 0.0], [span, 1.0, 0.52], [0.068, 0.005, 0.06]);
    rig.fold(hand, [0.0, -14.0, 9.0], [1.0; 3], [0.0; 3]);

    let spine = [
        ring([0.0, 0.0, -0.26], [0.0, 0.0], tail, 3),
        ring([0.0, 0.0, -0.12], [0.045, 0.035], body, 1),
        ring([0.0, -0.01, 0.02], [0.085, 0.075], body, 0),
        ring([0.0, -0.01, 0.15], [0.098, 0.09], body, 3),
        ring([0.0, 0.01, 0.27], [0.07, 0.068], body, 0),
        ring([0.0, 0.025, 0.34], [0.068, 0.064], head, 1),
        ring([0.0, 0.025, 0.40], [0.045, 0.042], head, 0),
        ring([0.0, 0.02, 0.43], [0.0, 0.0], head, 3),
    ];
    mesh.smooth([10, 6, 4, 3], 3, &spine, |at, normal| {
        let below = (-normal.y * 2.0).clamp(0.0, 1.0);
        if at.z > 0.3 { Material::GLOSSY.accent(below) } else { Material::GLOSSY.ivory(below * plumage.belly) }
    });
    let horn = Material::MATTE.pigment(Pigment::Amber, 0.7).dark(0.3);
    mesh.spike(
        [5, 3, 0, 0],
        &[[0.0, 0.022, 0.41], [0.0, plumage.beak[0], plumage.beak[1]]],
        [0.022, 0.016],
        head,
        horn,
    );
    mesh.both_sides(|mesh| {
        mesh.ball([6, 0, 0, 0], [0.05, 0.048, 0.37], [0.013; 3], head, Material::GLOSSY.dark(1.0));
        feathers(mesh, plumage, [body, arm, hand, tail]);
        let shank = [([0.035, -0.045, 0.06], 0.018), ([0.035, -0.11, 0.04], 0.007), ([0.035, -0.2, 0.06], 0.006)];
        mesh.tube([4, 2, 0, 0], &shank.map(|(at, radius)| ring(at, [radius; 2], leg, 1)), |_, _| horn);
        for [x, z] in [[0.015, 0.1], [0.055, 0.1], [0.035, 0.025]] {
            mesh.spike([3, 0, 0, 0], &[[0.035, -0.197, 0.06], [x, -0.202, z]], [0.006; 2], leg, horn);
        }
    });
}

fn feathers(mesh: &mut Mesh, plumage: &Plumage, [body, arm, hand, tail]: [Joint; 4]) {
    let feather = |accent: f32| Material { finish: [0, plumage.translucency, 0, 0], ..Material::MATTE }.accent(accent);
    let (wrist, bend) = (([0.27, 0.03, 0.27], arm, feather(0.0)), ([0.27, 0.03, 0.03], arm, feather(0.15)));
    mesh.fan(&[wrist, bend, ([0.03, 0.03, -0.02], body, feather(0.1)), ([0.03, 0.03, 0.22], body, feather(0.0))]);
    let outline = if mesh.lod < 2 { plumage.primaries } else { &plumage.primaries[1..2] };
    let primaries = outline.iter().map(|&[x, z]| ([x, 0.03, z], hand, feather((0.4 - z * 6.0).clamp(0.0, 1.0))));
    mesh.fan(&[wrist].into_iter().chain(primaries).chain([bend]).collect::<Vec<_>>());
    let ([x, z], middle) = plumage.tail;
    let fan = [([0.0, 0.0, -0.04], 0.0), ([0.06, 0.0, -0.16], 0.0), ([x, 0.0, z], 1.0), ([0.0, 0.0, middle], 0.0)];
    mesh.fan(&fan.map(|(corner, accent)| (corner, tail, feather(accent))));
}
