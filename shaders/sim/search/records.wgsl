// The sorted copy of the agents that searches read: a record and a quantized position for each.

import package::generated::grid::{Grid, RECORD_ROW_BITS};
import package::generated::scenario::FLAT;
import package::sim::species::{pack_direction, unpack_direction};
import package::sim::world::world;

// Written as words, since threads that wrote parts of one vector would race.
var<storage, read_write> new_quantized: array<u32>;
// In a buffer, the records follow the quantized positions, which saves a binding.
@if(!RECORDS_IN_TEXTURE) var<storage> quantized: array<vec4u>;
// A software adapter reads a texture faster, and no binding size limits one.
@if(RECORDS_IN_TEXTURE) var new_records: texture_storage_2d<rgba32uint, write>;
@if(RECORDS_IN_TEXTURE) var records: texture_storage_2d<rgba32uint, read>;
@if(RECORDS_IN_TEXTURE) var quantized_texels: texture_storage_2d<rgba32uint, read>;

// What a neighbor search reads of an agent, in one load: its exact position and its heading.
fn pack_record(position: vec3f, heading: vec3f) -> vec4u {
    let bits = bitcast<vec3u>(position);
    return select(vec4u(bits, pack_direction(heading)), vec4u(bits.xz, pack_direction(heading), 0u), FLAT);
}

fn record_position(record: vec4u) -> vec3f {
    return bitcast<vec3f>(select(record.xyz, vec3u(record.x, 0u, record.y), FLAT));
}

fn record_heading(record: vec4u) -> vec3f { return unpack_direction(select(record.w, record.z, FLAT)); }

// A quantized position has 32 bits: the position's phase within a period of a few cells, in 11, 10 and 11 bits.
// Differences of phases wrap round by themselves, and are never longer than the true offsets.
fn phase_of(grid: Grid, position: vec3f) -> vec3u {
    return vec3u(fract((position - world.low) * grid.phase_frequency) * 65536.0) << vec3u(16u);
}

fn quantize(grid: Grid, position: vec3f) -> u32 {
    let phase = phase_of(grid, position);
    return (phase.x & 0xffe00000u) | ((phase.z >> 21u) << 10u) | (phase.y >> 22u);
}

fn record_texel(slot: u32) -> vec2u { return vec2u(slot & ((1u << RECORD_ROW_BITS) - 1u), slot >> RECORD_ROW_BITS); }

fn store_record(grid: Grid, slot: u32, record: vec4u) {
    @if(RECORDS_IN_TEXTURE) textureStore(new_records, record_texel(slot), record);
    @if(!RECORDS_IN_TEXTURE) {
        let word = 4u * (grid.first_record + slot);
        new_quantized[word] = record.x;
        new_quantized[word + 1u] = record.y;
        new_quantized[word + 2u] = record.z;
        new_quantized[word + 3u] = record.w;
    }
}

fn load_record(grid: Grid, slot: u32) -> vec4u {
    @if(RECORDS_IN_TEXTURE) return textureLoad(records, record_texel(slot));
    @if(!RECORDS_IN_TEXTURE) return quantized[grid.first_record + slot];
}

// The quantized positions of four slots.
fn load_quantized(quad: u32) -> vec4u {
    @if(RECORDS_IN_TEXTURE) return textureLoad(quantized_texels, record_texel(quad));
    @if(!RECORDS_IN_TEXTURE) return quantized[quad];
}
