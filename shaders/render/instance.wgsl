// What posing, culling and drawing the creatures share.

import package::generated::creatures::{APPEARANCE_BITS, MAX_JOINTS, POSES, POSE_BITS};
import package::render::frame::frame;

// `Instance.packed` holds, from the lowest bit: the index of the appearance, the pose, the sunlight (8 bits) and a
// random variation of the color (8 bits).
fn pack_instance(appearance: u32, pose: u32, variation: f32) -> u32 {
    return appearance | (pose << APPEARANCE_BITS) | pack4x8unorm(vec4(0.0, 0.0, 0.0, variation));
}

fn with_sunlight(packed: u32, sunlight: f32) -> u32 {
    return packed | pack4x8unorm(vec4(0.0, 0.0, sunlight, 0.0));
}

fn unpack_appearance(packed: u32) -> u32 {
    return packed & ((1u << APPEARANCE_BITS) - 1u);
}

fn unpack_pose(packed: u32) -> u32 {
    return (packed >> APPEARANCE_BITS) & ((1u << POSE_BITS) - 1u);
}

fn unpack_sunlight_and_variation(packed: u32) -> vec2<f32> {
    return unpack4x8unorm(packed).zw;
}

// Nothing is drawn shorter than a few pixels, unless there are so many that they would then fill the picture.
fn drawn_size(size: f32, depth: f32) -> f32 {
    let room = 0.4 * sqrt(frame.pixels.x * frame.pixels.y / f32(frame.agents + 1u));
    return max(size, min(2.5, room) * depth / frame.focal_length);
}

fn pose_index(model: u32, pose: u32, joint: u32) -> u32 {
    return (model * POSES + pose) * MAX_JOINTS + joint;
}
