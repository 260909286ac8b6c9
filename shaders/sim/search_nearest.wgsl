// A template: adds the nearest of one species to a sorted list. src/sim/steering/glue.rs fills in the `$`.
// It searches a sphere sized for the neighbors that it wants, and widens it only while they are missing.

var<private> $list: array<Finalist, $room>;

fn $search(me: Agent, species: u32, radius: f32, wanted: f32, half_cosine: f32) {
    let grid = grid_of(species);
    let everyone = starts[grid.end_cell] - starts[grid.first_cell];
    let limit = min(radius, world.diagonal);
    let before = $list;
    var reach = min(guess_reach(grid, me.position, wanted), limit);
    var sampling = EVERY_CANDIDATE;
    // The widest reach known to hold too few, and the narrowest known to be over budget.
    var too_short = 0.0;
    var too_long = FAR;
    for (var attempt = 0u; attempt < 96u; attempt++) {
        $list = before;
        let window = window_around(grid, me.position, reach);
        let is_exact = sampling.stride == 1u;
        var candidates = 0u;
        var skip = sampling.phase;
        for (var row = window.first.yz; row.y <= window.last.z; row = next_row(window, row)) {
            let run = run_in_row(grid, window, row);
            candidates += run.end - run.start;
            let end = select(run.end, 0u, is_exact && candidates > world.neighbor_budget);
            var at = run.start + skip;
            for (; at < end; at += sampling.stride) {
                let slot = run_slot(run, at);
                let offset = offset_to(me.position, record_position(load_record(slot)));
                let squared = dot(offset, offset);
                if squared <= $list[$room - 1].squared && squared < radius * radius && slot != own_slot {
                    let found = Finalist(squared, tags[slot].x, slot);
                    if !$has_view || in_view(me, direction_to(me, offset, found.id), half_cosine) {
                        $insert
                    }
                }
            }
            skip = select(at - run.end, 0u, is_exact);
        }

        let over_budget = is_exact && candidates > world.neighbor_budget;
        if over_budget {
            too_long = reach;
        } else {
            candidates_examined += candidates / sampling.stride;
            let farthest = sqrt($list[$room - 1].squared);
            if farthest < reach || reach >= limit || candidates == everyone { break; }
            too_short = reach;
            too_long = select(too_long, FAR, too_long <= too_short);
            sampling = EVERY_CANDIDATE;
            reach = min(min(reach * 1.7, farthest * 1.001 + 1e-15), min(limit, too_long));
        }
        if reach >= too_long {
            if too_long - too_short > 0.25 * min(grid.width.z, limit) {
                reach = 0.5 * (too_short + too_long);
            } else if over_budget {
                sampling = sampling_of(candidates);
            }
        }
    }
}
