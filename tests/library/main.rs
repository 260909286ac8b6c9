//! What the program does, done through the library: exports, sweeps, pictures and recordings.

#[path = "../common/environment.rs"]
mod environment;

mod exports;
#[cfg(feature = "render")]
mod pictures;
mod support;
mod sweep_tables;
mod sweeps;
