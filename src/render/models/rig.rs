//! A model's joints and their key poses.

use glam::{EulerRot, Quat, Vec3};

/// Key poses in a wingbeat or a stride. Key 0 is also the pose for gliding.
pub(crate) const KEYS: usize = 8;
/// Joints in a model, at most.
pub(crate) const MAX_JOINTS: usize = 16;

/// One of a rig's joints.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Joint(pub u8);

/// A joint's place in its rig, and its animation.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Bone {
    pub pivot: Vec3,
    /// The root is joint 0, and its own parent.
    pub parent: u32,
    /// Its rotation relative to its parent, in each key pose.
    pub keys: [Quat; KEYS],
}

/// Degrees for each key pose.
pub(crate) type Track = [f32; KEYS];

pub(crate) const STILL: Track = [0.0; KEYS];

/// A sine wave with an amplitude of `degrees`, delayed by `lag` keys.
pub(crate) fn swing(degrees: f32, lag: f32) -> Track {
    std::array::from_fn(|key| degrees * ((key as f32 - lag) / KEYS as f32 * std::f32::consts::TAU).sin())
}

#[derive(Default)]
pub(crate) struct Rig {
    pub bones: Vec<Bone>,
    left_joints: Vec<Joint>,
}

impl Rig {
    /// Adds the root joint, which must come first.
    pub fn root(&mut self, pivot: [f32; 3], angles: [Track; 3]) -> Joint {
        self.joint(Joint(0), pivot, angles)
    }

    /// `angles` are about x, y and z. Positive ones lower the nose, swing it left and raise the left side.
    pub fn joint(&mut self, parent: Joint, pivot: [f32; 3], angles: [Track; 3]) -> Joint {
        let keys = std::array::from_fn(|key| {
            let [x, y, z] = angles.map(|track| track[key].to_radians());
            Quat::from_euler(EulerRot::ZYX, z, y, x)
        });
        self.bones.push(Bone { pivot: pivot.into(), parent: parent.0.into(), keys });
        Joint(self.bones.len() as u8 - 1)
    }

    /// Adds a joint on the left and its mirror image, delayed by `lag` keys. Returns the left one.
    pub fn pair(&mut self, parent: Joint, pivot: [f32; 3], angles: [Track; 3], lag: usize) -> Joint {
        let left = self.joint(parent, pivot, angles);
        let mut flipped = [angles[0], angles[1].map(|angle| -angle), angles[2].map(|angle| -angle)];
        flipped.iter_mut().for_each(|track| track.rotate_right(lag));
        self.joint(self.mirrored(parent), [-pivot[0], pivot[1], pivot[2]], flipped);
        self.left_joints.push(left);
        left
    }

    /// The same joint on the right side.
    pub fn mirrored(&self, joint: Joint) -> Joint {
        Joint(joint.0 + u8::from(self.left_joints.contains(&joint)))
    }
}
