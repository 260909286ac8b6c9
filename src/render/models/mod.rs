//! The creatures' shapes and skeletons, each at four levels of detail.

mod buffers;
mod catalog;
mod dragon;
mod mesh;
mod quadrupeds;
mod rig;
mod small;

pub(crate) use buffers::MeshBuffers;
pub(crate) use catalog::{MODELS, build};
pub(crate) use mesh::{LODS, Material, Mesh, Vertex, ring};
pub(crate) use rig::{Bone, Joint, KEYS, MAX_JOINTS};
