// The uniforms that describe one frame: the view, the light and the size of the world.

import package::generated::globals::Globals;

var<uniform> frame: Globals;

fn has_flag(flag: u32) -> bool {
    return (frame.flags & flag) != 0u;
}

// Projects a point and clamps it to a host's far plane, so that the horizon is not cut off.
fn project_scenery(point: vec3<f32>) -> vec4<f32> {
    var clip = frame.clip_from_world * vec4(point, 1.0);
    if clip.w > 0.0 {
        clip.z = select(max(clip.z, 1e-7 * clip.w), min(clip.z, 0.999999 * clip.w), frame.far_depth > 0.5);
    }
    return clip;
}
