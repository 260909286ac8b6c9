//! What the kernels of a measure are told.

use crate::gpu::{Shader, WgslStruct, wgsl_constants, wgsl_struct};
use crate::scenario::Reduction;

const SUM: u32 = Reduction::Sum as u32;
const MEAN: u32 = Reduction::Mean as u32;
const MIN: u32 = Reduction::Min as u32;
const MAX: u32 = Reduction::Max as u32;
const DEVIATION: u32 = Reduction::Deviation as u32;

wgsl_struct! {
    struct MeasureJob {
        /// Its index, among that many.
        measure: u32,
        measures: u32,
        threads: u32,
        reduction: u32,
        /// The rest is about a scent's cells.
        row_length: u32,
        rows: u32,
        pitch: u32,
        cell_volume: f32,
    }
}

pub(super) fn configure(shader: Shader) -> Shader {
    shader.with_module("generated::measures", MeasureJob::wgsl() + &wgsl_constants!(SUM, MEAN, MIN, MAX, DEVIATION))
}

/// For the kernels that need no species' formulas.
pub(super) fn shader() -> Shader {
    configure(Shader::new("sim::life::measures"))
}
