//! Finer cells for a flock that fills little of its world.
//!
//! A search for the nearest has no radius to size its cells by, so they suit an even spread. When a survey finds
//! most agents in packed cells, the step tiles the world with finer ones instead. Those are slow for an agent far
//! from all others, so they are chosen only when the coarse ones would put most agents near their budget.
//! The same survey decides whether the step builds a [tree](super::tree), which has no such fault.

use super::grid::Grids;
use super::plan::PACKED;
use crate::error::Result;
use crate::gpu::{CommandList, Dispatch, Groups, Shader, Tuning, array_bytes, wgsl_constants};
use crate::sim::state::builder::PassBuilder;

/// The survey looks at one agent in this many.
const SURVEY_STRIDE: u32 = 16;

pub(super) fn shader() -> Shader {
    Shader::new("sim::search::zoom").with_module("generated::zoom", wgsl_constants!(PACKED, SURVEY_STRIDE))
}

/// The passes that write each species' grid for this step into the table.
pub(super) struct Zoom {
    zooms: wgpu::Buffer,
    pub passes: [Dispatch; 2],
}

fn zoom_bytes(grids: &Grids) -> Vec<u8> {
    array_bytes(grids.zooms.iter().flatten().copied())
}

fn choosers(grids: &Grids) -> Groups {
    Groups::threads(grids.cells.div_ceil(4).max(grids.zooms.len() as u32))
}

impl Zoom {
    pub fn new(builder: &mut PassBuilder<'_>, grids: &Grids, entries: u32, tuning: Tuning) -> Result<Self> {
        let zooms = builder.kernels.constants("zooms", &zoom_bytes(grids));
        let votes = builder.kernels.constants("votes", &vec![0; 24 * grids.zooms.len()]);
        let own = [("zooms", (&zooms).into()), ("votes", (&votes).into())];
        let surveyors = if tuning == Tuning::Gpu { entries } else { entries.div_ceil(SURVEY_STRIDE) };
        let survey = builder.dispatch(&shader(), "survey", &own, builder.threads(surveyors))?;
        Ok(Self { passes: [survey, builder.dispatch(&shader(), "choose_zoom", &own, choosers(grids))?], zooms })
    }

    pub fn follow(&mut self, grids: &Grids, commands: &mut CommandList) {
        commands.write(&self.zooms, 0, &zoom_bytes(grids));
        self.passes[1].groups = choosers(grids);
    }
}
