// Draws the sky: sun, moon, stars and clouds.

import package::common::math::{ease, random_from_seed};
import package::generated::globals::{BACKGROUND, CUSTOM_HAZE, CUSTOM_SKY, FLOOR};
import package::render::atmosphere::{clear_sky, horizon_color};
import package::render::color::{encode, tone_map};
import package::render::frame::{frame, has_flag};
import package::render::fullscreen::{FullscreenVertex, fullscreen_vertex};
import package::render::samplers::clamp_sampler;

var skybox: texture_cube<f32>;

@vertex
fn sky_vertex(@builtin(vertex_index) index: u32) -> FullscreenVertex {
    return fullscreen_vertex(index);
}

fn stars(direction: vec3<f32>) -> f32 {
    let at = direction * 70.0 + 128.0;
    let cell = vec3<u32>(at);
    let random = random_from_seed(cell.x | (cell.y << 8u) | (cell.z << 16u));
    let offset = fract(at) - 0.25 - 0.5 * fract(random * vec3(97.0, 389.0, 1531.0));
    let across = offset - direction * dot(offset, direction);
    return saturate(1.0 - length(across) * 11.0) * max(random - 0.88, 0.0) * 12.0 * ease(0.02, 0.3, direction.y);
}

@fragment
fn sky_fragment(in: FullscreenVertex) -> @location(0) vec4<f32> {
    let direction = normalize(in.ray);
    let texel = textureSampleLevel(skybox, clamp_sampler, direction, 0.0);
    let from_sun = distance(direction, frame.sun);
    let above = ease(-0.002, 0.012, direction.y);
    let disc = ease(0.023, 0.02, from_sun) * 9.0 + 0.0016 / (0.0012 + from_sun * from_sun);
    let sun = frame.sun_glow * disc * above * ease(-0.1, 0.0, frame.sun.y);
    let clear = clear_sky(direction);
    let from_moon = distance(direction, frame.light);
    let moon = ease(0.021, 0.019, from_moon) + 0.0002 / (0.002 + from_moon * from_moon);
    let color = clear + sun + frame.night * vec3(0.8, 0.88, 1.0) * (stars(direction) + moon);

    // The built-in cloud texture holds the direction that light enters from.
    let openness = (texel.rgb - 128.0 / 255.0) * 2.0 / max(texel.a, 0.02);
    let behind = max(dot(direction, frame.sun), 0.0);
    // Seen against the sun, a cloud still shows the side that is turned to it.
    let across = frame.sun - direction * behind;
    let facing = dot(openness, normalize(across + vec3(0.0, 0.12, 0.0))) * (1.0 + 0.5 * behind) - 0.12 * behind;
    // Thin cloud is open on every side, and glows against the sun.
    let thin = 1.0 - texel.a * texel.a;
    let lit = saturate(ease(-0.5, 0.55, facing) + 0.3 * thin);
    let lining = frame.sun_glow * (0.1 + thin + lit * 0.6) * 0.04 / (0.04 + from_sun * from_sun);
    let cloud = mix(frame.cloud_shade * (1.0 + 0.3 * openness.y), frame.cloud_lit, lit) + lining * (1.0 - frame.night);
    let veiled = mix(clear, cloud, ease(-0.01, 0.13, direction.y) * 0.92);
    let sky = select(mix(color, veiled, texel.a), texel.rgb * frame.cloud_lit + sun, has_flag(CUSTOM_SKY));
    let shown = select(tone_map(sky), frame.background, has_flag(BACKGROUND));

    // The ground fades to the haze's color, so the sky does too where they meet.
    let is_desert_sky = !has_flag(CUSTOM_SKY) && !has_flag(BACKGROUND);
    let band = select(0.06, 0.4, is_desert_sky || frame.haze_density > 0.0);
    let near_horizon = ease(band, 0.0, direction.y);
    let hazy = near_horizon * near_horizon * f32(has_flag(CUSTOM_HAZE) && (has_flag(FLOOR) || is_desert_sky));
    return vec4(encode(mix(shown, tone_map(horizon_color(direction)), hazy)), 1.0);
}
