//! What the kernels of a measure are told.

use crate::gpu::{Shader, WgslStruct, wgsl_constants, wgsl_struct};
use crate::scenario::Reduction;

const SUM: u32 = 0;
const MEAN: u32 = 1;
const MIN: u32 = 2;
const MAX: u32 = 3;
const DEVIATION: u32 = 4;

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

pub(super) fn code_of(reduction: Reduction) -> u32 {
    match reduction {
        Reduction::Sum => SUM,
        Reduction::Mean => MEAN,
        Reduction::Min => MIN,
        Reduction::Max => MAX,
        Reduction::Deviation => DEVIATION,
    }
}

pub(super) fn configure(shader: Shader) -> Shader {
    shader.with_module("generated::measures", MeasureJob::wgsl() + &wgsl_constants!(SUM, MEAN, MIN, MAX, DEVIATION))
}

/// For the kernels that need no species' formulas.
pub(super) fn shader() -> Shader {
    configure(Shader::new("sim::life::measures"))
}
