//! The `driftwing` program, run as users run it: in an empty folder, with no display.
#![cfg(all(feature = "app", unix))]

mod checkpoint_bytes;
mod checkpoints;
mod commands;
mod faults;
mod outputs;
mod pictures;
mod recordings;
mod support;
mod sweeps;
