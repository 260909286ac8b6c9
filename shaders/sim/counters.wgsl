// The run's totals, and the catches since they were last read.

import package::generated::counters::{COUNTERS, CatchRecord, FIRST_CAUGHT};
import package::sim::context::Context;
import package::sim::world::clock;

var<storage, read_write> counters: Counters;

struct Counters {
    // Each has 64 bits, as a pair of words.
    totals: array<atomic<u32>, 2u * COUNTERS>,
    logged: atomic<u32>,
    catches: array<CatchRecord>,
}

fn count_one(context: Context, counter: u32) {
    let low = 2u * counter;
    if atomicAdd(&counters.totals[low], 1u) == 0xffffffffu { atomicAdd(&counters.totals[low + 1u], 1u); }
}

fn log_catch(context: Context, species: u32, position: vec3f, hunter: u32) {
    count_one(context, FIRST_CAUGHT + species);
    // The count stops short of overflow in a run that never reads its catches.
    if atomicLoad(&counters.logged) < 0x80000000u {
        let entry = atomicAdd(&counters.logged, 1u);
        if entry < arrayLength(&counters.catches) {
            counters.catches[entry] = CatchRecord(position, context.id, clock.step, hunter);
        }
    }
}
