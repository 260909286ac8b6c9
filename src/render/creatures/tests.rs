use glam::{Mat4, Quat, Vec3};

use super::*;
use crate::gpu::Region;
use crate::render::Target;
use crate::{Gpu, Readback};

/// What the shader makes of a rig: for each moment of a beat, where each joint carries the model.
fn posed(bones: &[Bone]) -> Vec<Vec<Mat4>> {
    let gpu = Gpu::new().unwrap();
    let kit = Kit::new(&gpu.device, Target::new(wgpu::TextureFormat::Rgba8Unorm, wgpu::TextureFormat::Depth32Float));
    let (poser, mut encoder) = (Poser::new(&kit, MODELS.map(|_| bones.to_vec())), gpu.encoder());
    poser.encode(&kit, &mut encoder);
    let region = Region::first(&poser.poses, (POSES * JOINTS * POSE_BYTES) as u64);
    let numbers = Readback::new(&gpu.device, &mut encoder, &[region], |parts| {
        parts[0].chunks(4).map(bytemuck::pod_read_unaligned).collect::<Vec<f32>>()
    });
    gpu.submit(encoder).unwrap();
    let matrix = |pose: &[f32]| Mat4::from_rotation_translation(Quat::from_slice(pose), Vec3::from_slice(&pose[4..]));
    gpu.take(numbers)
        .unwrap()
        .chunks(8 * JOINTS)
        .map(|joints| joints.chunks(8).take(bones.len()).map(matrix).collect())
        .collect()
}

#[test]
fn moving_a_parent_joint_moves_its_children() {
    let bone = |parent, x| Bone { pivot: Vec3::X * x, parent, keys: [Quat::IDENTITY; KEYS] };
    // A body with an arm and a hand on one side, and an arm on the other.
    let mut bones = [bone(0, 0.0), bone(0, 1.0), bone(1, 3.0), bone(0, -1.0)];
    let quarter = Quat::from_rotation_z(90f32.to_radians());
    (bones[1].keys[1], bones[1].keys[2], bones[2].keys[2]) = (quarter, quarter, quarter);
    let poses = posed(&bones);
    for (key, fingertip) in [[4.0, 0.0, 0.0], [1.0, 3.0, 0.0], [0.0, 2.0, 0.0]].into_iter().enumerate() {
        let joints = &poses[key * POSES / KEYS];
        assert!(joints[2].transform_point3(Vec3::X * 4.0).abs_diff_eq(fingertip.into(), 1e-5), "in key {key}");
        assert!(joints[0].abs_diff_eq(Mat4::IDENTITY, 1e-6) && joints[3].abs_diff_eq(Mat4::IDENTITY, 1e-6));
    }
}

#[test]
fn the_dragon_is_posed_as_its_chains_of_joints_say() {
    let bones = models::build(crate::scenario::Model::Dragon, 0).rig.bones;
    let poses = posed(&bones);
    for key in 0..KEYS {
        let mut expected: Vec<Mat4> = Vec::new();
        for bone in &bones {
            let parent = expected.get(bone.parent as usize).copied().unwrap_or(Mat4::IDENTITY);
            expected.push(
                parent
                    * Mat4::from_rotation_translation(bone.keys[key], bone.pivot)
                    * Mat4::from_translation(-bone.pivot),
            );
        }
        assert!(
            poses[key * POSES / KEYS].iter().zip(expected).all(|(found, expected)| found.abs_diff_eq(expected, 1e-4))
        );
    }
}
