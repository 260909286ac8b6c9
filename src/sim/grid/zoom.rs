//! Finer cells for a flock that fills little of its world.
//!
//! A search for the nearest has no radius to size its cells by, so they suit an even spread. When a survey finds
//! most agents in packed cells, the step tiles the world with finer ones instead. Those are slow for an agent far
//! from all others, so they are chosen only when the coarse ones would put most agents near their budget.

use super::plan::Plan;
use crate::gpu::{Dispatch, Groups, JoinedShader};
use crate::sim::uniforms::{array_bytes, shader, wgsl};
use crate::sim::wiring::Wiring;
use crate::{Result, Scenario};

/// A cell is packed when half of its agents have this many before them. Each further zoom takes eight times more.
const PACKED: u32 = 256;
/// Fine cells to a coarse one, at each zoom.
const SPLITS: [f64; 3] = [216.0, 1728.0, 13_824.0];
/// The survey looks at one agent in this many.
const SURVEY_STRIDE: u32 = 16;

/// The plan at each zoom; none if it cannot usefully be finer.
pub(super) fn finer_plans(plan: &Plan, agents: u32) -> Vec<Plan> {
    if agents < 4 * PACKED || plan.most_zoom < 2 {
        return Vec::new();
    }
    let is_split = plan.tile.cmpgt(glam::UVec3::ONE);
    let axes = f64::from(is_split.bitmask().count_ones().max(1));
    let zoomed = |splits: f64| {
        let zoom = (splits.powf(1.0 / axes).round() as u32).min(plan.most_zoom);
        Plan { cells: glam::UVec3::select(is_split, plan.cells * zoom, plan.cells), ..*plan }
    };
    SPLITS.map(zoomed).into()
}

pub(super) fn zoom_shader(scenario: &Scenario) -> JoinedShader {
    let constants = format!("const PACKED = {PACKED}u;\nconst SURVEY_STRIDE = {SURVEY_STRIDE}u;");
    shader("grid", scenario, &[&constants, wgsl!("grid"), wgsl!("grid_zoom")])
}

/// The passes that write a species' grid for this step into `grid` and into the array of all grids.
pub(super) fn passes(wiring: &mut Wiring<'_>, species: usize, grid: &wgpu::Buffer) -> Result<[Dispatch; 2]> {
    let zooms = wiring.kernels.constants("zooms", &array_bytes(wiring.constants.grids[species].iter().copied()));
    let votes = wiring.kernels.constants("votes", &[0; 16]);
    let resources = [("zooms", (&zooms).into()), ("votes", (&votes).into()), ("grid", grid.into())];
    let (shader, surveyed) =
        (zoom_shader(wiring.scenario), wiring.state.roster.spans[species].len().div_ceil(SURVEY_STRIDE));
    let mut pass = |entry, threads| {
        let mut dispatch = wiring.over_species(species, &shader, entry, &resources)?;
        dispatch.groups = Groups::threads(threads);
        Result::<_>::Ok(dispatch)
    };
    Ok([pass("survey", surveyed)?, pass("choose_zoom", 1)?])
}
