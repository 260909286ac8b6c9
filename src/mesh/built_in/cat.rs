//! The cat: a tabby with a white bib and socks, which stands on y = 0.

use glam::Vec3;

use super::rig::{Joint, STILL, swing};
use super::shapes::{Material, Mesh, Pigment, ring};

pub(crate) fn cat(mesh: &mut Mesh) {
    let body = mesh.rig.root([0.0, 0.27, 0.0], [swing(2.0, 0.0), STILL, STILL]);
    let head = mesh.rig.joint(body, [0.0, 0.3, 0.24], [swing(-4.0, 0.5), STILL, STILL]);
    let tail = mesh.rig.joint(body, [0.0, 0.31, -0.21], [STILL, swing(12.0, 0.0), STILL]);
    let tip = mesh.rig.joint(tail, [0.0, 0.37, -0.4], [STILL, swing(24.0, 1.5), STILL]);
    // Coarse meshes have too few rings for stripes, and get their mean.
    let is_fine = mesh.lod == 0;
    let stripes = move |wave: f32| if is_fine { (wave.sin() * 2.2 - 0.3).clamp(0.0, 1.0) } else { 0.35 };

    let torso = [
        ring([0.0, 0.29, -0.228], [0.0, 0.0], body, 3),
        ring([0.0, 0.287, -0.212], [0.04, 0.045], body, 1),
        ring([0.0, 0.277, -0.16], [0.067, 0.074], body, 3),
        ring([0.0, 0.276, -0.08], [0.063, 0.069], body, 1),
        ring([0.0, 0.264, 0.0], [0.068, 0.077], body, 0),
        ring([0.0, 0.255, 0.08], [0.073, 0.087], body, 1),
        ring([0.0, 0.26, 0.16], [0.071, 0.09], body, 3),
        ring([0.0, 0.285, 0.225], [0.062, 0.074], body, 1),
        ring([0.0, 0.325, 0.27], [0.054, 0.058], head, 1),
        ring([0.0, 0.365, 0.305], [0.046, 0.046], head, 3),
    ];
    mesh.smooth([14, 7, 5, 3], 9, &torso, |at, normal| {
        let bib = ((normal.z * 0.8 * f32::from(at.z > 0.1) - normal.y - 0.55) * 4.0).clamp(0.0, 1.0);
        let bars = stripes(at.z * 105.0 + (at.y * 55.0 + at.z * 20.0).sin() * 1.1) * (normal.y + 0.75).clamp(0.0, 1.0);
        let spine = ((normal.y - 0.9) * 10.0).clamp(0.0, 1.0);
        Material::MATTE.accent(bib).dark(0.62 * bars.max(spine) * (1.0 - bib))
    });
    let curl = [
        ring([0.0, 0.305, -0.19], [0.027; 2], body, 3),
        ring([0.0, 0.31, -0.26], [0.02; 2], tail, 1),
        ring([0.0, 0.325, -0.34], [0.019; 2], tail, 0),
        ring([0.0, 0.37, -0.41], [0.02; 2], tail, 2),
        ring([0.015, 0.44, -0.455], [0.021; 2], tip, 1),
        ring([0.045, 0.495, -0.5], [0.021; 2], tip, 2),
        ring([0.07, 0.51, -0.54], [0.016; 2], tip, 0),
        ring([0.078, 0.511, -0.553], [0.0; 2], tip, 3),
    ];
    mesh.smooth([7, 5, 3, 3], 9, &curl, |at, _| {
        let white = ((at.y - 0.48) * 60.0).clamp(0.0, 1.0);
        Material::MATTE.accent(white).dark(0.62 * stripes((at.y - at.z) * 85.0) * (1.0 - white))
    });
    let skull = [
        ring([0.0, 0.378, 0.25], [0.0, 0.0], head, 3),
        ring([0.0, 0.378, 0.265], [0.05, 0.045], head, 1),
        ring([0.0, 0.376, 0.3], [0.079, 0.066], head, 3),
        ring([0.0, 0.372, 0.34], [0.08, 0.066], head, 1),
        ring([0.0, 0.366, 0.375], [0.06, 0.052], head, 2),
        ring([0.0, 0.356, 0.399], [0.032, 0.031], head, 0),
        ring([0.0, 0.354, 0.416], [0.017, 0.018], head, 1),
        ring([0.0, 0.353, 0.422], [0.0, 0.0], head, 3),
    ];
    mesh.smooth([18, 8, 5, 4], 4, &skull, |at, normal| {
        let chin = ((0.35 + (0.012 - at.x.abs()).max(0.0) * 2.5 - at.y) * 70.0).clamp(0.0, 1.0);
        let brow = stripes(at.x.abs() * 210.0 + 1.6) * ((normal.y - 0.6) * 5.0).clamp(0.0, 1.0);
        let cheek = stripes(at.y * 210.0 + at.z * 40.0) * ((normal.x.abs() - 0.7) * 5.0).clamp(0.0, 1.0);
        Material::MATTE.accent(chin * ((at.z - 0.3) * 25.0).clamp(0.0, 1.0)).dark(0.55 * brow.max(cheek) * (1.0 - chin))
    });
    mesh.ball(
        [6, 0, 0, 0],
        [0.0, 0.359, 0.42],
        [0.0095, 0.0065, 0.006],
        head,
        Material::GLOSSY.pigment(Pigment::Pink, 1.0),
    );
    mesh.ball([6, 0, 0, 0], [0.0, 0.329, 0.395], [0.016, 0.011, 0.017], head, Material::MATTE.accent(1.0));
    mesh.both_sides(|mesh| face(mesh, head));
    legs(mesh, body, |at, normal| {
        let sock = ((0.075 - at.y) * 40.0).clamp(0.0, 1.0);
        Material::MATTE
            .accent(sock)
            .dark(0.5 * stripes(at.y * 125.0 + at.z * 45.0) * (normal.x + 0.5).clamp(0.0, 1.0) * (1.0 - sock))
    });
}

fn face(mesh: &mut Mesh, head: Joint) {
    let ear = [
        ring([0.043, 0.405, 0.312], [0.036, 0.022], head, 2),
        ring([0.056, 0.447, 0.319], [0.027, 0.013], head, 0),
        ring([0.066, 0.478, 0.323], [0.013, 0.006], head, 0),
        ring([0.072, 0.495, 0.326], [0.0, 0.0], head, 2),
    ];
    mesh.smooth([8, 4, 3, 0], 3, &ear, |at, normal| {
        let inside = ((normal.z - 0.6) * 6.0).clamp(0.0, 1.0) * ((at.y - 0.425) * 80.0).clamp(0.0, 1.0);
        Material::MATTE.pigment(Pigment::Pink, inside * 0.9).dark(0.4 * (-normal.z).max(0.0))
    });
    let (black, iris) = (Material::GLOSSY.dark(1.0), Material::GLOSSY.pigment(Pigment::Green, 1.0).glow(0.12));
    mesh.ball([8, 0, 0, 0], [0.035, 0.386, 0.382], [0.0205, 0.0165, 0.016], head, Material::MATTE.dark(0.9));
    mesh.ball([8, 4, 0, 0], [0.036, 0.386, 0.386], [0.0165, 0.0145, 0.015], head, iris);
    mesh.ball([6, 0, 0, 0], [0.0385, 0.3865, 0.396], [0.0055, 0.0115, 0.006], head, black);
    mesh.ball([7, 0, 0, 0], [0.0125, 0.344, 0.406], [0.016, 0.0125, 0.015], head, Material::MATTE.accent(1.0));
    for fan in [-0.022, -0.002, 0.018] {
        let whisker = [[0.02, 0.345, 0.412], [0.07, 0.349 + fan * 0.5, 0.414], [0.125, 0.343 + fan, 0.4 + fan * 0.5]];
        mesh.spike([3, 0, 0, 0], &whisker, [0.0014; 2], head, Material::MATTE.accent(1.0));
    }
}

/// It trots, and key 0 has all four legs under the body.
fn legs(mesh: &mut Mesh, body: Joint, fur: impl Fn(Vec3, Vec3) -> Material + Copy) {
    // Each ring is y, z and two radii, from the top of the leg to the paw.
    let front = [
        [0.315, 0.165, 0.004, 0.01],
        [0.26, 0.17, 0.028, 0.047],
        [0.175, 0.157, 0.024, 0.031],
        [0.115, 0.161, 0.02, 0.022],
        [0.045, 0.166, 0.017, 0.018],
        [0.012, 0.172, 0.018, 0.02],
    ];
    let hind = [
        [0.335, -0.15, 0.004, 0.02],
        [0.265, -0.147, 0.034, 0.066],
        [0.185, -0.13, 0.029, 0.05],
        [0.13, -0.16, 0.02, 0.028],
        [0.085, -0.192, 0.016, 0.019],
        [0.012, -0.18, 0.017, 0.018],
    ];
    for (rings, lag) in [(front, 0.0), (hind, 4.0)] {
        let (pivot, fold) =
            (|at: usize| [0.05, rings[at][0], rings[at][1]], swing(46.0, lag + 2.0).map(|it| it.max(0.0)));
        let upper = mesh.rig.pair(body, pivot(1), [swing(30.0, lag), STILL, STILL], 4);
        let lower = mesh.rig.pair(upper, pivot(3), [fold, STILL, STILL], 4);
        let leg: [_; 6] = std::array::from_fn(|at| {
            let ([y, z, width, depth], x) = (rings[at], [0.035, 0.05, 0.052, 0.049, 0.046, 0.046][at]);
            ring([x, y, z], [width, depth], [body, upper, upper, upper, lower, lower][at], [1, 2, 1, 1, 0, 2][at])
        });
        mesh.both_sides(|mesh| {
            mesh.smooth([8, 4, 3, 0], 6, &leg, fur);
            let (z, white) = (rings[5][1], Material::MATTE.accent(1.0));
            mesh.ball([7, 4, 0, 0], [0.046, 0.014, z + 0.008], [0.021, 0.014, 0.027], lower, white);
            for x in [0.034, 0.046, 0.058] {
                mesh.ball([5, 0, 0, 0], [x, 0.009, z + 0.028], [0.0075, 0.009, 0.011], lower, white);
            }
        });
    }
}
