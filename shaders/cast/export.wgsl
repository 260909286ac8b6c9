// Places the creatures for a file, as a picture of the same moment does.

import package::cast::placement::{appearances, gait_of, load_creature, motion_of, nearest_frame};
import package::common::dispatch::{GROUP_SIZE, Thread, thread_index};
import package::generated::cast::Moment;
import package::generated::placements::{Batch, Placement};

var<uniform> shown: Moment;
var<uniform> batch: Batch;
// These two start at the batch's first creature. `drifts` is a short array of zeros if nobody has any.
var<storage> drifts: array<f32>;
var<storage, read_write> placements: array<Placement>;

@compute @workgroup_size(GROUP_SIZE)
fn place(thread: Thread) {
    let slot = thread_index(thread);
    if slot >= batch.count {
        return;
    }
    let index = batch.first + slot;
    let creature = load_creature(shown, index);
    let last_drift = drifts[min(slot, arrayLength(&drifts) - 1u)];
    let motion = motion_of(shown, index, creature, last_drift);
    let gait = gait_of(shown, appearances[creature.appearance], index, motion.drift, false);
    let drift = select(last_drift, motion.drift, creature.present);
    let frame = nearest_frame(gait, creature.rest);
    let flags = vec2u(vec2(creature.present, creature.jumped));
    placements[slot] = Placement(motion.rotation, creature.center, gait.phase, frame, drift, flags.x, flags.y);
}
