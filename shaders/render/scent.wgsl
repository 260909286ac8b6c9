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
    return Placed(vec4(develop(color.rgb / color.a), 0.9) * color.a, saturate(clip.z / clip.w));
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
    return vec4(develop(color), 1.0) * ease(0.0, 0.8, texel.a) * 0.88;
}
