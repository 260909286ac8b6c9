// A template: adds the nearest of one species to a sorted list. src/sim/steering/glue.rs fills in the `$`.
// It searches a sphere sized for the neighbors that it wants, and widens it only while they are missing.

var<private> $list: array<Finalist, $room>;

fn $search(me: Agent, species: u32, radius: f32, wanted: f32, half_cosine: f32) {
    let grid = grid_of(species);
    let limit = min(radius, world.diagonal);
    let before = $list;
    let is_one_cell = grid.end_cell - grid.first_cell == 1u;
    var reach = select(min(guess_reach(grid, me.position, wanted), limit), limit, is_one_cell);
    var sampling = EVERY_CANDIDATE;
    // The widest reach known to hold too few, and the narrowest known to be over budget.
    var too_short = 0.0;
    var too_long = FAR;
    var attempts = 0u;
    loop {
        $list = before;
        var walk = start_walk(grid, me.position, reach, sampling);
        loop {
            var hits = sift(grid, &walk);
            if has_hits(hits) {
                loop {
                    let slot = take_hit(&hits);
                    let offset = offset_to(me.position, record_position(load_record(grid, slot)));
                    let squared = dot(offset, offset);
                    if squared <= $list[$room - 1].squared && squared < radius * radius {
                        let found = Finalist(squared, tags[slot].x, slot);
                        if !$has_view || in_view(me, direction_to(me, offset, found.id), half_cosine) {
                            $insert
                        }
                    }
                    if !has_hits(hits) { break; }
                }
            }
            if is_finished(walk) { break; }
        }

        let over_budget = is_over_budget(walk);
        if over_budget {
            too_long = reach;
        } else {
            candidates_examined += walk.candidates / sampling.stride;
            let farthest = sqrt($list[$room - 1].squared);
            attempts++;
            if farthest < reach || reach >= limit || attempts == 96u { break; }
            too_short = reach;
            too_long = select(too_long, FAR, too_long <= too_short);
            sampling = EVERY_CANDIDATE;
            reach = min(min(reach * 1.7, farthest * 1.001 + 1e-15), min(limit, too_long));
        }
        if reach >= too_long {
            if too_long - too_short > 0.25 * min(grid.width.z, limit) {
                reach = 0.5 * (too_short + too_long);
            } else if over_budget {
                sampling = sampling_of(walk.candidates);
            }
        }
    }
}
