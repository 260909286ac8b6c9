// Poses every joint of every model relative to its parent, for each moment of a beat.

struct Bone {
    pivot: vec3<f32>,
    parent: u32,
    keys: array<vec4<f32>, KEYS>,
}

@group(1) @binding(0) var<storage, read> bones: array<Bone>;
@group(1) @binding(1) var<storage, read_write> poses: array<Pose>;

@compute @workgroup_size(JOINTS)
fn pose_joints(@builtin(global_invocation_id) id: vec3<u32>) {
    let key = id.y / BETWEEN;
    let onward = f32(id.y % BETWEEN) / f32(BETWEEN);
    var turn = vec4(0.0, 0.0, 0.0, 1.0);
    var shift = vec3(0.0);
    var joint = id.x;
    for (var depth = 0u; depth < JOINTS; depth++) {
        let bone = id.z * JOINTS + joint;
        let own = normalize(mix(bones[bone].keys[key], bones[bone].keys[(key + 1u) % KEYS], onward));
        shift = bones[bone].pivot + rotate(own, shift - bones[bone].pivot);
        turn = compose(own, turn);
        if joint == 0u {
            break;
        }
        joint = bones[bone].parent;
    }
    poses[pose_index(id.z, id.y, id.x)] = Pose(turn, vec4(shift, 0.0));
}
