// The textures and shadows that sky, ground and rock share.

@group(1) @binding(0) var tiled: sampler;
@group(1) @binding(1) var clamped: sampler;
@group(1) @binding(2) var compared: sampler_comparison;
@group(1) @binding(3) var sand_tile: texture_2d<f32>;
@group(1) @binding(4) var rock_tile: texture_2d<f32>;
@group(1) @binding(5) var skybox: texture_cube<f32>;
@group(1) @binding(6) var rock_shadows: texture_depth_2d;
@group(1) @binding(7) var flock_shadows: texture_2d<f32>;

const SAND = vec3(0.88, 0.43, 0.15);
// Shade on sand and rock leans toward violet, against the warm light.
const SHADE = vec3(1.3, 1.05, 2.2);

fn shadow_coordinates(point: vec3<f32>) -> vec3<f32> {
    return (frame.shadow_from_world * vec4(point, 1.0)).xyz;
}

// The share of the light that gets past the rocks.
fn past_rocks(at: vec3<f32>) -> f32 {
    let depth = min(at.z, 0.9999);
    let spread = vec2(1.1, 0.45) / vec2<f32>(textureDimensions(rock_shadows));
    let across = vec2(-spread.y, spread.x);
    return 0.25 * (textureSampleCompareLevel(rock_shadows, compared, at.xy + spread, depth)
        + textureSampleCompareLevel(rock_shadows, compared, at.xy - spread, depth)
        + textureSampleCompareLevel(rock_shadows, compared, at.xy + across, depth)
        + textureSampleCompareLevel(rock_shadows, compared, at.xy - across, depth));
}

fn past_flock(at: vec3<f32>) -> f32 {
    let inside = all(abs(at.xy - 0.5) < vec2(0.499));
    let flock = textureSampleLevel(flock_shadows, clamped, at.xy, 0.0);
    return select(1.0, mix(0.15, 1.0, flock.r), inside && at.z > flock.a);
}

// What is left of the shade's color where direct light outshines it.
fn left_of_shade(direct: f32) -> f32 {
    return 1.0 - 0.7 * min(direct * frame.light_color.g, 1.0);
}

// Sand scatters light back, so that level ground stays bright under a low sun.
fn sunlit_sand(normal: vec3<f32>) -> f32 {
    let facing = max(dot(normal, frame.light), 0.0) / (0.12 + 0.88 * frame.light.y);
    return facing * 1.45 / (1.0 + 0.62 * facing);
}
