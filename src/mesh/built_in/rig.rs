//! A model's joints and their key poses.

use glam::{Affine3A, EulerRot, Quat, Vec3};

/// Key poses in a wingbeat or a stride. Key 0 is also the pose for gliding.
pub(crate) const KEYS: usize = 8;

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
    /// What it does about its pivot while the creature perches or stands.
    pub rest: Affine3A,
}

/// Degrees for each key pose.
pub(crate) type Track = [f32; KEYS];

pub(crate) const STILL: Track = [0.0; KEYS];

/// A sine wave with an amplitude of `degrees`, delayed by `lag` keys.
pub(crate) fn swing(degrees: f32, lag: f32) -> Track {
    std::array::from_fn(|key| degrees * ((key as f32 - lag) / KEYS as f32 * std::f32::consts::TAU).sin())
}

fn rotation(degrees: [f32; 3]) -> Quat {
    let [x, y, z] = degrees.map(f32::to_radians);
    Quat::from_euler(EulerRot::ZYX, z, y, x)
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
        let keys = std::array::from_fn(|key| rotation(angles.map(|track| track[key])));
        self.bones.push(Bone { pivot: pivot.into(), parent: parent.0.into(), keys, rest: Affine3A::IDENTITY });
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

    /// Turns a joint and its mirror image by these angles while the creature is at rest.
    pub fn rest(&mut self, joint: Joint, angles: [f32; 3]) {
        self.fold(joint, angles, [1.0; 3], [0.0; 3]);
    }

    /// Like [`rest`](Self::rest), but first squeezes the limb as feathers or a membrane fold, and at last shifts it.
    pub fn fold(&mut self, joint: Joint, angles: [f32; 3], squeeze: [f32; 3], shift: [f32; 3]) {
        let left = Affine3A::from_scale_rotation_translation(squeeze.into(), rotation(angles), shift.into());
        let (mirror, right) = (Affine3A::from_scale(Vec3::new(-1.0, 1.0, 1.0)), self.mirrored(joint));
        self.bones[usize::from(right.0)].rest = mirror * left * mirror;
        self.bones[usize::from(joint.0)].rest = left;
    }

    /// The same joint on the right side.
    pub fn mirrored(&self, joint: Joint) -> Joint {
        Joint(joint.0 + u8::from(self.left_joints.contains(&joint)))
    }
}
