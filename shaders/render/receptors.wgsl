// Each receptor as a dot on a stalk: bright where it smells, dark where it does not.

const MOST_RECEPTORS = 16u;

// For each species: distance, yaw, pitch and size. The size is negative where there is no receptor.
@group(1) @binding(0) var<uniform> receptors: array<vec4<f32>, FIRST_ACTOR * MOST_RECEPTORS>;
@group(1) @binding(1) var<storage, read> positions: array<Triple>;
@group(1) @binding(2) var<storage, read> velocities: array<Triple>;
@group(1) @binding(3) var<storage, read> marks: array<vec2<u32>>;

struct Marker {
    @builtin(position) clip: vec4<f32>,
    @location(0) within: vec2<f32>,
    @location(1) @interpolate(flat) color: vec4<f32>,
}

// Nine vertices for each receptor: a square for the dot, then a sliver for the stalk.
@vertex
fn receptor_vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) agent: u32) -> Marker {
    let mark = marks[agent];
    let receptor = receptors[mark_species(mark) * MOST_RECEPTORS + index / 9u];
    let velocity = from_triple(velocities[agent]);
    let center = from_triple(positions[agent]) - velocity * frame.lag;
    let pitch = select(receptor.z, 0.0, has(FLAT));
    let reach = vec3(sin(receptor.y) * cos(pitch), sin(pitch), cos(receptor.y) * cos(pitch)) * receptor.x;
    let lift = vec3(0.0, 0.001 * frame.scale, 0.0);
    let root = frame.clip_from_world * vec4(center + lift, 1.0);
    let tip = frame.clip_from_world * vec4(center + lift + axes_along(heading_of(velocity)) * reach, 1.0);
    if receptor.w < 0.0 || !mark_active(mark) || min(root.w, tip.w) <= 0.0 {
        return Marker(vec4(0.0, 0.0, 0.0, 1.0), vec2(0.0), vec4(0.0));
    }

    let corner = index % 9u;
    var within = vec2(f32((0x32u >> corner) & 1u), f32((0x2cu >> corner) & 1u)) * 2.0 - 1.0;
    let radius = max(0.5 * max(receptor.w, 0.16 * receptor.x) * frame.focal / tip.w, 2.5);
    var clip = tip + vec4(within * radius * 2.0 / frame.pixels * tip.w, 0.0, 0.0);
    if corner >= 6u {
        let along = normalize((tip.xy / tip.w - root.xy / root.w) * frame.pixels + 1e-6);
        let aside = vec2(-along.y, along.x) * (f32(corner) - 7.0) * 1.6 / frame.pixels;
        clip = select(root + vec4(aside * root.w, 0.0, 0.0), tip, corner == 7u);
        within = vec2(0.0);
    }
    let color = select(vec4(0.02, 0.02, 0.05, 0.55), vec4(0.55, 1.0, 0.03, 0.95), mark_smells(mark, index / 9u));
    return Marker(clip, within, color);
}

@fragment
fn receptor_fragment(in: Marker) -> @location(0) vec4<f32> {
    let out = length(in.within);
    let color = in.color.rgb * (1.0 - 0.9 * ease(0.6, 0.85, out));
    return vec4(develop(color), 1.0) * in.color.a * ease(1.0, 0.85, out);
}
