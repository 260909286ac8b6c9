// Emitters spread their amount as a Gaussian, normalized over the cells that it touches.

import package::common::agent::ActorState;
import package::common::dispatch::{GROUP_SIZE, Thread, thread_index};
import package::generated::emitter::Emitter;
import package::generated::scenario::ACTORS;
import package::sim::math::NOBODY;
import package::sim::scent::field::{drift_in, field, field_index, field_wraps, wrapped_cell};
import package::sim::search::entries::own_entry;
import package::sim::span::is_living_member;
import package::sim::species::FIRST_GATE_BIT;
import package::sim::world::{confine, world};

var<uniform> layers: vec4u;
// For each world.
@if(!NUMBERS_IN_UNIFORMS) var<storage> emitters: array<Emitter>;
@if(NUMBERS_IN_UNIFORMS) var<uniform> emitters: array<Emitter, 1>;
var<storage, read_write> density: array<f32>;
var<storage> actors: array<ActorState>;
// A species deposits in fixed point, with a carry, so that the order of the additions does not matter.
var<storage, read_write> low_words: array<atomic<u32>>;
var<storage, read_write> high_words: array<atomic<u32>>;

struct Footprint {
    world_index: u32,
    sharpness: vec3f,
    first: vec3i,
    count: vec3i,
    // In cells, from the first one's center.
    center: vec3f,
    // The exponent of the nearest cell, taken off so that a narrow Gaussian does not vanish.
    floor: vec3f,
    total: f32,
}

// The Gaussian's three factors, at that many cells from the first along each axis.
fn factors(footprint: Footprint, along: vec3i) -> vec3f {
    let apart = vec3f(along) - footprint.center;
    return exp(min(footprint.floor - footprint.sharpness * apart * apart, vec3f(0.0)));
}

fn footprint_at(world_index: u32, emitter: Emitter, position: vec3f) -> Footprint {
    let top = field.cells - 1;
    let exact = (confine(position).position - world.low) * field.per_unit - drift_in(world_index).before - 0.5;
    let center = select(clamp(exact, vec3f(-0.5), vec3f(top) + 0.5), exact, field_wraps());
    let rounded = vec3i(floor(center + 0.5));
    let nearest = select(clamp(rounded, vec3i(0), top), rounded, field_wraps());
    let first = select(max(nearest - emitter.reach, vec3i(0)), nearest - min(emitter.reach, top / 2), field_wraps());
    let last = min(nearest + emitter.reach, select(top, first + top, field_wraps()));
    let off = vec3f(nearest) - center;

    let exponent = emitter.sharpness * off * off;
    let count = last - first + 1;
    var footprint = Footprint(world_index, emitter.sharpness, first, count, center - vec3f(first), exponent, 0.0);
    var sums = vec3f(0.0);
    for (var along = 0; any(vec3i(along) < footprint.count); along++) {
        sums += select(vec3f(0.0), factors(footprint, vec3i(along)), vec3i(along) < footprint.count);
    }
    footprint.total = sums.x * sums.y * sums.z;
    return footprint;
}

fn share_of(footprint: Footprint, along: vec3i) -> f32 {
    let each = factors(footprint, along);
    return each.x * each.y * each.z / footprint.total;
}

fn index_of(footprint: Footprint, along: vec3i) -> u32 {
    return field_index(footprint.world_index, wrapped_cell(footprint.first + along));
}

// One actor's or the host's deposit, a row of cells to each thread.
@compute @workgroup_size(GROUP_SIZE)
fn deposit_one(thread: Thread) {
    let emitter = emitters[thread.id.z];
    var position = emitter.position;
    if emitter.actor != NOBODY {
        let actor = actors[thread.id.z * ACTORS + emitter.actor];
        if actor.is_active == 0u { return; }
        position = actor.position;
    }
    let footprint = footprint_at(thread.id.z, emitter, position);
    let row = i32(thread_index(thread));
    var along = vec3i(0, row % footprint.count.y, row / footprint.count.y);
    if along.z >= footprint.count.z { return; }
    for (; along.x < footprint.count.x; along.x++) {
        density[index_of(footprint, along)] += emitter.amount * share_of(footprint, along);
    }
}

fn add_units(index: u32, units: f32) {
    let whole_words = floor(units / 4294967296.0);
    let low = u32(units - whole_words * 4294967296.0);
    let high = u32(whole_words) + u32(atomicAdd(&low_words[index], low) > ~low);
    if high > 0u { atomicAdd(&high_words[index], high); }
}

// A species' deposits. Each world has several layers of the dispatch, which share a wide footprint between them.
@compute @workgroup_size(GROUP_SIZE)
fn deposit_species(thread: Thread) {
    let world_index = thread.id.z / layers.x;
    let emitter = emitters[world_index];
    let entry = own_entry(world_index, thread_index(thread));
    if !is_living_member(entry.flags) || ((entry.flags >> FIRST_GATE_BIT) & emitter.gate) != emitter.gate { return; }
    let footprint = footprint_at(world_index, emitter, entry.position);
    for (var z = i32(thread.id.z - world_index * layers.x); z < footprint.count.z; z += i32(layers.x)) {
        for (var y = 0; y < footprint.count.y; y++) {
            for (var x = 0; x < footprint.count.x; x++) {
                let along = vec3i(x, y, z);
                add_units(index_of(footprint, along), round(emitter.amount * share_of(footprint, along)));
            }
        }
    }
}
