// What culling and drawing the creatures share.

import package::cast::placement::Pose;
import package::generated::creatures::{APPEARANCE_BITS, FRAME_BITS};
import package::render::frame::frame;

// `Instance.packed` holds, from the lowest bit: the index of the appearance, and in its upper half the sunlight and
// a random variation of the color (8 bits each).
fn pack_instance(appearance: u32, variation: f32) -> u32 {
    return appearance | pack4x8unorm(vec4(0.0, 0.0, 0.0, variation));
}

fn with_sunlight(packed: u32, sunlight: f32) -> u32 {
    return packed | pack4x8unorm(vec4(0.0, 0.0, sunlight, 0.0));
}

fn unpack_appearance(packed: u32) -> u32 {
    return packed & ((1u << APPEARANCE_BITS) - 1u);
}

fn unpack_sunlight_and_variation(packed: u32) -> vec2<f32> {
    return unpack4x8unorm(packed).zw;
}

// Nothing is drawn shorter than a few pixels, unless there are so many that they would then fill the picture.
fn drawn_size(size: f32, depth: f32) -> f32 {
    let room = 0.4 * sqrt(frame.pixels.x * frame.pixels.y / f32(frame.agents + 1u));
    return max(size, min(2.5, room) * depth / frame.focal_length);
}

fn pack_pose(pose: Pose) -> u32 {
    return pose.frames.x | (pose.frames.y << FRAME_BITS) | pack4x8unorm(vec4(0.0, 0.0, 0.0, pose.blend));
}

fn unpack_pose(packed: u32) -> Pose {
    return Pose(vec2(packed, packed >> FRAME_BITS) & vec2((1u << FRAME_BITS) - 1u), unpack4x8unorm(packed).w);
}
