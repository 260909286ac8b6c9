//! Neighbor search: sorting the searched species into cells, so that kernels can look through those nearby.
//!
//! The rest of the simulation knows only [`Search`] and [`SortPasses`], and the shader modules that they configure.

mod buffers;
mod grid;
mod plan;
mod sort;
mod zoom;

pub use buffers::Records;
pub(super) use buffers::{RECORDS_IN_A_ROW, Search, most_in_buffer, sorted_species};
pub(super) use sort::{SortPasses, kernels};
