//! The passes that run one agent's rules between two steps.

use crate::error::Result;
use crate::gpu::{CommandList, Dispatch, allocate};
use crate::sim::life::{Bindings, FieldPass, record_fields};
use crate::sim::scent::FieldState;
use crate::sim::state::builder::PassBuilder;
use crate::sim::steering::{Report, SpeciesKernels};

pub(crate) struct ProbePasses {
    pub report: wgpu::Buffer,
    scents: Vec<FieldPass>,
    probe: Dispatch,
}

impl ProbePasses {
    pub fn new(builder: &mut PassBuilder<'_>, kernels: &SpeciesKernels, bindings: Bindings<'_>) -> Result<Self> {
        let report = allocate(&builder.kernels.device, |allocator| allocator.storage("report", Report::BYTES as u64))?;
        let probe = kernels.probe_pass(builder, bindings.search, bindings.fields, &report)?;
        Ok(Self { scents: bindings.resting_scents(builder, kernels.scents.0.clone())?, report, probe })
    }

    /// The agents must be up to date in id order, and sorted where they now are.
    pub fn record(&self, id: u32, fields: &[FieldState], commands: &mut CommandList) {
        commands.write(&self.report, 0, &Report::request(id));
        record_fields(&self.scents, fields, commands);
        commands.run(&self.probe);
    }
}
