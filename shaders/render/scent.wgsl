// Lays the scent over the picture: a glow in a box, a stain in a flat world.

@group(1) @binding(0) var clamped: sampler;
@group(1) @binding(1) var volume: texture_3d<f32>;
@group(1) @binding(2) var glow: texture_2d<f32>;
@group(1) @binding(3) var glow_distance: texture_2d<f32>;

struct Placed {
    @location(0) color: vec4<f32>,
    @builtin(frag_depth) depth: f32,
}

@vertex
fn glow_vertex(@builtin(vertex_index) index: u32) -> Screen {
    return cover_screen(index);
}

// The glow takes the depth of its middle, so that whatever stands before that hides it.
@fragment
fn glow_fragment(in: Screen) -> Placed {
    let color = textureSampleLevel(glow, clamped, in.uv, 0.0);
    if color.a < 0.003 {
        discard;
    }
    let along = textureSampleLevel(glow_distance, clamped, in.uv, 0.0).r / color.a * frame.scale;
    let clip = frame.clip_from_world * vec4(frame.eye + in.start + normalize(in.ray) * along, 1.0);
    return Placed(vec4(develop(color.rgb / color.a), 0.72) * color.a, saturate(clip.z / clip.w));
}

struct Mote {
    @builtin(position) clip: vec4<f32>,
    @location(0) within: vec2<f32>,
    @location(1) @interpolate(flat) color: vec4<f32>,
}

// Sparks hang everywhere in a box, and show where there is scent. Each is one triangle.
@vertex
fn mote_vertex(@builtin(vertex_index) index: u32) -> Mote {
    let seed = index / 3u * 4u;
    let age = fract(frame.time * 0.25 + scramble(seed + 3u));
    let at = vec3(scramble(seed), scramble(seed + 1u) + 0.03 * age, scramble(seed + 2u));
    let texel = textureSampleLevel(volume, clamped, at.xzy, 0.0);
    let center = frame.clip_from_world * vec4(mix(frame.low, frame.high, at), 1.0);
    let shine = ease(0.35, 0.9, texel.a) * 4.0 * age * (1.0 - age);
    let pixels = clamp(0.0016 * frame.scale * frame.focal / center.w, 1.5, 0.008 * frame.pixels.y + 1.5);
    let angle = f32(index % 3u) * 2.0943951;
    let within = 2.0 * vec2(sin(angle), cos(angle));
    let clip = center + vec4(within * pixels * sign(shine) * 2.0 / frame.pixels * center.w, 0.0, 0.0);
    return Mote(clip, within, vec4(develop(texel.rgb / max(texel.a, 0.01) * 1.5 + 0.5), 0.8) * shine);
}

@fragment
fn mote_fragment(in: Mote) -> @location(0) vec4<f32> {
    return in.color * ease(1.0, 0.2, length(in.within));
}

struct Stain {
    @builtin(position) clip: vec4<f32>,
    @location(0) uv: vec2<f32>,
}

@vertex
fn stain_vertex(@builtin(vertex_index) index: u32) -> Stain {
    let uv = vec2(f32((0x32u >> index) & 1u), f32((0x2cu >> index) & 1u));
    let point = mix(frame.low, frame.high, vec3(uv.x, 0.0, uv.y)) + vec3(0.0, 0.0006 * frame.scale, 0.0);
    return Stain(frame.clip_from_world * vec4(point, 1.0), uv);
}

@fragment
fn stain_fragment(in: Stain) -> @location(0) vec4<f32> {
    let texel = textureSampleLevel(volume, clamped, vec3(in.uv, 0.5), 0.0);
    // Deep at its edges, and luminous where it is fresh.
    let fresh = texel.a * texel.a * texel.a;
    let color = texel.rgb / max(texel.a, 0.004) * (0.55 + 0.8 * fresh) + 0.3 * fresh * fresh;
    // Against dark sand the faint fringe would drown the trail.
    let fringe = 0.25 - 0.18 * frame.night;
    return vec4(develop(color), 1.0) * (fringe * ease(0.0, 0.3, texel.a) + (0.9 - fringe) * ease(0.25, 0.9, texel.a));
}
