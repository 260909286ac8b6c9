// Choosing finer cells, and a tree, for a flock that fills little of its world. src/sim/search/zoom.rs says when.

import package::common::agent::{mark_active, mark_species};
import package::common::dispatch::{GROUP_SIZE, Thread, thread_index};
import package::generated::grid::Grid;
import package::generated::zoom::{PACKED, SURVEY_STRIDE};
import package::sim::search::entries::{sorted_entry, sorting};
import package::sim::search::grid::cell_of;
import package::sim::table::{TableRow, row_of};

var<storage, read_write> counts: array<atomic<u32>>;
// For each row of the table: the coarse grid, then the three finer ones.
var<storage> zooms: array<array<Grid, 4>>;
// For each row: the agents surveyed, then those of them that drew a high enough ticket for each finer grid, then
// PAIRS and IN_CLUMPS.
var<storage, read_write> votes: array<array<atomic<u32>, 6>>;
var<storage, read_write> new_table: array<TableRow>;

// Pairs of surveyed agents in one cell, and those in a cell that no even spread would fill so.
const PAIRS = 4u;
const IN_CLUMPS = 5u;
// With a tree, finer cells cost stragglers nothing. They are taken once an agent shares its cell with this many.
const CROWDING_TO_ZOOM = 32.0;

fn mean_in_a_cell(grid: Grid) -> f32 { return f32(grid.agents) / f32(max(grid.end_cell - grid.first_cell, 1u)); }

// The one id of a block that is surveyed, counted from the first entry's. Going by id picks the same agents in
// whatever order the entries are. The place in the block varies, in case a spawn file lets species take turns.
fn surveyed_in(block: u32) -> u32 { return block * SURVEY_STRIDE + (7u * block) % SURVEY_STRIDE; }

// Tickets come in any order, but how many of them pass a number does not depend on that.
@compute @workgroup_size(GROUP_SIZE)
fn survey(thread: Thread) {
    // In id order a thread goes straight to an agent to survey. In cell order it finds out whether it has one.
    @if(!PLAIN_SEARCH) let index = surveyed_in(thread_index(thread));
    @if(PLAIN_SEARCH) let index = thread_index(thread);
    if index >= sorting.entries { return; }
    let entry = sorted_entry(thread.id.z, index);
    let place = entry.id - sorting.first_id;
    if !mark_active(vec2u(entry.flags)) || place != surveyed_in(place / SURVEY_STRIDE) { return; }
    let row = row_of(thread.id.z, mark_species(vec2u(entry.flags)));
    let grid = zooms[row][0];
    if grid.can_zoom == 0u && grid.tree_leaves == 0u { return; }
    let ticket = atomicAdd(&counts[cell_of(grid, entry.position)], 1u);
    let ahead = SURVEY_STRIDE * ticket;
    // The cap keeps the sum within 32 bits.
    if ticket > 0u { atomicAdd(&votes[row][PAIRS], min(ticket, 4096u)); }
    if f32(ahead) >= 128.0 + 4.0 * mean_in_a_cell(grid) { atomicAdd(&votes[row][IN_CLUMPS], 1u); }
    atomicAdd(&votes[row][0], 1u);
    for (var zoom = 1u; zoom < 4u; zoom++) {
        if ahead >= PACKED << (3u * (zoom - 1u)) { atomicAdd(&votes[row][zoom], 1u); }
    }
}

// Each thread also zeroes four of the survey's counts, which the sort uses next.
@compute @workgroup_size(GROUP_SIZE)
fn choose_zoom(thread: Thread) {
    let row = thread_index(thread);
    for (var cell = 4u * row; cell < min(4u * row + 4u, sorting.cells); cell++) { atomicStore(&counts[cell], 0u); }
    if row >= arrayLength(&zooms) { return; }
    let surveyed = atomicExchange(&votes[row][0], 0u);
    let half = surveyed / 2u;
    var chosen = 0u;
    for (var zoom = 1u; zoom < 4u; zoom++) { chosen += u32(atomicExchange(&votes[row][zoom], 0u) > half); }

    // How many others share a cell with the mean agent.
    let crowding = f32(2u * SURVEY_STRIDE) * f32(atomicExchange(&votes[row][PAIRS], 0u)) / f32(max(surveyed, 1u));
    let has_clumps = atomicExchange(&votes[row][IN_CLUMPS], 0u) > 0u;
    let is_uneven = has_clumps || chosen > 0u || crowding > 2.5 + 1.5 * mean_in_a_cell(zooms[row][0]);
    let uses_tree = is_uneven && zooms[row][0].tree_leaves > 0u;
    var grid = zooms[row][max(chosen, u32(uses_tree && crowding > CROWDING_TO_ZOOM))];
    grid.uses_tree = u32(uses_tree);
    new_table[row].grid = grid;
}
