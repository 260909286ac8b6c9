//! Agents and actors: posed, culled and sorted by level of detail on the GPU, then drawn indirectly.

mod draw;
pub(super) mod layout;
mod model_buffers;
mod textures;

pub(super) use draw::Creatures;
