//! A model's joints and their key poses.

use bytemuck::{Pod, Zeroable};
use glam::{EulerRot, Quat, Vec3};

/// Key poses in a wingbeat or a stride. Key 0 is also the pose for gliding.
pub(crate) const KEYS: usize = 8;
/// Joints in a model, at most.
pub(crate) const JOINTS: usize = 16;

/// One of a rig's joints.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Joint(pub u8);

/// A joint as `pose.wgsl` reads it.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Bone {
    pub pivot: Vec3,
    /// The root is joint 0, and its own parent.
    pub parent: u32,
    /// Its turn relative to its parent, in each key pose.
    pub keys: [Quat; KEYS],
}

/// Degrees for each key pose.
pub(crate) type Track = [f32; KEYS];

pub(crate) const STILL: Track = [0.0; KEYS];

/// A swing of `degrees` each way that runs `lag` keys late.
pub(crate) fn swing(degrees: f32, lag: f32) -> Track {
    std::array::from_fn(|key| degrees * ((key as f32 - lag) / KEYS as f32 * std::f32::consts::TAU).sin())
}

#[derive(Default)]
pub(crate) struct Rig {
    pub bones: Vec<Bone>,
    lefts: Vec<Joint>,
}

impl Rig {
    /// The joint that all others hang from. Each model starts with it.
    pub fn root(&mut self, pivot: [f32; 3], turns: [Track; 3]) -> Joint {
        self.joint(Joint(0), pivot, turns)
    }

    /// `turns` are about x, y and z: they lower the nose, swing it left and raise the left side.
    pub fn joint(&mut self, parent: Joint, pivot: [f32; 3], turns: [Track; 3]) -> Joint {
        let keys = std::array::from_fn(|key| {
            let [x, y, z] = turns.map(|track| track[key].to_radians());
            Quat::from_euler(EulerRot::ZYX, z, y, x)
        });
        self.bones.push(Bone { pivot: pivot.into(), parent: parent.0.into(), keys });
        Joint(self.bones.len() as u8 - 1)
    }

    /// A joint on the left and its mirror image, which runs `lag` keys late. Returns the left one.
    pub fn pair(&mut self, parent: Joint, pivot: [f32; 3], turns: [Track; 3], lag: usize) -> Joint {
        let left = self.joint(parent, pivot, turns);
        let mut mirrored = [turns[0], turns[1].map(|angle| -angle), turns[2].map(|angle| -angle)];
        mirrored.iter_mut().for_each(|track| track.rotate_right(lag));
        self.joint(self.twin(parent), [-pivot[0], pivot[1], pivot[2]], mirrored);
        self.lefts.push(left);
        left
    }

    /// The same joint on the right side.
    pub fn twin(&self, joint: Joint) -> Joint {
        Joint(joint.0 + u8::from(self.lefts.contains(&joint)))
    }
}
