//! A run that writes its outputs, as `driftwing run` does.

mod extent;
mod job;
mod outputs;
mod run_files;
mod sample;
mod sampling;
mod series;

#[cfg(feature = "app")]
pub(crate) use job::PreparedRun;
pub use job::{RunSummary, run};
pub use outputs::Outputs;
