//! Scent fields: float32 buffers that take deposits, diffuse, drift and decay, and are then copied to a texture.

mod emitters;
mod field;
mod heat;
mod passes;

pub(super) use field::{FieldState, field_bytes, pitch};
pub(super) use passes::{FieldPasses, kernels};
