// What every part of the picture shares: the view, the light and the air. Colors are linear.
// `Globals` is declared in src/render/globals.rs.

@group(0) @binding(0) var<uniform> frame: Globals;

const TONE_MAP = 1u;
const ENCODE_SRGB = 2u;
const FLAT = 4u;
const FULL_DETAIL = 8u;
const SMOOTH_WINGS = 16u;
const OWN_GROUND = 32u;
const OWN_SKY = 64u;

fn has(flag: u32) -> bool {
    return (frame.flags & flag) != 0u;
}

fn rotate(turn: vec4<f32>, v: vec3<f32>) -> vec3<f32> {
    return v + 2.0 * cross(turn.xyz, cross(turn.xyz, v) + turn.w * v);
}

// From 0 to 1.
fn scramble(seed: u32) -> f32 {
    var bits = (seed ^ (seed >> 16u)) * 0x045d9f3bu + 0x9e3779b9u;
    bits = (bits ^ (bits >> 15u)) * 0x2c1b3c6du;
    bits = (bits ^ (bits >> 13u)) * 0x297a2d39u;
    return f32(bits >> 8u) / 16777216.0;
}

// Turns scene light into what the target stores. The tone curve is straight up to a knee, then nears 1.
fn develop(light: vec3<f32>) -> vec3<f32> {
    let knee = 0.7;
    let over = max(light - knee, vec3(0.0));
    // Very bright light bleeds into the other channels, and so tends to white.
    let bleed = max(max(light.r, max(light.g, light.b)) - 1.2, 0.0) * 0.08;
    let mapped = min(min(light, vec3(knee)) + over / (1.0 + over / (1.0 - knee)) + bleed, vec3(1.0));
    let color = max(select(light, mapped, has(TONE_MAP)), vec3(0.0));
    // The sRGB curve, to within half a level, without a power.
    let root = sqrt(color);
    let fourth = sqrt(root);
    let curve = 0.6620 * root + 0.6841 * fourth - 0.3236 * sqrt(fourth) - 0.0225 * color;
    return select(color, select(curve, color * 12.92, color < vec3(0.0031)), has(ENCODE_SRGB));
}

// The clear sky, for a unit direction. Under the horizon it is the color of the haze.
fn clear_sky(direction: vec3<f32>) -> vec3<f32> {
    let up = max(direction.y, 0.0);
    let toward = 0.5 + 0.5 * dot(direction, frame.sun);
    let near = toward * toward * toward * toward;
    let low = 1.0 / (1.0 + up * (6.0 + 45.0 * up) * (1.0 - 0.5 * near));
    let above = mix(frame.sky, frame.zenith, ease(0.05, 0.7, up));
    // The horizon's own color lies between the blue and the glow, which would mix to gray.
    let band = mix(above, frame.horizon, low);
    return mix(band, frame.glow, near * low * low) + frame.glow * frame.glow * 0.005 / (1.015 - toward) * near * low;
}

// The color of the air before a point, and in alpha how much of the point it hides.
fn haze(point: vec3<f32>) -> vec4<f32> {
    let offset = (point - frame.eye) / frame.scale;
    let reach = dot(offset.xz, offset.xz) / (length(offset.xz) + 1.2);
    let thickness = 0.12 + 0.07 / (1.0 + max(point.y, 0.0) / frame.scale * 10.0);
    let amount = 1.0 - exp(-reach * thickness);
    let air = clear_sky(normalize(vec3(offset.x, 1e-6, offset.z)));
    // Thin haze is bluer than the horizon.
    return vec4(mix(mix(frame.sky, frame.horizon, 0.6), air, amount), amount);
}

// Light from the whole sky and from the sunlit sand.
fn ambient(normal: vec3<f32>) -> vec3<f32> {
    let bounce = frame.ambient * 0.45 + frame.light_color * vec3(0.30, 0.17, 0.09) * (0.35 + frame.light.y);
    return mix(bounce, frame.ambient, 0.55 + 0.45 * normal.y);
}

// Holds scenery inside a host's far plane, so that the horizon is not cut off.
fn project_scenery(point: vec3<f32>) -> vec4<f32> {
    var clip = frame.clip_from_world * vec4(point, 1.0);
    if clip.w > 0.0 {
        clip.z = select(max(clip.z, 1e-7 * clip.w), min(clip.z, 0.999999 * clip.w), frame.far > 0.5);
    }
    return clip;
}

fn project_shadow(point: vec3<f32>) -> vec4<f32> {
    let at = (frame.shadow_from_world * vec4(point, 1.0)).xyz;
    return vec4(at.x * 2.0 - 1.0, 1.0 - at.y * 2.0, saturate(at.z), 1.0);
}

struct Screen {
    @builtin(position) clip: vec4<f32>,
    @location(0) uv: vec2<f32>,
    // Where the pixel's ray starts, as an offset from the eye, and its direction.
    @location(1) start: vec3<f32>,
    @location(2) ray: vec3<f32>,
}

// One triangle over the whole target, on the far plane.
fn cover_screen(index: u32) -> Screen {
    let uv = vec2(f32(index & 1u), f32(index >> 1u)) * 2.0;
    let at = vec2(uv.x * 2.0 - 1.0, 1.0 - uv.y * 2.0);
    let near = frame.offset_from_clip * vec4(at, 1.0 - frame.far, 1.0);
    let beyond = frame.offset_from_clip * vec4(at, 0.5, 1.0);
    let start = near.xyz / near.w;
    return Screen(vec4(at, frame.far, 1.0), uv, start, beyond.xyz / beyond.w - start);
}

// Eases from 0 at `zero` to 1 at `one`. Unlike smoothstep, it is defined whichever is the larger.
fn ease(zero: f32, one: f32, x: f32) -> f32 {
    let t = saturate((x - zero) / (one - zero));
    return t * t * (3.0 - 2.0 * t);
}
