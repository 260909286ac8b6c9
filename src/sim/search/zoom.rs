//! Finer cells for a flock that fills little of its world.
//!
//! A search for the nearest has no radius to size its cells by, so they suit an even spread. When a survey finds
//! most agents in packed cells, the step tiles the world with finer ones instead. Those are slow for an agent far
//! from all others, so they are chosen only when the coarse ones would put most agents near their budget.

use super::buffers::Records;
use super::grid::Grid;
use super::plan::PACKED;
use crate::error::Result;
use crate::gpu::{Dispatch, Groups, Resource, Shader, array_bytes, wgsl_constants};
use crate::model::Model;
use crate::sim::builder::PassBuilder;
use crate::sim::shaders::scenario_shader;

/// The survey looks at one agent in this many.
const SURVEY_STRIDE: u32 = 16;

pub(super) fn shader(model: &Model, records: Records) -> Shader {
    let shader = records.configure(scenario_shader(model, "search::zoom"));
    shader.with_module("generated::zoom", wgsl_constants!(PACKED, SURVEY_STRIDE))
}

/// The passes that choose among `zooms` and write the choice to the `grid` and `grids` of `resources`.
pub(super) fn passes(
    builder: &mut PassBuilder<'_>,
    shader: &Shader,
    species: usize,
    zooms: &[Grid],
    resources: &[(&str, Resource<'_>)],
) -> Result<[Dispatch; 2]> {
    let zooms = builder.kernels.constants("zooms", &array_bytes(zooms.iter().copied()));
    let votes = builder.kernels.constants("votes", &[0; 16]);
    let resources = [&[("zooms", (&zooms).into()), ("votes", (&votes).into())], resources].concat();
    let surveyed = builder.ids.spans[species].len().div_ceil(SURVEY_STRIDE);
    let mut pass = |entry, threads| {
        let mut dispatch = builder.over_species(species, shader, entry, &resources)?;
        dispatch.groups = Groups::threads(threads);
        Result::<_>::Ok(dispatch)
    };
    Ok([pass("survey", surveyed)?, pass("choose_zoom", 1)?])
}
