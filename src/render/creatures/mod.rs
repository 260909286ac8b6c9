//! Agents and actors: posed, culled and sorted by level of detail on the GPU, then drawn indirectly.

mod batches;
mod draw;
mod poses;

pub(super) use draw::Creatures;
