// A template: shows the rules everyone of one species within a radius. src/sim/steering/glue.rs fills in the `$`.

fn $search(me: Agent, species: u32, radius: f32) {
    let grid = grid_of(species);
    let window = window_around(grid, me.position, radius);
    $save
    var sampling = EVERY_CANDIDATE;
    var in_my_spot = 0u;
    // Counting the candidates first would slow every search, so the rare one over budget starts again.
    for (var attempt = 0u; attempt < 2u; attempt++) {
        var candidates = 0u;
        var skip = sampling.phase;
        let weight = f32(sampling.stride);
        for (var row = window.first.yz; row.y <= window.last.z; row = next_row(window, row)) {
            let run = run_in_row(grid, window, row);
            candidates += run.end - run.start;
            let end = select(run.end, 0u, attempt == 0u && candidates > world.neighbor_budget);
            var at = run.start + skip;
            for (; at < end; at += sampling.stride) {
                let slot = run_slot(run, at);
                let record = load_record(slot);
                let offset = offset_to(me.position, record_position(record));
                let squared = dot(offset, offset);
                in_my_spot += u32(squared <= TINY);
                if squared < window.reach_squared && squared > TINY {
                    $visit(me, neighbor_at(species, slot, record, offset, offset * inverseSqrt(squared), weight), 0u);
                }
            }
            skip = select(at - run.end, 0u, attempt == 0u);
        }
        if attempt == 1u || candidates <= world.neighbor_budget {
            candidates_examined += candidates / sampling.stride;
            break;
        }
        $restore
        sampling = sampling_of(candidates);
    }

    // Those in the same spot need their ids, which the loop above is spared from loading.
    if in_my_spot > u32(species == OWN_SPECIES && sampling.stride == 1u) {
        let cell = cell_of(grid, me.position);
        let end = starts[cell + 1u];
        for (var slot = starts[cell] + sampling.phase; slot < end; slot += sampling.stride) {
            let record = load_record(slot);
            let offset = offset_to(me.position, record_position(record));
            if slot != own_slot && dot(offset, offset) <= TINY {
                let direction = parting_direction(me, tags[slot].x);
                $visit(me, neighbor_at(species, slot, record, vec3f(0.0), direction, f32(sampling.stride)), 0u);
            }
        }
    }
}
