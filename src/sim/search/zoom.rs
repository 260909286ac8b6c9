//! Finer cells for a flock that fills little of its world.
//!
//! A search for the nearest has no radius to size its cells by, so they suit an even spread. When a survey finds
//! most agents in packed cells, the step tiles the world with finer ones instead. Those are slow for an agent far
//! from all others, so they are chosen only when the coarse ones would put most agents near their budget.
//! The same survey decides whether the step builds a [tree](super::tree), which has no such fault.

use super::grid::Grids;
use super::plan::PACKED;
use crate::error::Result;
use crate::gpu::{Dispatch, Groups, Shader, Tuning, array_bytes, wgsl_constants};
use crate::sim::state::builder::PassBuilder;

/// The survey looks at one agent in this many.
const SURVEY_STRIDE: u32 = 16;

pub(super) fn shader() -> Shader {
    Shader::new("sim::search::zoom").with_module("generated::zoom", wgsl_constants!(PACKED, SURVEY_STRIDE))
}

/// The passes that write each species' grid for this step into the table. There are none if nothing is to choose.
pub(super) fn passes(
    builder: &mut PassBuilder<'_>,
    grids: &Grids,
    entries: u32,
    tuning: Tuning,
) -> Result<Vec<Dispatch>> {
    if grids.zooms.iter().all(|zooms| zooms[0].can_zoom == 0) && !grids.has_trees() {
        return Ok(Vec::new());
    }
    let zooms = builder.kernels.constants("zooms", &array_bytes(grids.zooms.iter().flatten().copied()));
    let votes = builder.kernels.constants("votes", &vec![0; 24 * grids.zooms.len()]);
    let own = [("zooms", (&zooms).into()), ("votes", (&votes).into())];
    let surveyors = if tuning == Tuning::Gpu { entries } else { entries.div_ceil(SURVEY_STRIDE) };
    let choosers = Groups::threads(grids.cells.div_ceil(4).max(grids.zooms.len() as u32));
    Ok(vec![
        builder.dispatch(&shader(), "survey", &own, builder.threads(surveyors))?,
        builder.dispatch(&shader(), "choose_zoom", &own, choosers)?,
    ])
}
