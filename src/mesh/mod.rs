//! Meshes as plain data, and the files that hold them. Nothing here needs a GPU, or opens a file.
//!
//! A [`Gltf`] gives a file's triangles, its camera, or its creature as an [`AnimatedMesh`]. A [`GlbMesh`]
//! makes such a file of a host's own geometry.

pub mod limits;

mod animated;
mod gltf;

pub use self::gltf::{CameraPose, CameraTrack, CreatureOptions, GlbMesh, Gltf};
pub use animated::{AnimatedMesh, Clip, Frame, Texture, Vertex, Wrap};

pub(crate) use self::gltf::side_files;
