@group(1) @binding(0) var<uniform> looks: array<Costume, COSTUMES>;
@group(1) @binding(1) var<uniform> draws: array<Draw, BINS>;
@group(1) @binding(2) var<storage, read> instances: array<Instance>;
@group(1) @binding(3) var<storage, read> poses: array<Pose>;

struct Corner {
    @builtin(instance_index) batch: u32,
    @location(0) position: vec3<f32>,
    @location(1) normal: vec3<f32>,
    @location(2) scales: vec2<f32>,
    // Accent, ivory, black and glow.
    @location(3) tint: vec4<f32>,
    // Gloss, translucency and the depth of the scales.
    @location(4) finish: vec4<f32>,
    // Joint, model, level of detail and copy.
    @location(5) place: vec4<u32>,
}

struct Posed {
    center: vec3<f32>,
    // From the center, in sizes. The spare copies of a last batch have none, and so no area.
    offset: vec3<f32>,
    normal: vec3<f32>,
    rest: u32,
}

fn posed(corner: Corner, bin: u32) -> Posed {
    let draw = corner.place.y * BINS_EACH + bin;
    let nth = corner.batch * draws[draw].copies + corner.place.w;
    let present = nth < draws[draw].count;
    let instance = instances[draws[draw].first + select(0u, nth, present)];
    let turn = vec4(unpack2x16snorm(instance.turn_xy), unpack2x16snorm(instance.turn_zw));
    let pose = poses[pose_index(corner.place.y, (instance.rest >> 9u) & 127u, corner.place.x)];
    let offset = rotate(turn, rotate(pose.turn, corner.position) + pose.shift.xyz);
    let normal = rotate(turn, rotate(pose.turn, corner.normal));
    return Posed(vec3(instance.x, instance.y, instance.z), offset * f32(present), normal, instance.rest);
}

@vertex
fn shadow_vertex(corner: Corner) -> @builtin(position) vec4<f32> {
    let body = posed(corner, DETAILS);
    return project_shadow(body.center + body.offset * looks[body.rest & 511u].size);
}

// Red multiplies up to the share of the light that gets through; alpha keeps the least depth.
@fragment
fn shadow_fragment(@builtin(position) at: vec4<f32>) -> @location(0) vec4<f32> {
    return vec4(vec3(frame.shade), at.z - 1.0 / 255.0);
}

struct Skin {
    @builtin(position) clip: vec4<f32>,
    @location(0) @interpolate(perspective, centroid) to_eye: vec3<f32>,
    @location(1) @interpolate(perspective, centroid) normal: vec3<f32>,
    // Alpha is its glow.
    @location(2) @interpolate(perspective, centroid) albedo: vec4<f32>,
    // Gloss, translucency, the depth of the scales and sunlight.
    @location(3) @interpolate(perspective, centroid) finish: vec4<f32>,
    @location(4) scales: vec2<f32>,
    @location(5) @interpolate(flat) haze: vec4<f32>,
}

fn skin(corner: Corner) -> Skin {
    let body = posed(corner, corner.place.z);
    let look = body.rest & 511u;
    let away = (frame.clip_from_world * vec4(body.center, 1.0)).w;
    let point = body.center + body.offset * drawn_size(looks[look].size, away);
    let own = unpack4x8unorm(body.rest).zw;
    let accent = looks[look].accent * (1.0 + (own.y - 0.5) * vec3(0.3, 1.0, 0.2));
    var albedo = mix(looks[look].color * (0.8 + 0.4 * own.y), accent, corner.tint.x);
    albedo = mix(albedo, vec3(0.9, 0.76, 0.52), corner.tint.y) * (1.0 - 0.96 * corner.tint.z);

    var out: Skin;
    out.clip = frame.clip_from_world * vec4(point, 1.0);
    out.to_eye = frame.eye - point;
    out.normal = body.normal;
    out.albedo = vec4(albedo, corner.tint.w);
    out.finish = vec4(corner.finish.xyz, own.x);
    out.scales = corner.scales;
    out.haze = haze(body.center);
    return out;
}

fn shade(in: Skin) -> vec3<f32> {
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
    return develop(mix(color, in.haze.rgb, in.haze.a));
}

@vertex
fn near_vertex(corner: Corner) -> Skin {
    return skin(corner);
}

@fragment
fn near_fragment(skin: Skin) -> @location(0) vec4<f32> {
    // Rows of scales, each row half a scale aside. They fade out before they would shimmer.
    let within = vec2(fract(skin.scales.x + 0.5 * floor(skin.scales.y)) * 2.0 - 1.0, 1.0 - fract(skin.scales.y));
    let dome = ease(1.1, 0.6, length(within * vec2(0.8, 1.0))) - 0.6;
    let depth = skin.finish.z * saturate(1.5 - 3.0 * length(fwidth(skin.scales)));
    var scaled = skin;
    scaled.albedo = vec4(skin.albedo.rgb * (1.0 + 0.75 * dome * depth), skin.albedo.a);
    scaled.finish.x *= 1.0 + 1.4 * dome * depth;
    return vec4(shade(scaled), 1.0);
}

// A creature of a few pixels is lit at its corners.
struct Speck {
    @builtin(position) clip: vec4<f32>,
    @location(0) @interpolate(perspective, centroid) color: vec3<f32>,
}

@vertex
fn far_vertex(corner: Corner) -> Speck {
    let out = skin(corner);
    return Speck(out.clip, shade(out));
}

@fragment
fn far_fragment(in: Speck) -> @location(0) vec4<f32> {
    return vec4(in.color, 1.0);
}
