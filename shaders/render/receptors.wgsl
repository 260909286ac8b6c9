// Draws each receptor as a dot on a stalk: bright where it smells, dark where it does not.

import package::common::agent::{Triple, from_triple, mark_active, mark_smells, mark_species};
import package::common::math::{axes_along, ease, heading_of};
import package::generated::globals::FLAT;
import package::generated::receptors::{MAX_RECEPTORS, MAX_SPECIES, VERTICES_PER_RECEPTOR};
import package::render::color::to_output_color;
import package::render::frame::{frame, has_flag};

// For each species: distance, yaw, pitch and size. The size is negative where there is no receptor.
var<uniform> receptors: array<vec4<f32>, MAX_SPECIES * MAX_RECEPTORS>;
var<storage> positions: array<Triple>;
var<storage> velocities: array<Triple>;
var<storage> marks: array<vec2<u32>>;

struct Marker {
    @builtin(position) clip: vec4<f32>,
    @location(0) within: vec2<f32>,
    @location(1) @interpolate(flat) color: vec4<f32>,
}

// A receptor's first six vertices are a square for the dot. The other three are a thin triangle for the stalk.
@vertex
fn receptor_vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) agent: u32) -> Marker {
    let mark = marks[agent];
    let receptor = receptors[mark_species(mark) * MAX_RECEPTORS + index / VERTICES_PER_RECEPTOR];
    let velocity = from_triple(velocities[agent]);
    let center = from_triple(positions[agent]) - velocity * frame.lag;
    let pitch = select(receptor.z, 0.0, has_flag(FLAT));
    let reach = vec3(sin(receptor.y) * cos(pitch), sin(pitch), cos(receptor.y) * cos(pitch)) * receptor.x;
    let lift = vec3(0.0, 0.001 * frame.scale, 0.0);
    let root = frame.clip_from_world * vec4(center + lift, 1.0);
    let tip = frame.clip_from_world * vec4(center + lift + axes_along(heading_of(velocity)) * reach, 1.0);
    if receptor.w < 0.0 || !mark_active(mark) || min(root.w, tip.w) <= 0.0 {
        return Marker(vec4(0.0, 0.0, 0.0, 1.0), vec2(0.0), vec4(0.0));
    }

    let corner = index % VERTICES_PER_RECEPTOR;
    var within = vec2(f32((0x32u >> corner) & 1u), f32((0x2cu >> corner) & 1u)) * 2.0 - 1.0;
    let radius = max(0.5 * max(receptor.w, 0.16 * receptor.x) * frame.focal_length / tip.w, 2.5);
    var clip = tip + vec4(within * radius * 2.0 / frame.pixels * tip.w, 0.0, 0.0);
    if corner >= 6u {
        let along = normalize((tip.xy / tip.w - root.xy / root.w) * frame.pixels + 1e-6);
        let aside = vec2(-along.y, along.x) * (f32(corner) - 7.0) * 1.6 / frame.pixels;
        clip = select(root + vec4(aside * root.w, 0.0, 0.0), tip, corner == 7u);
        within = vec2(0.0);
    }
    let smells = mark_smells(mark, index / VERTICES_PER_RECEPTOR);
    let color = select(vec4(0.02, 0.02, 0.05, 0.55), vec4(0.55, 1.0, 0.03, 0.95), smells);
    return Marker(clip, within, color);
}

@fragment
fn receptor_fragment(in: Marker) -> @location(0) vec4<f32> {
    let radius = length(in.within);
    let color = in.color.rgb * (1.0 - 0.9 * ease(0.6, 0.85, radius));
    return vec4(to_output_color(color), 1.0) * in.color.a * ease(1.0, 0.85, radius);
}
