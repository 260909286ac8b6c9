// Adds the nearest agents of one species to a sorted list.
//
// It searches a sphere sized for the neighbors that it wants, and widens it only while they are missing. Each such
// search of a kernel links an instance of this module beside a generated `list`.

import package::sim::context::Context;
import package::sim::math::FAR;
import package::sim::search::cursor::{has_hits, is_finished, is_over_budget, next_hits, start_cursor, take_hit};
import package::sim::search::nearest_list::{NearestEntry, guess_reach};
import package::sim::search::neighbors::{Agent, direction_to, in_view};
import package::sim::search::records::{load_record, record_id, record_position};
import package::sim::search::sorted::{Searcher, every_candidate, grid_of, sampling_of};
import package::sim::world::{offset_to, world};
import super::list::{HAS_VIEW, LENGTH, insert, list};

// Far more than widening and narrowing ever take. It makes plain that the loop ends.
const MOST_ROUNDS = 4096u;

fn search(
    context: ptr<function, Context>,
    searcher: ptr<function, Searcher>,
    me: Agent,
    species: u32,
    radius: f32,
    wanted: f32,
    half_cosine: f32,
) {
    let grid = grid_of(*context, species);
    let own_slot = (*searcher).own_slot;
    let limit = min(radius, world.diagonal);
    let before = list;
    let is_one_cell = grid.end_cell - grid.first_cell == 1u;
    var reach = select(min(guess_reach(grid, me.position, wanted), limit), limit, is_one_cell);
    var sampling = every_candidate(*context);
    // The widest reach known to hold too few, and the narrowest known to be over budget.
    var too_short = 0.0;
    var too_long = FAR;
    var attempts = 0u;
    for (var round = 0u; round < MOST_ROUNDS; round++) {
        list = before;
        var cursor = start_cursor(grid, me.position, own_slot, reach, sampling);
        loop {
            var hits = next_hits(grid, &cursor);
            if has_hits(hits) {
                loop {
                    let slot = take_hit(&hits);
                    let record = load_record(slot);
                    let offset = offset_to(me.position, record_position(record));
                    let squared = dot(offset, offset);
                    if squared <= list[LENGTH - 1].squared && squared < radius * radius && slot != own_slot {
                        let found = NearestEntry(squared, record_id(slot, record), slot);
                        if !HAS_VIEW || in_view(me, direction_to(*context, me, offset, found.id), half_cosine) {
                            insert(found);
                        }
                    }
                    if !has_hits(hits) { break; }
                }
            }
            if is_finished(cursor) { break; }
        }

        let over_budget = is_over_budget(cursor);
        if over_budget {
            too_long = reach;
        } else {
            (*searcher).candidates += cursor.candidates / sampling.stride;
            let farthest = sqrt(list[LENGTH - 1].squared);
            attempts++;
            if farthest < reach || reach >= limit || attempts == 96u { break; }
            too_short = reach;
            too_long = select(too_long, FAR, too_long <= too_short);
            sampling = every_candidate(*context);
            reach = min(min(reach * 1.7, farthest * 1.001 + 1e-15), min(limit, too_long));
        }
        if reach >= too_long {
            if too_long - too_short > 0.25 * min(grid.width.z, limit) {
                reach = 0.5 * (too_short + too_long);
            } else if over_budget {
                (*searcher).was_sampled = true;
                sampling = sampling_of(context, cursor.candidates);
            }
        }
    }
}
