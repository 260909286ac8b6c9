// A scent field's physics. Each pass reads `before` and writes `after`, or works on `after` in place.

import package::common::dispatch::{GROUP_SIZE, Thread, thread_index};
import package::generated::scenario::FLAT;
import package::generated::scent::COLUMN_DEPTH;
import package::sim::scent::field::{drift, field, field_index, field_wraps, wrapped_cell};

var<storage> before: array<f32>;
var<storage, read_write> after: array<f32>;
var<storage> quads_before: array<vec4f>;
var<storage, read_write> quads_after: array<vec4f>;
var<storage, read_write> low_words: array<vec4u>;
var<storage, read_write> high_words: array<vec4u>;
var<storage> heat: HeatKernel;
var<uniform> deposit_unit: vec4f;

struct HeatKernel {
    axis: u32,
    taps: u32,
    // From one cell away, outward.
    weights: array<f32>,
}

// Densities stop here, so that sums of them stay finite.
const DENSEST = 1e36;

fn decayed(density: vec4f) -> vec4f {
    let held = min(density, vec4f(DENSEST));
    return clamp(held - held * field.loss - field.fade, vec4f(0.0), vec4f(field.saturation));
}

// The thread's cell, where each thread takes `along_x` cells of a row.
fn cell_for(thread: Thread, along_x: i32) -> vec3i {
    let index = i32(thread_index(thread));
    let columns = (field.cells.x + along_x - 1) / along_x;
    let row = index / columns;
    return vec3i((index - row * columns) * along_x, row % field.cells.y, row / field.cells.y);
}

@compute @workgroup_size(GROUP_SIZE)
fn collect_deposits(thread: Thread) {
    let cell = cell_for(thread, 4);
    if cell.z >= field.cells.z { return; }
    let quad = field_index(cell) / 4u;
    quads_after[quad] += (vec4f(low_words[quad]) + vec4f(high_words[quad]) * 4294967296.0) * deposit_unit.x;
}

@compute @workgroup_size(GROUP_SIZE)
fn decay(thread: Thread) {
    let cell = cell_for(thread, 4);
    if cell.z >= field.cells.z { return; }
    let quad = field_index(cell) / 4u;
    quads_after[quad] = decayed(quads_after[quad]);
}

// Beyond a wall lies the edge cell again, so that nothing diffuses out.
fn index_near(cell: vec3i) -> u32 { return field_index(clamp(wrapped_cell(cell), vec3i(0), field.cells - 1)); }

fn quad_near(cell: vec3i) -> vec4f { return quads_before[index_near(cell) / 4u]; }

// Slow diffusion and decay in one pass. A thread walks four columns along z, and so reads each of them once.
@compute @workgroup_size(GROUP_SIZE)
fn diffuse_and_decay(thread: Thread) {
    var cell = cell_for(thread, 4);
    cell.z *= COLUMN_DEPTH;
    if cell.z >= field.cells.z { return; }
    let end = min(cell.z + COLUMN_DEPTH, field.cells.z);
    let last_lane = min(field.cells.x - 1 - cell.x, 3);
    let lanes = vec4i(0, 1, 2, 3);
    var behind = quad_near(cell - vec3i(0, 0, 1));
    var here = quad_near(cell);
    for (; cell.z < end; cell.z++) {
        let ahead = quad_near(cell + vec3i(0, 0, 1));
        let left = vec4f(before[index_near(cell - vec3i(1, 0, 0))], here.xyz);
        let beyond = before[index_near(cell + vec3i(last_lane + 1, 0, 0))];
        let right = select(here.yzww, vec4f(beyond), lanes == vec4i(last_lane));
        var change = field.spread.x * (left + right - 2.0 * here) + field.spread.z * (behind + ahead - 2.0 * here);
        if !FLAT {
            change += field.spread.y * (quad_near(cell - vec3i(0, 1, 0)) + quad_near(cell + vec3i(0, 1, 0)) - 2.0 * here);
        }
        quads_after[field_index(cell) / 4u] = decayed(here + change);
        behind = here;
        here = ahead;
    }
}

// A wall is a mirror.
fn mirrored(cell: vec3i) -> f32 {
    let inside = select(select(cell, 2 * field.cells - 1 - cell, cell >= field.cells), -1 - cell, cell < vec3i(0));
    return before[field_index(select(inside, wrapped_cell(cell), field_wraps()))];
}

// Fast diffusion along one axis, by the exact kernel of the lattice's heat equation.
@compute @workgroup_size(GROUP_SIZE)
fn convolve(thread: Thread) {
    let cell = cell_for(thread, 1);
    if cell.z >= field.cells.z { return; }
    let axis = vec3i(vec3u(heat.axis) == vec3u(0u, 1u, 2u));
    let here = before[field_index(cell)];
    var change = 0.0;
    for (var tap = heat.taps; tap > 0u; tap--) {
        let away = axis * i32(tap);
        change += heat.weights[tap - 1u] * (mirrored(cell - away) + mirrored(cell + away) - 2.0 * here);
    }
    after[field_index(cell)] = max(here + change, 0.0);
}

// Clean air blows in through a wall.
fn upwind(cell: vec3i) -> f32 {
    let source = wrapped_cell(cell);
    if any(source < vec3i(0)) || any(source >= field.cells) { return 0.0; }
    return before[field_index(source)];
}

@compute @workgroup_size(GROUP_SIZE)
fn blow(thread: Thread) {
    let cell = cell_for(thread, 1);
    if cell.z < field.cells.z { after[field_index(cell)] = upwind(cell - drift.shift); }
}

@compute @workgroup_size(GROUP_SIZE)
fn interpolate_drift(thread: Thread) {
    let cell = cell_for(thread, 1);
    if cell.z >= field.cells.z { return; }
    let t = abs(drift.offset);
    let back = vec3i(sign(drift.offset));
    var sum = 0.0;
    for (var z = 0; z <= abs(back.z); z++) {
        for (var y = 0; y <= abs(back.y); y++) {
            let row = cell - back * vec3i(0, y, z);
            let weight = select(1.0 - t.y, t.y, y == 1) * select(1.0 - t.z, t.z, z == 1);
            sum += weight * mix(upwind(row), upwind(row - vec3i(back.x, 0, 0)), t.x);
        }
    }
    after[field_index(cell)] = sum;
}
