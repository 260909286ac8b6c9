// The numbers that may differ between the worlds of a run: a row for each world and species.
//
// They share one buffer because a kernel has few storage bindings.

import package::generated::grid::Grid;
import package::generated::scenario::{NUMBER_QUADS, ROW_SLOTS};
import package::generated::species::SpeciesParams;
import package::sim::world::world;

@if(!NUMBERS_IN_UNIFORMS) var<storage> table: array<TableRow>;
@if(NUMBERS_IN_UNIFORMS) var<uniform> table: array<TableRow, ROW_SLOTS>;

struct TableRow {
    params: SpeciesParams,
    grid: Grid,
    // The numbers of the species' rules.
    numbers: array<vec4f, NUMBER_QUADS>,
}

fn row_of(world_index: u32, species: u32) -> u32 { return world_index * world.rows + species; }
