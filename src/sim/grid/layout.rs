//! Each species' grid, as the kernels read it.

use glam::{DVec3, Vec3};

use super::plan::{Habitat, Plan};
use super::{SMALL_POPULATION, zoom};
use crate::Scenario;
use crate::sim::sight::Sight;
use crate::sim::state::State;
use crate::sim::uniforms::{Grid, extent, wrapped_axes};

/// A cell with more agents than this is split before they are ranked.
const CROWD: u32 = 64;
/// The period of a sketch. Past half of it a sketch rules nobody out; a longer one is blurrier.
const ROWS_IN_A_PERIOD: f64 = 8.0;
/// A sketch is right to one part in 2,048 of its period. This allows for rounding too.
const SKETCH_STEPS: f64 = 1900.0;

/// For each species, its grid and then any finer ones that a step may choose. One that is not sorted has no cells.
pub(in crate::sim) fn grids(scenario: &Scenario, state: &State) -> Vec<Vec<Grid>> {
    let (sights, counts) = (Sight::all(scenario), &state.roster.counts);
    let (size, wraps) = (extent(&scenario.world), wrapped_axes(&scenario.world));
    let mut next_cell = 0;
    let of_species = |species: usize| {
        if !state.sorted[species] {
            return vec![Grid::default()];
        }
        let ground = scenario.species[species].ground;
        let habitat = Habitat { size: if ground { size.with_y(0.0) } else { size }, wraps, agents: counts[species] };
        let searches = sights.iter().filter(|(_, sight)| sight.searches(species));
        let plan = habitat.plan(&searches.map(|(by, sight)| (counts[*by], sight)).collect::<Vec<_>>());
        let first_cell = next_cell;
        next_cell += plan.tile.element_product();
        let plans = std::iter::once(plan).chain(zoom::finer_plans(&plan, counts[species]));
        plans.map(|plan| grid(&plan, size, wraps, first_cell, state.sort.agents)).collect()
    };
    (0..counts.len()).map(of_species).collect()
}

fn grid(plan: &Plan, size: DVec3, wraps: [bool; 3], first_cell: u32, sorted_agents: u32) -> Grid {
    let (cells, has_extent) = (plan.cells.as_dvec3(), size.cmpgt(DVec3::ZERO));
    // A whole number of periods spans the world, so that phases agree across a seam.
    let wanted = ROWS_IN_A_PERIOD * size.z / cells.z;
    let periods = (size / wanted).floor().max(DVec3::ONE);
    let period = DVec3::select(wraps.into(), size / periods, DVec3::splat(wanted).min(2.0 * size));
    Grid {
        per_unit: DVec3::select(has_extent, cells / size, DVec3::ZERO).as_vec3(),
        width: (size / cells).as_vec3(),
        cells: cells.as_vec3(),
        tile: plan.tile.as_vec3(),
        slack: cells.as_vec3() * 5e-7 + Vec3::splat(1e-5),
        first_record: sorted_agents.div_ceil(4),
        sketch_frequency: DVec3::select(has_extent, period.recip(), DVec3::ONE).as_vec3(),
        sketch_blur: (period / SKETCH_STEPS + size * 5e-7).length() as f32,
        first_cell,
        end_cell: first_cell + plan.tile.element_product(),
        crowd: if sorted_agents > SMALL_POPULATION { CROWD } else { SMALL_POPULATION },
    }
}
