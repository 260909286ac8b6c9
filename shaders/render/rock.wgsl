// Obstacles, the mesas on the horizon and the teapot.

struct Stone {
    @location(0) position: vec3<f32>,
    @location(1) normal: vec3<f32>,
    // x: how much sand covers it. y: pale trim. z: how hidden from the sky it is.
    @location(3) tint: vec4<f32>,
    // x: glaze.
    @location(4) finish: vec4<f32>,
    // The instance: its middle and its turn about y; its half-extents and the height of its strata.
    @location(6) center: vec4<f32>,
    @location(7) half: vec4<f32>,
}

struct Rock {
    @builtin(position) clip: vec4<f32>,
    @location(0) offset: vec3<f32>,
    @location(1) normal: vec3<f32>,
    @location(2) uv: vec2<f32>,
    @location(3) paint: vec4<f32>,
    @location(4) haze: vec4<f32>,
}

fn turned(stone: Stone, v: vec3<f32>) -> vec3<f32> {
    return rotate(vec4(0.0, sin(stone.center.w / 2.0), 0.0, cos(stone.center.w / 2.0)), v);
}

fn placed(stone: Stone) -> vec3<f32> {
    return stone.center.xyz + turned(stone, stone.position * stone.half.xyz);
}

@vertex
fn shadow_vertex(stone: Stone) -> @builtin(position) vec4<f32> {
    return project_shadow(placed(stone));
}

@vertex
fn rock_vertex(stone: Stone) -> Rock {
    let point = placed(stone);
    var out: Rock;
    out.clip = project_scenery(point);
    out.offset = point - frame.eye;
    out.normal = normalize(turned(stone, stone.normal / stone.half.xyz));
    out.uv = vec2(dot(point.xz, vec2(0.9, 0.7)), point.y + 0.04 * point.x) / stone.half.w;
    out.paint = vec4(stone.tint.xyz, stone.finish.x);
    out.haze = haze(point);
    return out;
}

@fragment
fn rock_fragment(in: Rock) -> @location(0) vec4<f32> {
    let to_eye = -normalize(in.offset);
    let across = cross(normalize(dpdx(in.offset)), normalize(dpdy(in.offset)));
    let facet = normalize(across) * sign(dot(across, to_eye));
    let sand = in.paint.x;
    let glaze = in.paint.w;
    let texel = (textureSample(rock_tile, tiled, in.uv).rgb - 0.5) * (1.0 - sand) * (1.0 - glaze);
    let rounded = normalize(in.normal) * select(-1.0, 1.0, dot(in.normal, facet) > 0.0);
    let bump = vec3(texel.x * facet.z, -texel.y, -texel.x * facet.x) * 1.1 * (1.0 - facet.y * facet.y);
    let normal = normalize(mix(facet, rounded, max(glaze, sand)) + bump);

    let tone = texel.z * 2.0;
    var albedo = mix(vec3(0.50, 0.15, 0.075), vec3(0.70, 0.27, 0.11), ease(-0.8, 0.05, tone));
    albedo = mix(albedo, vec3(0.86, 0.50, 0.23), ease(0.15, 0.75, tone));
    albedo = mix(albedo, SAND * vec3(0.92, 0.86, 0.86), max(sand, 0.6 * ease(0.6, 0.95, facet.y)));
    albedo = mix(albedo, mix(vec3(0.02, 0.33, 0.40), vec3(0.9, 0.8, 0.6), in.paint.y), glaze);

    let at = shadow_coordinates(frame.eye + in.offset + (facet * 0.002 + frame.light * 0.0012) * frame.scale);
    let open = past_rocks(at) * past_flock(at);
    let facing = max(dot(normal, frame.light), 0.0);
    let direct = mix(facing * 1.3 / (1.0 + 0.4 * facing) * (1.0 - 0.7 * in.paint.z), sunlit_sand(normal), sand);
    // In the shade one side takes the sand's warmth and the other the sky's blue, so that facets still differ.
    let aside = dot(normal.xz, frame.light.zx * vec2(1.0, -1.0));
    let tint = mix(vec3(0.55, 0.75, 1.9), vec3(1.75, 1.6, 2.0), saturate(0.5 + 0.6 * aside + 0.45 * normal.y));
    let shade = mix(ambient(normal) * tint, frame.ambient * SHADE, sand);
    let sky = shade * left_of_shade(direct * open) * (1.0 - in.paint.z);
    let shine = pow(max(dot(normal, normalize(frame.light + to_eye)), 0.0), 70.0) * glaze;
    let color = albedo * sky + frame.light_color * open * (albedo * direct + shine);
    return vec4(develop(mix(color, in.haze.rgb, in.haze.a)), 1.0);
}
