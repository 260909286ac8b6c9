//! Neighbor search: sorting the searched species into cells, so that kernels can look through those nearby.
//!
//! There are two searches, chosen by [`Tuning`](crate::gpu::Tuning). Real GPUs get a plain loop over agents that
//! stay in cell order. Software adapters get a prefilter over textures, with the agents in id order. The rest of the
//! simulation knows only the types below, and the shader modules `records`, `cursor` and `entries`.

mod buffers;
mod entries;
mod grid;
mod plan;
mod sort;
mod tree;
mod zoom;

pub(super) use buffers::{CellBuffers, Search, configure, most_agents, most_worlds};
pub(super) use entries::Entries;
pub(super) use grid::{Grid, Grids};
pub(super) use sort::{SortPasses, kernels};
