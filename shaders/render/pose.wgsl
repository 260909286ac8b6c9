// Computes the transform of every joint of every model, for each pose of a wingbeat or a stride.

import package::generated::creatures::{BoneData, KEYS, MAX_JOINTS, POSES_PER_KEY, Pose};
import package::render::instance::pose_index;
import package::render::math::{quat_mul, quat_rotate};

var<storage> bones: array<BoneData>;
var<storage, read_write> poses: array<Pose>;

// x is the joint, y the pose and z the model.
@compute @workgroup_size(MAX_JOINTS)
fn pose_joints(@builtin(global_invocation_id) id: vec3<u32>) {
    let key = id.y / POSES_PER_KEY;
    let blend = f32(id.y % POSES_PER_KEY) / f32(POSES_PER_KEY);
    var rotation = vec4(0.0, 0.0, 0.0, 1.0);
    var translation = vec3(0.0);
    var joint = id.x;
    for (var depth = 0u; depth < MAX_JOINTS; depth++) {
        let bone = id.z * MAX_JOINTS + joint;
        let local = normalize(mix(bones[bone].keys[key], bones[bone].keys[(key + 1u) % KEYS], blend));
        translation = bones[bone].pivot + quat_rotate(local, translation - bones[bone].pivot);
        rotation = quat_mul(local, rotation);
        if joint == 0u {
            break;
        }
        joint = bones[bone].parent;
    }
    poses[pose_index(id.z, id.y, id.x)] = Pose(rotation, vec4(translation, 0.0));
}
