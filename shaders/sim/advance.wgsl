// Starts a step: moves the clock, the actors' orders and the wind on to the next row of the batch's schedule.

import package::common::dispatch::{GROUP_SIZE, Thread, thread_index};

struct Schedule {
    // The quads of the orders and of a whole row.
    order_quads: u32,
    row_quads: u32,
    // First a row in which each thread counts the steps, so that none waits for another. Then a row for each step.
    quads: array<vec4u>,
}

var<storage, read_write> schedule: Schedule;
var<storage, read_write> new_clock: vec4u;
var<storage, read_write> new_orders: array<vec4u>;
var<storage, read_write> new_drifts: array<vec4u>;

@compute @workgroup_size(GROUP_SIZE)
fn advance(thread: Thread) {
    let column = thread_index(thread);
    if column >= schedule.row_quads { return; }
    let row = schedule.quads[column].x + 1u;
    schedule.quads[column] = vec4u(row);
    let quad = schedule.quads[row * schedule.row_quads + column];
    if column == 0u {
        new_clock = quad;
    } else if column <= schedule.order_quads {
        new_orders[column - 1u] = quad;
    } else {
        new_drifts[column - 1u - schedule.order_quads] = quad;
    }
}
