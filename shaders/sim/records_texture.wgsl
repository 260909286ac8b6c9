// Neighbor records in a texture, which a software adapter reads faster and which no binding size limits.

const RECORD_ROW_BITS = 12u;

@group(0) @binding(18) var new_records: texture_storage_2d<rgba32uint, write>;
@group(0) @binding(19) var records: texture_storage_2d<rgba32uint, read>;
@group(0) @binding(20) var sketch_texels: texture_storage_2d<rgba32uint, read>;

fn record_texel(slot: u32) -> vec2u { return vec2u(slot & ((1u << RECORD_ROW_BITS) - 1u), slot >> RECORD_ROW_BITS); }

fn store_record(grid: Grid, slot: u32, record: vec4u) { textureStore(new_records, record_texel(slot), record); }
fn load_record(grid: Grid, slot: u32) -> vec4u { return textureLoad(records, record_texel(slot)); }
fn load_sketches(quad: u32) -> vec4u { return textureLoad(sketch_texels, record_texel(quad)); }
