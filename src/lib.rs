//! A GPU simulation engine for creatures that flock and follow scent.

#[cfg(feature = "app")]
mod bench;
#[cfg(feature = "app")]
#[doc(hidden)]
pub mod cli;
mod error;
mod export;
mod gpu;
#[cfg(feature = "render")]
pub mod render;
mod rules;
mod runner;
pub mod scenario;
mod sim;
#[cfg(feature = "app")]
mod viewer;

pub use error::{Diagnostic, Error, Result};
pub use gpu::{Gpu, Readback};
pub use runner::Runner;
pub use scenario::Scenario;
pub use sim::{ActorState, Agent, Catch, Catches, Counters, Field, Metrics, SimView, Simulation, Snapshot};
#[doc(hidden)]
pub use sim::{Records, shader_sources};
pub use {glam, wgpu};

/// Keeps the manual's code compiling.
#[cfg(all(doctest, feature = "render"))]
#[doc = include_str!("../docs/embedding.md")]
struct Embedding;
