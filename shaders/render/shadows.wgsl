// The shadow maps, and how much light gets past what they hold.

import package::render::frame::frame;
import package::render::samplers::{clamp_sampler, shadow_sampler};

// The depth of the rocks along the light.
var rock_shadow_map: texture_depth_2d;
// Red is the fraction of the light that gets through the creatures. Alpha is the depth of the first of them.
var flock_shadow_map: texture_2d<f32>;

fn project_shadow(point: vec3<f32>) -> vec4<f32> {
    let at = (frame.shadow_from_world * vec4(point, 1.0)).xyz;
    return vec4(at.x * 2.0 - 1.0, 1.0 - at.y * 2.0, saturate(at.z), 1.0);
}

fn shadow_coordinates(point: vec3<f32>) -> vec3<f32> {
    return (frame.shadow_from_world * vec4(point, 1.0)).xyz;
}

// The fraction of the light that gets past the rocks.
fn rock_visibility(at: vec3<f32>) -> f32 {
    let depth = min(at.z, 0.9999);
    let spread = vec2(1.1, 0.45) / vec2<f32>(textureDimensions(rock_shadow_map));
    let across = vec2(-spread.y, spread.x);
    return 0.25 * (textureSampleCompareLevel(rock_shadow_map, shadow_sampler, at.xy + spread, depth)
        + textureSampleCompareLevel(rock_shadow_map, shadow_sampler, at.xy - spread, depth)
        + textureSampleCompareLevel(rock_shadow_map, shadow_sampler, at.xy + across, depth)
        + textureSampleCompareLevel(rock_shadow_map, shadow_sampler, at.xy - across, depth));
}

// The fraction of the light that gets past the creatures.
fn flock_visibility(at: vec3<f32>) -> f32 {
    let inside = all(abs(at.xy - 0.5) < vec2(0.499));
    let flock = textureSampleLevel(flock_shadow_map, clamp_sampler, at.xy, 0.0);
    return select(1.0, mix(0.15, 1.0, flock.r), inside && at.z > flock.a);
}
