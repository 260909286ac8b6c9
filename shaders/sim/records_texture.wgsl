// Neighbor records in a texture, which a software adapter reads faster and which no binding size limits.

@group(0) @binding(16) var new_records: texture_storage_2d<rgba32uint, write>;
@group(0) @binding(17) var records: texture_2d<u32>;

fn store_record(slot: u32, record: vec4u) { textureStore(new_records, record_texel(slot), record); }
fn load_record(slot: u32) -> vec4u { return textureLoad(records, record_texel(slot), 0); }
