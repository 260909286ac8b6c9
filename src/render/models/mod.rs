//! The meshes of the scenery, which are built from the same shapes as the creatures.

mod buffers;

pub(crate) use crate::mesh::built_in::rig::Joint;
pub(crate) use crate::mesh::built_in::shapes::{Material, Mesh, Vertex, ring};
pub(crate) use buffers::MeshBuffers;
