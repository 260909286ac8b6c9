// Sums over a species, in a fixed order so that they repeat: with N threads, each takes every Nth agent.

import package::common::agent::{Triple, from_triple};
import package::common::dispatch::{GROUP_SIZE, Thread, thread_index};
import package::sim::math::{PI, unit};
import package::sim::species::{is_living_member, span_id, species, speed_of};
import package::sim::world::{offset_to, world};

struct Sums {
    heading: vec3f,
    count: f32,
    // Along a wrapped axis, the sines and cosines of the position's angle; along others, the position.
    sines: vec3f,
    speed: f32,
    cosines: vec3f,
    rotation: vec3f,
}

var<storage> positions: array<Triple>;
var<storage> velocities: array<Triple>;
var<storage> marks: array<vec2u>;
var<storage, read_write> partial_sums: array<Sums>;
var<storage, read_write> center: vec4f;

fn middle() -> vec3f { return 0.5 * (world.low + world.high); }

@compute @workgroup_size(GROUP_SIZE)
fn sum_motion(thread: Thread) {
    var sums = Sums();
    for (var index = thread_index(thread); index < species.span; index += arrayLength(&partial_sums)) {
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
    partial_sums[thread_index(thread)] = sums;
}

@compute @workgroup_size(1)
fn find_center(thread: Thread) {
    var sines = vec3f(0.0);
    var cosines = vec3f(1e-20);
    var count = 0.0;
    for (var part = 0u; part < arrayLength(&partial_sums); part++) {
        sines += partial_sums[part].sines;
        cosines += partial_sums[part].cosines;
        count += partial_sums[part].count;
    }
    let circular = atan2(sines, cosines) / (2.0 * PI) * world.period;
    center = vec4f(middle() + select(sines / max(count, 1.0), circular, world.period > vec3f(0.0)), 0.0);
}

@compute @workgroup_size(GROUP_SIZE)
fn sum_rotation(thread: Thread) {
    var rotation = vec3f(0.0);
    for (var index = thread_index(thread); index < species.span; index += arrayLength(&partial_sums)) {
        let id = span_id(index);
        if !is_living_member(marks[id]) { continue; }
        let offset = offset_to(center.xyz, from_triple(positions[id]));
        // An agent at the center, as a lone one is, has no direction from it but for rounding.
        let is_apart = length(offset) > 1e-6 * world.diagonal;
        rotation += select(vec3f(0.0), cross(unit(offset), unit(from_triple(velocities[id]))), is_apart);
    }
    partial_sums[thread_index(thread)].rotation = rotation;
}
