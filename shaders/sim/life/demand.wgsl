// What the agents ask of each cell of the scents that are taken, and the share of that which the cell gives.
//
// A cell has three words of demand, with 40 bits after the point, so that the order of the additions does not matter.
// The fourth is the share.

import package::common::dispatch::{GROUP_SIZE, Thread, thread_index};
import package::generated::demand::TakenField;
import package::sim::agents::{memory, memory_index};
import package::sim::context::Context;
import package::sim::formula::or_else;
import package::sim::life::resting_scent::drift_of;
import package::sim::scent::rounding::unbiased_sum;
import package::sim::world::world;

var<storage, read_write> demands: array<atomic<u32>>;
var<uniform> taken: TakenField;
var<storage, read_write> density: array<f32>;

// So that the demands of 2^24 agents fit.
const LARGEST_ASK = 4294967296.0;
// Plain rounding is right to 0.05% for a loss that is not this many times smaller than the density.
const SMALL_RATIO = 8192.0;
const WORD = 4294967296.0;

// An agent keeps what it asked for and where, so that it need not work those out again and perhaps round otherwise.
fn ask_for(context: Context, word: u32, field: TakenField, position: vec3f, rate: f32) {
    let cells = vec3f(field.cells);
    let at = floor((position - world.low) * field.per_unit - drift_of(field.scent, context.world_index).after);
    let inside = select(at, at - cells * floor((at + 0.5) / cells), world.period > vec3f(0.0));
    let cell = vec3u(clamp(inside, vec3f(0.0), cells - 1.0));
    let first = first_word(field, context.world_index, cell.x + field.cells.x * (cell.y + field.cells.y * cell.z));
    let amount = clamp(or_else(rate, 0.0) * world.dt, 0.0, LARGEST_ASK);
    memory[memory_index(context) + word] = bitcast<u32>(amount);
    memory[memory_index(context) + word + 1u] = first - first_word(field, context.world_index, 0u);
    if amount == 0.0 { return; }

    let high = floor(amount / 16777216.0);
    let rest = (amount - high * 16777216.0) * 256.0;
    let low = u32(fract(rest) * WORD);
    let middle = u32(rest) + u32(atomicAdd(&demands[first], low) > ~low);
    let top = u32(high) + u32(atomicAdd(&demands[first + 1u], middle) > ~middle);
    if top > 0u { atomicAdd(&demands[first + 2u], top); }
}

fn first_word(field: TakenField, world_index: u32, cell: u32) -> u32 {
    return 4u * (world_index * field.all_cells + field.first_cell + cell);
}

fn received(context: Context, word: u32, field: TakenField) -> f32 {
    let first = first_word(field, context.world_index, 0u) + memory[memory_index(context) + word + 1u];
    return bitcast<f32>(memory[memory_index(context) + word]) * bitcast<f32>(atomicLoad(&demands[first + 3u]));
}

@compute @workgroup_size(GROUP_SIZE)
fn settle_demands(thread: Thread) {
    let cell = thread_index(thread);
    let rows = taken.cells.y * taken.cells.z;
    if cell >= taken.cells.x * rows { return; }
    let first = first_word(taken, thread.id.z, cell);
    let words = vec3u(atomicLoad(&demands[first]), atomicLoad(&demands[first + 1u]), atomicLoad(&demands[first + 2u]));
    var share = 0.0;
    if any(words != vec3u(0u)) {
        let index = cell % taken.cells.x + taken.pitch * (cell / taken.cells.x + rows * thread.id.z);
        let asked = (f32(words.z) * 16777216.0 + (f32(words.y) + f32(words.x) / WORD) / 256.0) / taken.cell_volume;
        let held = density[index];
        share = select(held / asked, 1.0, asked <= held);
        density[index] = max(unbiased_sum(vec4f(held), vec4f(-asked), vec4f(SMALL_RATIO * asked)).x, 0.0);
        atomicStore(&demands[first], 0u);
        atomicStore(&demands[first + 1u], 0u);
        atomicStore(&demands[first + 2u], 0u);
    }
    atomicStore(&demands[first + 3u], bitcast<u32>(share));
}
