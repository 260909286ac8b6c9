// Visits everyone of one species within a radius.
//
// Each such search of a kernel links an instance of this module beside a generated `rules`, whose `visit` shows a
// neighbor to the rules.

import package::sim::context::Context;
import package::sim::math::{NOBODY, TINY};
import package::sim::search::grid::cell_of;
import package::sim::search::neighbors::{Agent, load_three, neighbor_at, parting_direction};
import package::sim::search::prefilter::{has_hits, is_finished, is_over_budget, next_hits, start_cursor, take_hit};
import package::sim::search::records::{load_record, record_position};
import package::sim::search::sorted::{EVERY_CANDIDATE, Sampling, Searcher, grid_of, sampling_of, starts, tags};
import package::sim::world::offset_to;
import super::rules::visit;

struct Search {
    species: u32,
    radius: f32,
    sampling: Sampling,
    shares_its_spot: bool,
}

fn start_search(species: u32, radius: f32) -> Search { return Search(species, radius, EVERY_CANDIDATE, false); }

// Counting the candidates first would slow every search. So the rare one that passes the budget returns false,
// and the caller undoes its visits and calls again for a sample.
fn visit_neighbors(
    context: ptr<function, Context>,
    searcher: ptr<function, Searcher>,
    me: Agent,
    search: ptr<function, Search>,
) -> bool {
    let species = (*search).species;
    let sampling = (*search).sampling;
    let grid = grid_of(*context, species);
    var cursor = start_cursor(grid, me.position, (*searcher).own_slot, (*search).radius, sampling);
    let weight = f32(sampling.stride);
    loop {
        var hits = next_hits(grid, &cursor);
        // Three at a time, so that their loads and roots overlap.
        loop {
            let first = take_hit(&hits);
            let second = take_hit(&hits);
            let third = take_hit(&hits);
            let found = load_three(me, grid, species, vec3u(first, second, third), weight);
            (*search).shares_its_spot |= any(found.squared <= vec3f(TINY));
            if found.squared.x > TINY && first != NOBODY { visit(context, me, found.first, 0u); }
            if found.squared.y > TINY && second != NOBODY { visit(context, me, found.second, 0u); }
            if found.squared.z > TINY && third != NOBODY { visit(context, me, found.third, 0u); }
            if !has_hits(hits) { break; }
        }
        if is_finished(cursor) { break; }
    }
    if is_over_budget(cursor) {
        (*searcher).was_sampled = true;
        (*search).sampling = sampling_of(context, cursor.candidates);
        return false;
    }
    (*searcher).candidates += cursor.candidates / sampling.stride;
    return true;
}

// Those in the same spot need their ids, which the loop above is spared from loading.
fn visit_own_spot(context: ptr<function, Context>, own_slot: u32, me: Agent, search: Search) {
    let species = search.species;
    let sampling = search.sampling;
    if search.shares_its_spot || sampling.stride > 1u {
        let grid = grid_of(*context, species);
        let cell = cell_of(grid, me.position);
        let end = starts[cell + 1u];
        for (var slot = starts[cell] + sampling.phase; slot < end; slot += sampling.stride) {
            let record = load_record(grid, slot);
            let offset = offset_to(me.position, record_position(record));
            if slot != own_slot && dot(offset, offset) <= TINY {
                let direction = parting_direction(me, tags[slot].x);
                let other = neighbor_at(species, slot, record, vec3f(0.0), direction, f32(sampling.stride));
                visit(context, me, other, 0u);
            }
        }
    }
}
