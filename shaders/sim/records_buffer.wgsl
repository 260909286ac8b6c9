// Neighbor records in a storage buffer: one 16-byte load on a real GPU.

@group(0) @binding(16) var<storage, read_write> new_records: array<vec4u>;
@group(0) @binding(17) var<storage> records: array<vec4u>;

fn store_record(slot: u32, record: vec4u) { new_records[slot] = record; }
fn load_record(slot: u32) -> vec4u { return records[slot]; }
