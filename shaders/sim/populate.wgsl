// The first state of a species, and the host's edits to it.

import package::common::agent::{MARK_ACTIVE, from_triple, mark_species};
import package::common::dispatch::{GROUP_SIZE, Thread, thread_index};
import package::generated::edits::{Edit, PLACE, SWITCH_OFF, SWITCH_ON};
import package::sim::agents::{marks, place, positions, spawn, velocities};
import package::sim::context::context_for;
import package::sim::math::NOBODY;
import package::sim::random::{SPAWN_STREAM, start_stream};
import package::sim::species::{span_id, species};

var<storage> edits: array<Edit>;

@compute @workgroup_size(GROUP_SIZE)
fn spawn_all(thread: Thread) {
    var context = context_for(span_id(thread_index(thread)), species.on_ground != 0u);
    if context.id != NOBODY { spawn(&context); }
}

// Fits the uploaded rows of a spawn file to the species and the world.
@compute @workgroup_size(GROUP_SIZE)
fn fit_rows(thread: Thread) {
    let id = span_id(thread_index(thread));
    if id == NOBODY { return; }
    if mark_species(marks[id]) != species.index { return; }
    var context = context_for(id, species.on_ground != 0u);
    start_stream(&context, SPAWN_STREAM);
    place(&context, from_triple(positions[id]), from_triple(velocities[id]), MARK_ACTIVE);
}

@compute @workgroup_size(GROUP_SIZE)
fn apply_edits(thread: Thread) {
    let edit = edits[thread_index(thread)];
    if edit.changes == 0u { return; }
    var context = context_for(edit.id, species.on_ground != 0u);
    start_stream(&context, SPAWN_STREAM);
    if (edit.changes & PLACE) != 0u { place(&context, edit.position, edit.velocity, marks[edit.id].x & MARK_ACTIVE); }
    if (edit.changes & SWITCH_ON) != 0u { marks[edit.id].x |= MARK_ACTIVE; }
    if (edit.changes & SWITCH_OFF) != 0u { marks[edit.id].x &= ~MARK_ACTIVE; }
}
