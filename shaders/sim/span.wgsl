// The ids of the one species that a kernel runs over.

import package::common::agent::{mark_active, mark_species};
import package::generated::species::SpeciesSpan;
import package::sim::context::{Context, context_for};
import package::sim::math::NOBODY;
import package::sim::world::world;

var<uniform> span: SpeciesSpan;

// A species' ids lie in one span, which a spawn file may interleave with another species'.
fn span_id(index: u32) -> u32 { return select(NOBODY, span.first + index, index < span.length); }

fn is_living_member(flags: u32) -> bool {
    return mark_species(vec2u(flags)) == span.species && mark_active(vec2u(flags));
}

fn member_context(world_index: u32, id: u32) -> Context {
    return context_for(world_index, span.species, id, span.on_ground != 0u);
}

// Where an agent is in the buffers that are in id order.
fn id_index(context: Context) -> u32 { return context.world_index * world.agents + context.id; }
