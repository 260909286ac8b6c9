//! The shapes that obstacles take from files: meshes and pictures.

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use glam::{DVec2, Vec3};

use crate::error::{Diagnostic, Error, Result};
use crate::mesh::{self, DistanceField, Gltf, Mask};
use crate::scenario::read::text::decode_text;

type Files = BTreeMap<String, Arc<[u8]>>;

/// Every check, slider and run of a sweep resolves its scenario again, and a field takes up to seconds to make.
static MADE: Mutex<Vec<Made>> = Mutex::new(Vec::new());
/// How many of the latest are kept while nothing uses them.
const KEPT_UNUSED: usize = 4;

/// How a file becomes a solid.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Reading {
    Mesh {
        resolution: Option<u32>,
        is_hollow: bool,
    },
    /// Stretched over that size.
    Picture(DVec2),
}

struct Made {
    reading: Reading,
    /// The file, and then those that it names.
    sources: Vec<(String, Arc<[u8]>)>,
    shape: Arc<FileShape>,
}

/// A file's solid. While one is in use, reading the same bytes in the same way gives the same one.
pub(crate) struct FileShape {
    pub field: DistanceField,
    surface: Surface,
}

enum Surface {
    Triangles(Vec<[Vec3; 3]>),
    Walls(Mask, DVec2),
}

impl FileShape {
    pub(super) fn of(name: &str, files: &Files, reading: Reading) -> Result<Arc<Self>> {
        let mut made = MADE.lock().unwrap_or_else(PoisonError::into_inner);
        let is_current = |(name, bytes): &(String, Arc<[u8]>)| {
            files.get(name).is_some_and(|now| Arc::ptr_eq(now, bytes) || now == bytes)
        };
        let is_it = |it: &Made| it.reading == reading && it.sources[0].0 == name && it.sources.iter().all(is_current);
        let mut entry = match made.iter().position(is_it) {
            Some(index) => made.remove(index),
            None => Made::new(name, files, reading)?,
        };
        // Next time, comparing the pointers is enough.
        entry.sources.iter_mut().for_each(|(name, bytes)| *bytes = files[name].clone());
        let shape = entry.shape.clone();
        made.insert(0, entry);
        let mut rank = 0..;
        made.retain(|it| rank.next() < Some(KEPT_UNUSED) || Arc::strong_count(&it.shape) > 1);
        Ok(shape)
    }

    /// What is drawn of it, in coordinates in which its field runs from -1 to 1.
    pub fn triangles(&self) -> Vec<[Vec3; 3]> {
        let (center, half) = (self.field.center.as_vec3(), self.field.half.as_vec3());
        match &self.surface {
            Surface::Triangles(all) => all.iter().map(|corners| corners.map(|at| (at - center) / half)).collect(),
            Surface::Walls(mask, size) => {
                let scale = Vec3::new(size.x as f32 / 2.0 / half.x, 1.0, size.y as f32 / 2.0 / half.z);
                mask.walls().into_iter().map(|corners| corners.map(|at| at * scale)).collect()
            }
        }
    }
}

impl Made {
    fn new(name: &str, files: &Files, reading: Reading) -> Result<Self> {
        let failed = |cause: String| Error::from(Diagnostic { file: Some(name.to_owned()), ..Diagnostic::new(cause) });
        let bytes = files.get(name).ok_or_else(|| failed("is not among the scenario's files".into()))?;
        let mut sources = vec![(name.to_owned(), bytes.clone())];
        let shape = match reading {
            Reading::Picture(size) => {
                let mask = Mask::read(bytes).map_err(failed)?;
                FileShape { field: DistanceField::of_mask(&mask, size), surface: Surface::Walls(mask, size) }
            }
            Reading::Mesh { resolution, is_hollow } => {
                let extension = Path::new(name).extension().unwrap_or_default().to_ascii_lowercase();
                let triangles = match extension.to_str() {
                    Some("glb" | "gltf") => {
                        let beside = mesh::side_files(name, bytes, false).map_err(failed)?;
                        sources.extend(
                            beside.into_iter().filter_map(|name| Some((name.clone(), files.get(&name)?.clone()))),
                        );
                        Ok(Gltf::open(name, files)?.triangles()?)
                    }
                    Some("obj") => mesh::obj_triangles(&decode_text(bytes)),
                    Some("stl") if mesh::is_binary_stl(bytes) => mesh::binary_stl_triangles(bytes),
                    Some("stl") => mesh::text_stl_triangles(&decode_text(bytes)),
                    _ => Err("is not a mesh file: its name must end in .glb, .gltf, .obj or .stl".into()),
                }
                .map_err(failed)?;
                let (count, limit) = (triangles.len(), mesh::limits::TRIANGLES);
                if count > limit {
                    return Err(failed(format!("has {count} triangles, past the limit of {limit}")));
                }
                let field = DistanceField::of_triangles(&triangles, resolution, is_hollow).map_err(failed)?;
                FileShape { field, surface: Surface::Triangles(triangles) }
            }
        };
        Ok(Self { reading, sources, shape: Arc::new(shape) })
    }
}

impl PartialEq for FileShape {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl fmt::Debug for FileShape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("FileShape").field("nodes", &self.field.nodes).finish_non_exhaustive()
    }
}
