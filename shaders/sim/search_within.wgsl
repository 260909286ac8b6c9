// A template: shows the rules everyone of one species within a radius. src/sim/steering/glue.rs fills in the `$`.

fn $search(me: Agent, species: u32, radius: f32) {
    let grid = grid_of(species);
    $save
    var sampling = EVERY_CANDIDATE;
    var shares_its_spot = false;
    // Counting the candidates first would slow every search, so the rare one over budget starts again.
    loop {
        var walk = start_walk(grid, me.position, radius, sampling);
        let weight = f32(sampling.stride);
        loop {
            var hits = sift(grid, &walk);
            // Three at a time, so that their loads and roots overlap.
            loop {
                let first = take_hit(&hits);
                let second = take_hit(&hits);
                let third = take_hit(&hits);
                let found = sight_three(me, grid, species, vec3u(first, second, third), weight);
                shares_its_spot |= any(found.squared <= vec3f(TINY));
                if found.squared.x > TINY && first != NOBODY { $visit(me, found.first, 0u); }
                if found.squared.y > TINY && second != NOBODY { $visit(me, found.second, 0u); }
                if found.squared.z > TINY && third != NOBODY { $visit(me, found.third, 0u); }
                if !has_hits(hits) { break; }
            }
            if is_finished(walk) { break; }
        }
        if !is_over_budget(walk) {
            candidates_examined += walk.candidates / sampling.stride;
            break;
        }
        $restore
        sampling = sampling_of(walk.candidates);
    }

    // Those in the same spot need their ids, which the loop above is spared from loading.
    if shares_its_spot || sampling.stride > 1u {
        let cell = cell_of(grid, me.position);
        let end = starts[cell + 1u];
        for (var slot = starts[cell] + sampling.phase; slot < end; slot += sampling.stride) {
            let record = load_record(grid, slot);
            let offset = offset_to(me.position, record_position(record));
            if slot != own_slot && dot(offset, offset) <= TINY {
                let direction = parting_direction(me, tags[slot].x);
                $visit(me, neighbor_at(species, slot, record, vec3f(0.0), direction, f32(sampling.stride)), 0u);
            }
        }
    }
}
