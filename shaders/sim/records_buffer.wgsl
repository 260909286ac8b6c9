// Neighbor records in the sketches' buffer, which saves a binding: one 16-byte load on a real GPU.

fn store_record(grid: Grid, slot: u32, record: vec4u) {
    let word = 4u * (grid.first_record + slot);
    new_sketches[word] = record.x;
    new_sketches[word + 1u] = record.y;
    new_sketches[word + 2u] = record.z;
    new_sketches[word + 3u] = record.w;
}

fn load_record(grid: Grid, slot: u32) -> vec4u { return sketches[grid.first_record + slot]; }
fn load_sketches(quad: u32) -> vec4u { return sketches[quad]; }
