// A species' grid. Cells are numbered along x first, so each row of cells is one range of sorted agents.
//
// Where cells as small as the radius would outnumber the agents by far, the grid holds one tile of them
// and repeats it across the world. Agents from other tiles are then candidates that fail the distance test.

fn grid_coordinates(grid: Grid, position: vec3f) -> vec3f { return (position - world.low) * grid.per_unit; }

fn into_tile(cell: vec3f, tile: vec3f) -> vec3f { return cell - tile * floor((cell + 0.5) / tile); }

fn cell_index(grid: Grid, cell: vec3f) -> u32 {
    let at = vec3u(into_tile(cell, grid.tile));
    return grid.first_cell + at.x + u32(grid.tile.x) * (at.y + u32(grid.tile.y) * at.z);
}

fn cell_of(grid: Grid, position: vec3f) -> u32 {
    return cell_index(grid, clamp(floor(grid_coordinates(grid, position)), vec3f(0.0), grid.cells - 1.0));
}

// What a neighbor search reads of an agent, in one load: its exact position and its heading.
fn pack_record(position: vec3f, heading: vec3f) -> vec4u {
    let bits = bitcast<vec3u>(position);
    return select(vec4u(bits, pack_direction(heading)), vec4u(bits.xz, pack_direction(heading), 0u), FLAT);
}

fn record_position(record: vec4u) -> vec3f {
    return bitcast<vec3f>(select(record.xyz, vec3u(record.x, 0u, record.y), FLAT));
}

fn record_heading(record: vec4u) -> vec3f { return unpack_direction(select(record.w, record.z, FLAT)); }

// A sketch is a position in 32 bits: its phase within a period of a few cells, in 11, 10 and 11 bits.
// Differences of phases wrap round by themselves, and are never longer than the true offsets.
fn phase_of(grid: Grid, position: vec3f) -> vec3u {
    return vec3u(fract((position - world.low) * grid.sketch_frequency) * 65536.0) << vec3u(16u);
}

fn sketch_of(grid: Grid, position: vec3f) -> u32 {
    let phase = phase_of(grid, position);
    return (phase.x & 0xffe00000u) | ((phase.z >> 21u) << 10u) | (phase.y >> 22u);
}

// Words, since threads that wrote parts of one vector would race.
@group(0) @binding(16) var<storage, read_write> new_sketches: array<u32>;
@group(0) @binding(17) var<storage> sketches: array<vec4u>;
