// Sums over a species, in a fixed order so that they repeat: each thread takes every SHARES-th agent.

struct Sums {
    heading: vec3f,
    count: f32,
    // Along a wrapped axis, the sines and cosines of the position's angle; along others, the position.
    sines: vec3f,
    speed: f32,
    cosines: vec3f,
    swirl: vec3f,
}

@group(0) @binding(4) var<storage> positions: array<Triple>;
@group(0) @binding(5) var<storage> velocities: array<Triple>;
@group(0) @binding(6) var<storage> marks: array<vec2u>;
@group(0) @binding(7) var<storage, read_write> shares: array<Sums>;
@group(0) @binding(8) var<storage, read_write> center: vec4f;

fn middle() -> vec3f { return 0.5 * (world.low + world.high); }

@compute @workgroup_size(GROUP_SIZE)
fn sum_motion(thread: Thread) {
    var sums = Sums();
    for (var index = thread_index(thread); index < traits.span; index += arrayLength(&shares)) {
        let id = span_id(index);
        if !is_living_member(marks[id]) { continue; }
        let velocity = from_triple(velocities[id]);
        let position = from_triple(positions[id]) - middle();
        let angle = 2.0 * PI * position * world.frequency;
        sums.heading += unit(velocity);
        sums.count += 1.0;
        sums.speed += speed_of(velocity);
        sums.sines += select(position, sin(angle), world.period > vec3f(0.0));
        sums.cosines += cos(angle);
    }
    shares[thread_index(thread)] = sums;
}

@compute @workgroup_size(1)
fn find_center(thread: Thread) {
    var sines = vec3f(0.0);
    var cosines = vec3f(1e-20);
    var count = 0.0;
    for (var share = 0u; share < arrayLength(&shares); share++) {
        sines += shares[share].sines;
        cosines += shares[share].cosines;
        count += shares[share].count;
    }
    let circular = atan2(sines, cosines) / (2.0 * PI) * world.period;
    center = vec4f(middle() + select(sines / max(count, 1.0), circular, world.period > vec3f(0.0)), 0.0);
}

@compute @workgroup_size(GROUP_SIZE)
fn sum_swirl(thread: Thread) {
    var swirl = vec3f(0.0);
    for (var index = thread_index(thread); index < traits.span; index += arrayLength(&shares)) {
        let id = span_id(index);
        if !is_living_member(marks[id]) { continue; }
        let offset = offset_to(center.xyz, from_triple(positions[id]));
        // An agent at the center, as a lone one is, has no direction from it but for rounding.
        let is_apart = length(offset) > 1e-6 * world.diagonal;
        swirl += select(vec3f(0.0), cross(unit(offset), unit(from_triple(velocities[id]))), is_apart);
    }
    shares[thread_index(thread)].swirl = swirl;
}
