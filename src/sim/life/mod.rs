//! What follows the move: taking scent, updating variables, deaths and births. Also the formulas that only look.

mod buffers;
mod demand;
mod generate;
mod kernels;
mod measure_job;
mod measures;
mod passes;

pub(super) use buffers::{LifeBuffers, shares};
pub(super) use kernels::LifeKernels;
pub(super) use measures::MeasurePasses;
pub(super) use passes::{Bindings, FieldPass, LifePasses, record_fields};
