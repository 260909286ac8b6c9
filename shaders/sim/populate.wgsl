// The first state of a species, and the host's edits to it.

const EDIT_PLACE = 1u;
const EDIT_ON = 2u;
const EDIT_OFF = 4u;

@group(0) @binding(8) var<storage> edits: array<Edit>;

@compute @workgroup_size(GROUP_SIZE)
fn spawn_all(thread: Thread) {
    on_ground = traits.on_ground != 0u;
    let id = span_id(thread_index(thread));
    if id != NOBODY { spawn(id); }
}

// Fits the uploaded rows of a spawn file to the species and the world.
@compute @workgroup_size(GROUP_SIZE)
fn settle_rows(thread: Thread) {
    on_ground = traits.on_ground != 0u;
    let id = span_id(thread_index(thread));
    if id == NOBODY { return; }
    if mark_species(marks[id]) != traits.species { return; }
    start_stream(id, SPAWN_STREAM);
    place(id, from_triple(positions[id]), from_triple(velocities[id]), MARK_ACTIVE);
}

@compute @workgroup_size(GROUP_SIZE)
fn apply_edits(thread: Thread) {
    on_ground = traits.on_ground != 0u;
    let edit = edits[thread_index(thread)];
    if edit.what == 0u { return; }
    start_stream(edit.id, SPAWN_STREAM);
    if (edit.what & EDIT_PLACE) != 0u { place(edit.id, edit.position, edit.velocity, marks[edit.id].x & MARK_ACTIVE); }
    if (edit.what & EDIT_ON) != 0u { marks[edit.id].x |= MARK_ACTIVE; }
    if (edit.what & EDIT_OFF) != 0u { marks[edit.id].x &= ~MARK_ACTIVE; }
}
