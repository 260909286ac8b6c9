// Tone mapping and sRGB encoding. All other shaders work in linear light.

import package::generated::globals::{ENCODE_SRGB, TONE_MAP};
import package::render::frame::has_flag;

// Turns scene light into what the target stores.
fn to_output_color(light: vec3<f32>) -> vec3<f32> {
    return encode(tone_map(light));
}

// The curve is straight up to a knee, then nears 1.
fn tone_map(light: vec3<f32>) -> vec3<f32> {
    let knee = 0.7;
    let over = max(light - knee, vec3(0.0));
    // Very bright light bleeds into the other channels, and so tends to white.
    let bleed = max(max(light.r, max(light.g, light.b)) - 1.2, 0.0) * 0.08;
    let mapped = min(min(light, vec3(knee)) + over / (1.0 + over / (1.0 - knee)) + bleed, vec3(1.0));
    return max(select(light, mapped, has_flag(TONE_MAP)), vec3(0.0));
}

fn encode(color: vec3<f32>) -> vec3<f32> {
    // The sRGB curve, to within half a level, without a power.
    let root = sqrt(color);
    let fourth = sqrt(root);
    let curve = 0.6620 * root + 0.6841 * fourth - 0.3236 * sqrt(fourth) - 0.0225 * color;
    return select(color, select(curve, color * 12.92, color < vec3(0.0031)), has_flag(ENCODE_SRGB));
}
