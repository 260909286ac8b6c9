// Finding and loading the agent that a thread works on.

import package::common::agent::from_triple;
import package::generated::kernel::{IS_SORTED, ON_GROUND, OWN_SPECIES, SPEED_VARIES};
import package::sim::agents::{positions, velocities};
import package::sim::context::{Context, context_for, level};
import package::sim::math::{NOBODY, unit};
import package::sim::search::neighbors::Agent;
import package::sim::search::records::{load_record, record_position};
import package::sim::search::sorted::{Searcher, grid_of, starts, tags};
import package::sim::species::{span_id, species, speed_of};

struct Claim {
    // Its `id` is NOBODY for a thread that has no agent.
    context: Context,
    searcher: Searcher,
}

// Threads go in sorted order, so that those beside each other read the same candidates.
fn claim_agent(index: u32) -> Claim {
    var claim = Claim(context_for(span_id(index), ON_GROUND), Searcher(NOBODY, false, 0u));
    if IS_SORTED {
        let grid = grid_of(claim.context, OWN_SPECIES);
        claim.searcher.own_slot = starts[grid.first_cell] + index;
        claim.context.id = NOBODY;
        if claim.searcher.own_slot < starts[grid.end_cell] { claim.context.id = tags[claim.searcher.own_slot].x; }
    }
    return claim;
}

fn load_agent(context: Context, own_slot: u32) -> Agent {
    let id = context.id;
    let velocity = level(context, from_triple(velocities[id]));
    // The record is at hand, where `positions` would be a read from anywhere in memory.
    var position: vec3f;
    if IS_SORTED {
        position = level(context, record_position(load_record(grid_of(context, OWN_SPECIES), own_slot)));
    } else {
        position = level(context, from_triple(positions[id]));
    }
    let speed = select(species.max_speed, speed_of(velocity), SPEED_VARIES);
    return Agent(id, OWN_SPECIES, position, velocity, unit(velocity), speed, species.min_speed, species.max_speed);
}
