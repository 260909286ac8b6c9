//! Computes the transform of every joint in every pose. This runs once, before the first picture.

use glam::Vec4;
use wgpu::BufferUsages;

use crate::Result;
use crate::gpu::{WgslStruct, filled};
use crate::render::context::Context;
use crate::render::models::{Bone, MAX_JOINTS, MODELS};
use crate::render::shader_data::{BoneData, POSES, Pose, array_bytes};
use crate::render::{passes, shaders};

pub(super) struct PosePass {
    pipeline: wgpu::ComputePipeline,
    bindings: wgpu::BindGroup,
    /// A [`Pose`] for each model, pose and joint.
    pub poses: wgpu::Buffer,
}

impl PosePass {
    /// `rigs` has the bones of each model.
    pub fn new(context: &Context, rigs: [Vec<Bone>; MODELS.len()]) -> Result<Self> {
        let padded = rigs.map(|bones| bones.into_iter().chain(std::iter::repeat(Bone::default())).take(MAX_JOINTS));
        let bytes = |Bone { pivot, parent, keys }| BoneData { pivot, parent, keys: keys.map(Vec4::from) }.bytes();
        let bones: Vec<u8> = padded.into_iter().flatten().flat_map(bytes).collect();
        let bones = filled(&context.device, "bones", &bones, BufferUsages::STORAGE);
        let size = array_bytes::<Pose>(MODELS.len() * POSES * MAX_JOINTS);
        let poses = context.buffer("poses", size, BufferUsages::STORAGE | BufferUsages::COPY_SRC);
        let program = shaders::POSE.link(&context.device)?;
        Ok(Self {
            pipeline: program.compute_pipeline("pose_joints"),
            bindings: context.bind(&program, &[("bones", (&bones).into()), ("poses", (&poses).into())])?,
            poses,
        })
    }

    pub fn encode(&self, encoder: &mut wgpu::CommandEncoder) {
        let mut pass = passes::begin_compute(encoder, "pose");
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.bindings, &[]);
        pass.dispatch_workgroups(1, POSES as u32, MODELS.len() as u32);
    }
}

#[cfg(test)]
mod tests {
    use glam::{Mat4, Quat, Vec3};

    use super::*;
    use crate::gpu::Region;
    use crate::render::models::{self, KEYS};
    use crate::render::settings::Target;
    use crate::{Gpu, Readback};

    /// Runs the shader on a rig, and returns the transform of each joint in each pose.
    fn posed(bones: &[Bone]) -> Vec<Vec<Mat4>> {
        let gpu = Gpu::new().unwrap();
        let context =
            Context::new(&gpu.device, Target::new(wgpu::TextureFormat::Rgba8Unorm, wgpu::TextureFormat::Depth32Float));
        let (pose_pass, mut encoder) =
            (PosePass::new(&context, MODELS.map(|_| bones.to_vec())).unwrap(), gpu.encoder());
        pose_pass.encode(&mut encoder);
        let region = Region::first(&pose_pass.poses, array_bytes::<Pose>(POSES * MAX_JOINTS));
        let numbers = Readback::new(&gpu.device, &mut encoder, &[region], |parts| {
            parts[0].chunks(4).map(bytemuck::pod_read_unaligned).collect::<Vec<f32>>()
        });
        gpu.submit(encoder).unwrap();
        let matrix =
            |pose: &[f32]| Mat4::from_rotation_translation(Quat::from_slice(pose), Vec3::from_slice(&pose[4..]));
        gpu.take(numbers)
            .unwrap()
            .chunks(8 * MAX_JOINTS)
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
    fn the_poses_of_the_dragon_match_a_product_of_matrices() {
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
                poses[key * POSES / KEYS]
                    .iter()
                    .zip(expected)
                    .all(|(found, expected)| found.abs_diff_eq(expected, 1e-4))
            );
        }
    }
}
