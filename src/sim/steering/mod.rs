//! Fusing a species' rules into one kernel.

mod compiled_rule;
mod custom;
mod generate;
mod kernel;
mod module_writer;
mod numbers;
mod rule_limits;
mod searches;

pub(super) use kernel::SpeciesKernels;
