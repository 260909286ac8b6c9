// The shadow maps, and how much light gets past what they hold.

import package::common::math::ease;
import package::generated::shadows::{FLOOR_MAP_AGENTS, FLOOR_MAP_AGENTS_OVER_DUNES, FLOOR_MAP_SIDE};
import package::render::frame::frame;
import package::render::samplers::{clamp_sampler, shadow_sampler};

// The depth of the rocks along the light.
var rock_shadow_map: texture_depth_2d;
// Red is the fraction of the light that gets through the creatures. Alpha is the depth of the first of them.
var flock_shadow_map: texture_2d<f32>;
// The fraction of the light that gets through the creatures to y = 0, as the camera sees that plane.
var floor_shadow_map: texture_2d<f32>;

// The picture fills this much of the floor's map, so that the ground at its edges finds its shadows too.
const FLOOR_MAP_FILL = 0.9;

fn project_shadow(point: vec3<f32>) -> vec4<f32> {
    let at = (frame.shadow_from_world * vec4(point, 1.0)).xyz;
    return vec4(at.x * 2.0 - 1.0, 1.0 - at.y * 2.0, saturate(at.z), 1.0);
}

// Carries a point along the light to y = 0, and gives the clip coordinates of that spot in the floor's map.
fn project_floor_shadow(point: vec3<f32>) -> vec4<f32> {
    let clip = frame.clip_from_world * vec4(point - frame.light * point.y / max(frame.light.y, 0.01), 1.0);
    return vec4(clip.xy * FLOOR_MAP_FILL, clip.w / 2.0, clip.w);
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
    // The rows of the matrix are at right angles, so this undoes `shadow_coordinates`.
    let rows = transpose(mat3x3(frame.shadow_from_world[0].xyz, frame.shadow_from_world[1].xyz, frame.shadow_from_world[2].xyz));
    let squares = vec3(dot(rows[0], rows[0]), dot(rows[1], rows[1]), dot(rows[2], rows[2]));
    let point = rows * ((at - frame.shadow_from_world[3].xyz) / squares);
    // The ground asks from a little above itself, which would part a shadow from its feet.
    let is_ground = point.y < 0.001 * frame.scale;

    let inside = all(abs(at.xy - 0.5) < vec2(0.499));
    let flock = textureSampleLevel(flock_shadow_map, clamp_sampler, at.xy, 0.0);
    let coarse = select(1.0, mix(0.15, 1.0, flock.r), inside && (is_ground || at.z > flock.a));
    if frame.agents > select(FLOOR_MAP_AGENTS_OVER_DUNES, FLOOR_MAP_AGENTS, frame.dune_depth == 0.0) {
        return coarse;
    }
    let clip = project_floor_shadow(vec3(point.x, min(point.y, 0.0), point.z));
    let spot = clip.xy / max(clip.w, 1e-20);
    let texel = 1.0 / f32(FLOOR_MAP_SIDE);
    let uv = (spot * vec2(0.5, -0.5) + 0.5) * min(frame.pixels * 2.0 * texel, vec2(1.0));
    let spread = vec2(1.0, 0.4) * texel;
    let across = vec2(-spread.y, spread.x);
    let sharp = floor_light(uv + spread) + floor_light(uv - spread) + floor_light(uv + across) + floor_light(uv - across);
    let seen = ease(1.0, FLOOR_MAP_FILL, max(abs(spot.x), abs(spot.y)));
    return select(coarse, mix(coarse, sharp / 4.0, seen), is_ground && clip.w > 0.0);
}

fn floor_light(uv: vec2<f32>) -> f32 {
    return textureSampleLevel(floor_shadow_map, clamp_sampler, uv, 0.0).r;
}
