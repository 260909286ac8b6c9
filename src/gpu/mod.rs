//! Adapters, kernels, recorded work and readback. Nothing here knows what is simulated.

mod adapter;
mod buffer;
mod kernel;
mod lavapipe;
mod readback;
mod scan;
mod script;
mod shared;
mod timer;

pub use adapter::Gpu;
#[cfg(feature = "render")]
pub(crate) use buffer::filled;
pub(crate) use buffer::{Allocator, allocate};
pub(crate) use kernel::{Dispatch, Groups, Kernels, Resource, Shader, ShaderFault};
pub use readback::Readback;
pub(crate) use readback::Region;
pub(crate) use scan::Scan;
pub(crate) use script::Script;
pub(crate) use shared::{Shared, WgslType, shared};
pub(crate) use timer::Timer;
