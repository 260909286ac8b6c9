// Dunes are a sharp-crested wave over a smooth phase. Vertices carry the phase and each pixel finds the
// wave's slope and shadow from it, so that crests are crisp at any distance.
// Lengths are in units of `frame.scale`.

import package::generated::globals::{CUSTOM_GROUND, FLAT};
import package::generated::ground::GROUND_SECTORS;
import package::render::atmosphere::haze;
import package::render::color::to_output_color;
import package::render::frame::{frame, has_flag, project_scenery};
import package::render::math::ease;
import package::render::samplers::repeat_sampler;
import package::render::sand::{SAND_COLOR, SHADOW_TINT, ambient_weight, sunlit_sand};
import package::render::shadows::{flock_visibility, rock_visibility, shadow_coordinates};

var sand_tile: texture_2d<f32>;

// The phase at which a dune peaks.
const CREST = 0.7;

struct GroundVertex {
    @builtin(position) clip: vec4<f32>,
    @location(0) at: vec2<f32>,
    // For the large dunes and the small: the phase, its gradient and their height.
    @location(1) large: vec4<f32>,
    @location(2) small: vec4<f32>,
    // The gradient of the large dunes' height, and two slow noises.
    @location(3) slow: vec4<f32>,
    @location(4) haze: vec4<f32>,
    @location(5) shadow: vec3<f32>,
}

// A sine wave and its gradient.
fn wave(at: vec2<f32>, rate: vec2<f32>, shift: f32) -> vec3<f32> {
    let angle = dot(at, rate) + shift;
    return vec3(sin(angle), rate * cos(angle));
}

// The height of a dune from 0 to 1, and its derivative by the phase.
fn profile(phase: f32) -> vec2<f32> {
    let within = fract(phase);
    let rate = select(-1.0 / (1.0 - CREST), 1.0 / CREST, within < CREST);
    let climb = 1.0 + (within - CREST) * rate;
    return vec2(climb * climb * (1.7 - 0.7 * climb), climb * (3.4 - 2.1 * climb) * rate);
}

fn beyond_world(at: vec2<f32>) -> f32 {
    return length(max(abs(at) - frame.high.xz / frame.scale, vec2(0.0)));
}

@vertex
fn ground_vertex(@builtin(vertex_index) index: u32) -> GroundVertex {
    // Rings are even across the world, then spread out toward the horizon.
    let ring = f32(index / GROUND_SECTORS);
    let radius = 0.015 * min(ring, 48.0) * pow(1.021, max(ring - 48.0, 0.0)) * pow(1.4, max(ring - 128.0, 0.0));
    let angle = f32(index % GROUND_SECTORS) * 6.2831853 / f32(GROUND_SECTORS);
    let at = radius * vec2(cos(angle), sin(angle));

    let meander = 0.62 * wave(at, vec2(-1.3, 2.9), 0.4) + 0.3 * wave(at, vec2(3.1, 6.3), 2.0)
        + 0.15 * wave(at, vec2(-8.9, 9.7), 1.0) + 0.05 * wave(at, vec2(2.0, 24.0), 4.0);
    let large = vec3(dot(at, vec2(3.7, 2.3)), 3.7, 2.3) + meander;
    let small = vec3(dot(at, vec2(11.0, -1.5)), 11.0, -1.5) + 1.2 * meander + 0.22 * wave(at, vec2(9.0, 21.0), 0.0);
    let swell = vec3(0.62, 0.0, 0.0) + 0.22 * wave(at, vec2(-6.1, 5.3), 3.0) + 0.16 * wave(at, vec2(7.7, 8.9), 0.5);
    let patches = wave(at, vec2(5.0, -7.3), 1.0).x * wave(at, vec2(4.1, 5.9), meander.x * 2.0).x;

    // Where the floor is walked on it is level, and only shaded as if it rolled a little.
    let outside = ease(0.02, 0.4, beyond_world(at));
    let solid = select(outside, 1.0, frame.dune_depth > 0.0);
    let shaded = max(solid, select(0.4, 0.1, has_flag(FLAT))) * ease(11.0, 3.8, radius);
    let tall = swell * (0.03 + 0.012 * outside);
    let short = 0.0075 * ease(-0.3, 0.7, patches) * ease(3.5, 1.5, radius);
    let height = (tall.x * profile(large.x).x + short * profile(small.x).x) * solid * ease(4.2, 2.5, radius);
    let point = vec3(at.x, height - frame.dune_depth, at.y) * frame.scale;

    var out: GroundVertex;
    out.clip = project_scenery(point);
    out.at = at;
    out.large = vec4(large, tall.x * shaded);
    out.small = vec4(small, short * shaded);
    out.slow = vec4(tall.yz * shaded, patches, meander.x);
    out.haze = haze(point);
    out.shadow = shadow_coordinates(point + vec3(0.0, 0.0005 * frame.scale, 0.0));
    return out;
}

// A dune's height and its derivative by the phase, with the crest blurred over one pixel.
fn smooth_profile(phase: f32) -> vec2<f32> {
    let here = profile(phase);
    let beyond = (fract(phase) - CREST) / (fwidth(phase) + 0.002);
    let blurred = mix(1.3 / CREST, -1.3 / (1.0 - CREST), 0.5 + 0.5 * beyond);
    return vec2(here.x, select(here.y, blurred, abs(beyond) < 1.0));
}

// The fraction of the light that clears the next crest toward it.
fn crest_visibility(dune: vec4<f32>, height: f32) -> f32 {
    let rate = dot(dune.yz, frame.light.xz);
    let gap = fract((CREST - dune.x) * sign(rate));
    let crest = dune.w * (1.0 - height) * abs(rate) / max(gap, 0.01);
    return ease(-0.014, 0.014, frame.light.y - crest);
}

@fragment
fn ground_fragment(in: GroundVertex) -> @location(0) vec4<f32> {
    let large = smooth_profile(in.large.x);
    let small = smooth_profile(in.small.x);
    let slope = large.y * in.large.w * in.large.yz + large.x * in.slow.xy + small.y * in.small.w * in.small.yz;

    // Two sizes of ripple, bent and turned against each other, never line up into a pattern.
    let custom = has_flag(CUSTOM_GROUND);
    let bent = vec2(dot(in.at, vec2(0.85, 0.53)), dot(in.at, vec2(-0.53, 0.85))) + 0.03 * in.slow.wz;
    let coarse = textureSample(sand_tile, repeat_sampler, select(bent * 9.0, in.at * 8.0, custom)).rgb;
    let fine = textureSample(sand_tile, repeat_sampler, in.at * 29.3 + in.slow.zw * 0.9).rgb;
    let blend = ease(-0.5, 0.5, in.slow.z);
    let ripple = (coarse - 0.5) * (0.9 - 0.65 * blend) + (fine - 0.5) * (0.35 + 0.45 * blend);
    // Slip faces are smooth, and a flat world's floor is calm so that what moves on it stands out.
    let outside = beyond_world(in.at);
    let arena = select(0.0, ease(0.003, 0.0, outside), has_flag(FLAT));
    let rough = select(saturate(1.0 + large.y * in.large.w * 14.0) * (1.0 - 0.62 * arena), 0.0, custom);
    let tilt = slope + vec2(ripple.x * 0.95 - ripple.y * 0.3, ripple.x * 0.3 + ripple.y * 0.95) * rough * 0.42;
    // Under a high sun true slopes would hardly differ in shade, so they are lit as if steeper.
    let normal = normalize(vec3(-tilt.x, 1.0 - 0.62 * frame.light.y * frame.light.y, -tilt.y));

    // Pale grains gather on the crests and red ones in the troughs.
    let paleness = saturate(0.3 + large.x * in.large.w * 26.0 + 0.14 * in.slow.z + 0.05 * large.y * in.large.w * 30.0);
    var albedo = mix(SAND_COLOR * vec3(0.86, 0.74, 0.70), SAND_COLOR * vec3(1.06, 1.2, 1.36), paleness);
    albedo = mix(albedo, vec3(0.88, 0.64, 0.34), 0.8 * arena) * (1.0 + 0.3 * ripple.z * rough);
    let rim = select(0.0, ease(0.006, 0.003, outside) - arena, has_flag(FLAT));
    albedo = select(albedo, coarse, custom) * (1.0 - 0.45 * rim);

    let visible = crest_visibility(in.large, large.x) * rock_visibility(in.shadow) * flock_visibility(in.shadow);
    let direct = sunlit_sand(normal);
    let sky = frame.ambient * SHADOW_TINT * (1.0 - 0.5 * dot(tilt, frame.sun.xz));
    let color = albedo * (frame.light_color * direct * visible + sky * ambient_weight(direct * visible));
    return vec4(to_output_color(mix(color, in.haze.rgb, in.haze.a)), 1.0);
}
