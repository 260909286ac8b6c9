//! The orb.

use glam::{Vec2, Vec3};

use super::rig::{STILL, swing};
use super::shapes::{Material, Mesh};

/// A glowing ball inside a ring that wobbles.
pub(crate) fn orb(mesh: &mut Mesh) {
    let core = mesh.rig.root([0.0; 3], [STILL; 3]);
    let halo = mesh.rig.joint(core, [0.0; 3], [swing(14.0, 0.0), STILL, swing(14.0, 2.0)]);
    mesh.ball([24, 12, 8, 5], [0.0; 3], [0.33; 3], core, Material::GLOSSY.glow(0.85));
    mesh.sheet([[40, 20, 12, 6][mesh.lod], 1], |around, outward| {
        let at = Vec2::from_angle(around * std::f32::consts::TAU) * (0.46 + 0.07 * outward);
        (Vec3::new(at.x, 0.0, at.y), halo, Material::MATTE.accent(1.0).glow(1.0))
    });
}
