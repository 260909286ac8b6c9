//! Each species' grid, as the kernels read it.

use glam::{DVec3, Vec3};

use super::plan::{GridDomain, Plan};
use crate::gpu::wgsl_struct;
use crate::model::{IdRanges, Model};

/// Up to this many agents in all, ranking a whole crowd costs less than the passes that would split it.
pub(super) const SMALL_POPULATION: u32 = 512;
/// A cell with more agents than this is split before they are ranked.
const CROWD: u32 = 64;
/// The period of a quantized position. Past half of it the prefilter rules nobody out; a longer one is coarser.
const ROWS_IN_A_PERIOD: f64 = 8.0;
/// A quantized position is right to one part in 2,048 of its period. This allows for rounding too.
const STEPS_IN_A_PERIOD: f64 = 1900.0;

wgsl_struct! {
    struct Grid {
        per_unit: Vec3,
        first_cell: u32,
        width: Vec3,
        end_cell: u32,
        /// Cells across the world.
        cells: Vec3,
        /// A cell with more agents than this is split before they are ranked.
        crowd: u32,
        /// Cells that are stored.
        tile: Vec3,
        /// Cells by which rounding can misplace a point.
        slack: Vec3,
        /// Where the records start in their buffer, after the quantized positions.
        first_record: u32,
        /// One over the period of a quantized position.
        phase_frequency: Vec3,
        /// How far a quantized position can misplace a point.
        quantization_error: f32,
    }
}

/// For each species, its grid and then any finer ones that a step may choose. One that is not sorted has no cells.
pub(super) fn grids(model: &Model, ids: &IdRanges, sorted: &[bool]) -> Vec<Vec<Grid>> {
    let (size, wraps, counts) = (model.space.size, model.space.wraps(), &ids.counts);
    let sorted_agents = counts.iter().zip(sorted).map(|(count, &sorted)| count * u32::from(sorted)).sum();
    let mut next_cell = 0;
    let of_species = |species: usize| {
        if !sorted[species] {
            return vec![Grid::default()];
        }
        let on_ground = model.species[species].on_ground;
        let domain =
            GridDomain { size: if on_ground { size.with_y(0.0) } else { size }, wraps, agents: counts[species] };
        let searches = model.queries().filter(|(_, query)| query.searches(species));
        let plan = domain.plan(&searches.map(|(by, query)| (counts[by], query)).collect::<Vec<_>>());
        let first_cell = next_cell;
        next_cell += plan.tile.element_product();
        let plans = std::iter::once(plan).chain(plan.finer(counts[species]));
        plans.map(|plan| grid(&plan, size, wraps, first_cell, sorted_agents)).collect()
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
        phase_frequency: DVec3::select(has_extent, period.recip(), DVec3::ONE).as_vec3(),
        quantization_error: (period / STEPS_IN_A_PERIOD + size * 5e-7).length() as f32,
        first_cell,
        end_cell: first_cell + plan.tile.element_product(),
        crowd: if sorted_agents > SMALL_POPULATION { CROWD } else { SMALL_POPULATION },
    }
}
