//! Writes a mesh from memory as a GLB file.

use glam::{Vec2, Vec3};
use serde_json::{Value as Json, json};

use crate::error::{Error, Result};
use crate::mesh::limits;

/// A mesh that a host makes in code. As a GLB file it can join a scenario's files, and so its checkpoints.
///
/// ```
/// use driftwing::{Scenario, glam::Vec3, mesh::GlbMesh};
/// let mut dart = GlbMesh::default();
/// dart.positions = vec![Vec3::Z, Vec3::new(0.4, 0.0, -1.0), Vec3::new(-0.4, 0.0, -1.0)];
/// dart.triangles = vec![[0, 1, 2]];
///
/// let mut scenario = Scenario::built_in("cat")?;
/// scenario.files.insert("dart.glb".into(), dart.to_bytes()?.into());
/// scenario.set("species.birds.model", "dart.glb")?;
/// # Ok::<(), driftwing::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct GlbMesh {
    /// Its vertices, at rest. Triangles that share one are shaded smoothly there.
    pub positions: Vec<Vec3>,
    /// Indices into the vertices, counterclockwise from outside.
    pub triangles: Vec<[u32; 3]>,
    /// Each vertex's color in linear light, or none for white.
    pub colors: Vec<Vec3>,
    /// Each vertex's place in the texture, or none.
    pub uvs: Vec<Vec2>,
    /// The bytes of a PNG or JPEG file that multiplies its colors, or none.
    pub texture: Vec<u8>,
    /// From 0, matte, to 1, shiny.
    pub gloss: f32,
    /// The vertices in evenly spaced poses of a loop, or none. The last leads back to the first.
    pub poses: Vec<Vec<Vec3>>,
    /// The length of that loop.
    pub seconds: f32,
}

impl GlbMesh {
    /// The file, in which the poses are morph targets.
    ///
    /// # Errors
    /// [`Error::Input`] if its lists do not fit each other.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        self.check().map_err(|cause| Error::input(format!("the mesh {cause}")))?;
        let (mut chunk, normals) = (BinaryChunk::default(), self.normals(&self.positions));
        let mut attributes = json!({ "POSITION": chunk.vectors(&self.positions), "NORMAL": chunk.vectors(&normals) });
        if !self.colors.is_empty() {
            attributes["COLOR_0"] = chunk.vectors(&self.colors).into();
        }
        if !self.uvs.is_empty() {
            attributes["TEXCOORD_0"] = chunk.floats(bytemuck::cast_slice(&self.uvs), 2).into();
        }
        let indices = chunk.accessor(bytemuck::cast_slice(&self.triangles), UNSIGNED_INT, 1);
        let pbr = json!({ "metallicFactor": 0, "roughnessFactor": 1.0 - self.gloss.clamp(0.0, 1.0) });
        let mut root = json!({
            "asset": { "version": "2.0", "generator": "Driftwing" },
            "scene": 0,
            "scenes": [{ "nodes": [0] }],
            "nodes": [{ "mesh": 0 }],
            "meshes": [{ "primitives": [{ "attributes": attributes, "indices": indices, "material": 0 }] }],
            "materials": [{ "doubleSided": true, "pbrMetallicRoughness": pbr }],
        });
        if !self.texture.is_empty() {
            let kind = if self.texture.starts_with(b"\x89PNG") { "image/png" } else { "image/jpeg" };
            root["images"] = json!([{ "bufferView": chunk.view(&self.texture), "mimeType": kind }]);
            root["textures"] = json!([{ "source": 0 }]);
            root["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"] = json!({ "index": 0 });
        }
        if !self.poses.is_empty() {
            self.animate(&normals, &mut chunk, &mut root);
        }
        Ok(chunk.finish(root))
    }

    fn check(&self) -> Result<(), &'static str> {
        let count = self.positions.len();
        if self.triangles.is_empty() || self.triangles.as_flattened().iter().any(|&index| index as usize >= count) {
            return Err("needs triangles, whose indices are those of its positions");
        }
        if ![self.colors.len(), self.uvs.len()].iter().all(|length| [0, count].contains(length)) {
            return Err("needs as many colors and uvs as positions, or none");
        }
        if self.poses.iter().any(|pose| pose.len() != count) {
            return Err("needs all of its positions in each pose");
        }
        match self.poses.len() {
            poses if poses > limits::CLIP_FRAMES => Err("has more poses than a clip has frames"),
            1.. if !self.seconds.is_normal() || self.seconds < 0.0 => Err("has poses, so its seconds must be above 0"),
            _ => Ok(()),
        }
    }

    fn normals(&self, positions: &[Vec3]) -> Vec<Vec3> {
        let mut sums = vec![Vec3::ZERO; positions.len()];
        for corners in &self.triangles {
            let [a, b, c] = corners.map(|corner| positions[corner as usize]);
            corners.iter().for_each(|&corner| sums[corner as usize] += (b - a).cross(c - a));
        }
        sums.into_iter().map(|sum| sum.normalize_or(Vec3::Y)).collect()
    }

    fn animate(&self, normals: &[Vec3], chunk: &mut BinaryChunk, root: &mut Json) {
        let mut change = |to: &[Vec3], from: &[Vec3]| {
            chunk.vectors(&to.iter().zip(from).map(|(to, from)| to - from).collect::<Vec<_>>())
        };
        let target = |pose: &Vec<Vec3>| json!({ "POSITION": change(pose, &self.positions), "NORMAL": change(&self.normals(pose), normals) });
        root["meshes"][0]["primitives"][0]["targets"] = self.poses.iter().map(target).collect();
        let count = self.poses.len();
        let times: Vec<f32> = (0..=count).map(|key| self.seconds * key as f32 / count as f32).collect();
        let weights = (0..=count).flat_map(|key| (0..count).map(move |pose| f32::from(pose == key % count)));
        root["animations"] = json!([{
            "name": "move",
            "samplers": [{ "input": chunk.floats(&times, 1), "output": chunk.floats(&weights.collect::<Vec<_>>(), 1) }],
            "channels": [{ "sampler": 0, "target": { "node": 0, "path": "weights" } }],
        }]);
    }
}

/// The format's numbers for these types.
const UNSIGNED_INT: u32 = 5125;
const FLOAT: u32 = 5126;

/// The file's one buffer. Each method returns the index of what it adds.
#[derive(Default)]
struct BinaryChunk {
    bytes: Vec<u8>,
    views: Vec<Json>,
    accessors: Vec<Json>,
}

impl BinaryChunk {
    fn view(&mut self, bytes: &[u8]) -> usize {
        self.views.push(json!({ "buffer": 0, "byteOffset": self.bytes.len(), "byteLength": bytes.len() }));
        self.bytes.extend(bytes);
        self.bytes.resize(self.bytes.len().next_multiple_of(4), 0);
        self.views.len() - 1
    }

    fn accessor(&mut self, bytes: &[u8], component: u32, width: usize) -> usize {
        let (view, shape, count) = (self.view(bytes), ["SCALAR", "VEC2", "VEC3"][width - 1], bytes.len() / 4 / width);
        self.accessors.push(json!({ "bufferView": view, "componentType": component, "type": shape, "count": count }));
        self.accessors.len() - 1
    }

    fn floats(&mut self, numbers: &[f32], width: usize) -> usize {
        let index = self.accessor(bytemuck::cast_slice(numbers), FLOAT, width);
        for (key, pick) in [("min", f32::min as fn(f32, f32) -> f32), ("max", f32::max)] {
            let column = |first: usize| numbers[first..].iter().step_by(width).copied().reduce(pick);
            self.accessors[index][key] = (0..width).map(column).collect();
        }
        index
    }

    fn vectors(&mut self, vectors: &[Vec3]) -> usize {
        self.floats(bytemuck::cast_slice(vectors), 3)
    }

    fn finish(self, mut root: Json) -> Vec<u8> {
        root["buffers"] = json!([{ "byteLength": self.bytes.len() }]);
        (root["bufferViews"], root["accessors"]) = (self.views.into(), self.accessors.into());
        let mut text = root.to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');
        let word = |number: usize| (number as u32).to_le_bytes();
        let header = [*b"glTF", word(2), word(28 + text.len() + self.bytes.len()), word(text.len()), *b"JSON"];
        [header.as_flattened(), &text, &word(self.bytes.len()), b"BIN\0", &self.bytes].concat()
    }
}
