// Draws the creatures and their shadows. One instance of a draw is a batch of several creatures.

import package::generated::creatures::{
    APPEARANCES, Appearance, BINS, BINS_PER_MODEL, DrawCommand, Instance, LODS, Pose
};
import package::render::atmosphere::{ambient, haze};
import package::render::color::to_output_color;
import package::render::frame::frame;
import package::render::instance::{
    drawn_size, pose_index, unpack_appearance, unpack_pose, unpack_sunlight_and_variation
};
import package::render::math::{ease, quat_rotate};
import package::render::shadows::project_shadow;

var<uniform> appearances: array<Appearance, APPEARANCES>;
var<uniform> draws: array<DrawCommand, BINS>;
var<storage> instances: array<Instance>;
var<storage> poses: array<Pose>;

struct MeshVertex {
    @builtin(instance_index) batch: u32,
    @location(0) position: vec3<f32>,
    @location(1) normal: vec3<f32>,
    @location(2) scale_uv: vec2<f32>,
    // Accent, ivory, black and glow.
    @location(3) tint: vec4<f32>,
    // Gloss, translucency and the depth of the scales.
    @location(4) finish: vec4<f32>,
    // Joint, model, level of detail and copy.
    @location(5) ids: vec4<u32>,
}

struct PosedVertex {
    center: vec3<f32>,
    // From the center, in body lengths. It is zero for the unused copies in a last batch, so they have no area.
    offset: vec3<f32>,
    normal: vec3<f32>,
    packed: u32,
}

fn pose_vertex(vertex: MeshVertex, bin: u32) -> PosedVertex {
    let draw = vertex.ids.y * BINS_PER_MODEL + bin;
    let index = vertex.batch * draws[draw].copies + vertex.ids.w;
    let present = index < draws[draw].count;
    let instance = instances[draws[draw].first + select(0u, index, present)];
    let rotation = vec4(unpack2x16snorm(instance.rotation_xy), unpack2x16snorm(instance.rotation_zw));
    let pose = poses[pose_index(vertex.ids.y, unpack_pose(instance.packed), vertex.ids.x)];
    let offset = quat_rotate(rotation, quat_rotate(pose.rotation, vertex.position) + pose.translation.xyz);
    let normal = quat_rotate(rotation, quat_rotate(pose.rotation, vertex.normal));
    return PosedVertex(vec3(instance.x, instance.y, instance.z), offset * f32(present), normal, instance.packed);
}

@vertex
fn shadow_vertex(vertex: MeshVertex) -> @builtin(position) vec4<f32> {
    let body = pose_vertex(vertex, LODS);
    return project_shadow(body.center + body.offset * appearances[unpack_appearance(body.packed)].size);
}

// Blending multiplies red down to the fraction of the light that gets through, and keeps the least depth in alpha.
@fragment
fn shadow_fragment(@builtin(position) at: vec4<f32>) -> @location(0) vec4<f32> {
    return vec4(vec3(frame.shadow_opacity), at.z - 1.0 / 255.0);
}

struct Surface {
    @builtin(position) clip: vec4<f32>,
    @location(0) @interpolate(perspective, centroid) to_eye: vec3<f32>,
    @location(1) @interpolate(perspective, centroid) normal: vec3<f32>,
    // Alpha is its glow.
    @location(2) @interpolate(perspective, centroid) albedo: vec4<f32>,
    // Gloss, translucency, the depth of the scales and sunlight.
    @location(3) @interpolate(perspective, centroid) finish: vec4<f32>,
    @location(4) scale_uv: vec2<f32>,
    @location(5) @interpolate(flat) haze: vec4<f32>,
}

fn surface_at(vertex: MeshVertex) -> Surface {
    let body = pose_vertex(vertex, vertex.ids.z);
    let appearance = unpack_appearance(body.packed);
    let depth = (frame.clip_from_world * vec4(body.center, 1.0)).w;
    let point = body.center + body.offset * drawn_size(appearances[appearance].size, depth);
    let lighting = unpack_sunlight_and_variation(body.packed);
    let accent = appearances[appearance].accent * (1.0 + (lighting.y - 0.5) * vec3(0.3, 1.0, 0.2));
    var albedo = mix(appearances[appearance].color * (0.8 + 0.4 * lighting.y), accent, vertex.tint.x);
    albedo = mix(albedo, vec3(0.9, 0.76, 0.52), vertex.tint.y) * (1.0 - 0.96 * vertex.tint.z);

    var out: Surface;
    out.clip = frame.clip_from_world * vec4(point, 1.0);
    out.to_eye = frame.eye - point;
    out.normal = body.normal;
    out.albedo = vec4(albedo, vertex.tint.w);
    out.finish = vec4(vertex.finish.xyz, lighting.x);
    out.scale_uv = vertex.scale_uv;
    out.haze = haze(body.center);
    return out;
}

fn shade(in: Surface) -> vec3<f32> {
    let to_eye = normalize(in.to_eye);
    let side = dot(in.normal, to_eye);
    let normal = normalize(in.normal) * select(1.0, -1.0, side < 0.0 && in.finish.x == 0.0);
    let albedo = in.albedo.rgb;
    let facing = dot(normal, frame.light);
    let lit = max(facing, 0.0) * 1.7 / (1.0 + 0.6 * abs(facing));

    // Light that crosses a membrane comes out deeper in color, and brightest straight toward the sun.
    let behind = 0.5 - 0.5 * dot(to_eye, frame.light);
    let through = in.finish.y * ease(0.25, -0.45, facing) * (0.55 + 1.05 * behind * behind * behind);
    let grazing = 1.0 - abs(dot(normal, to_eye));
    let rim = grazing * grazing * grazing;
    let halfway = max(dot(normal, normalize(frame.light + to_eye * 0.999)), 0.0);
    let shine = in.finish.x * (0.55 * pow(halfway, 36.0) + 0.5 * rim * behind * behind * saturate(facing + 0.5));
    let direct = albedo * (lit + through * (0.3 + 1.1 * sqrt(albedo.gbb * 2.0 + albedo * 0.5))) + shine;
    let sky = albedo * ambient(normal) * 1.25 + frame.sky * (in.finish.x * rim * 0.22);
    let color = mix(frame.light_color * direct * in.finish.w + sky, albedo * (2.2 - 1.3 * grazing), in.albedo.a);
    return to_output_color(mix(color, in.haze.rgb, in.haze.a));
}

@vertex
fn near_vertex(vertex: MeshVertex) -> Surface {
    return surface_at(vertex);
}

@fragment
fn near_fragment(surface: Surface) -> @location(0) vec4<f32> {
    // Rows of scales, each offset by half a scale. They fade out before they would shimmer.
    let uv = surface.scale_uv;
    let within = vec2(fract(uv.x + 0.5 * floor(uv.y)) * 2.0 - 1.0, 1.0 - fract(uv.y));
    let dome = ease(1.1, 0.6, length(within * vec2(0.8, 1.0))) - 0.6;
    let depth = surface.finish.z * saturate(1.5 - 3.0 * length(fwidth(uv)));
    var scaled = surface;
    scaled.albedo = vec4(surface.albedo.rgb * (1.0 + 0.75 * dome * depth), surface.albedo.a);
    scaled.finish.x *= 1.0 + 1.4 * dome * depth;
    return vec4(shade(scaled), 1.0);
}

// A creature that covers only a few pixels is lit per vertex.
struct FarVertex {
    @builtin(position) clip: vec4<f32>,
    @location(0) @interpolate(perspective, centroid) color: vec3<f32>,
}

@vertex
fn far_vertex(vertex: MeshVertex) -> FarVertex {
    let out = surface_at(vertex);
    return FarVertex(out.clip, shade(out));
}

@fragment
fn far_fragment(in: FarVertex) -> @location(0) vec4<f32> {
    return vec4(in.color, 1.0);
}
