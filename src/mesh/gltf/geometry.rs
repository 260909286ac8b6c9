//! The triangles of a glTF file's scene, and where skins and morph targets carry their vertices.

use glam::{Mat3, Mat4, Vec3};
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked::Valid;
use gltf::json::{Accessor, Index};

use super::document::{Gltf, Read, item, missing, past_limit};
use super::nodes::{NodePose, Nodes};
use crate::error::Result;
use crate::mesh::animated::Frame;
use crate::mesh::limits;

/// One primitive of one node's mesh.
pub(super) struct Part<'a> {
    pub primitive: &'a Primitive,
    pub triangles: Vec<[u32; 3]>,
    pub positions: Vec<Vec3>,
    /// Empty if the file has none.
    pub normals: Vec<Vec3>,
    node: usize,
    /// What each morph target adds to the positions and to the normals. Either may be empty.
    targets: Vec<[Vec<Vec3>; 2]>,
    /// Each joint's node and inverse bind matrix.
    joints: Vec<(usize, Mat4)>,
    /// For each set of four influences, each vertex's joints and weights.
    influences: Vec<[Vec<[f32; 4]>; 2]>,
}

impl Gltf<'_> {
    /// The corners of every triangle of the scene, in the file's own coordinates and pose.
    pub fn triangles(&self) -> Result<Vec<[Vec3; 3]>> {
        self.reading(|| {
            let nodes = Nodes::of(self)?;
            let (transforms, mut triangles) = (nodes.transforms(&nodes.poses), Vec::new());
            for part in self.parts(&nodes, limits::TRIANGLES)? {
                let at = part.posed(&nodes.poses, &transforms)?.positions;
                triangles.extend(part.triangles.iter().map(|corners| corners.map(|corner| at[corner as usize])));
            }
            Ok(triangles)
        })
    }

    /// The parts that have triangles. Points and lines have no surface, and are left out.
    pub(super) fn parts(&self, nodes: &Nodes, most_triangles: usize) -> Read<Vec<Part<'_>>> {
        let (mut parts, mut triangles) = (Vec::new(), 0);
        for &node in &nodes.shown {
            let Some(mesh) = self.root.nodes[node].mesh else { continue };
            for primitive in &item(&self.root.meshes, mesh, "mesh")?.primitives {
                let part = self.part(node, primitive)?;
                triangles += part.triangles.len();
                if triangles > most_triangles {
                    return Err(past_limit(triangles, "triangles or more", most_triangles));
                }
                parts.extend((!part.triangles.is_empty()).then_some(part));
            }
        }
        if parts.is_empty() { Err("has no triangles in its scene".into()) } else { Ok(parts) }
    }

    fn part<'p>(&self, node: usize, primitive: &'p Primitive) -> Read<Part<'p>> {
        // Even an empty part takes time.
        self.spend(64)?;
        let positions = attribute(primitive, Semantic::Positions).map(|index| self.elements(index)).transpose()?;
        let positions: Vec<Vec3> = positions.into_iter().flatten().map(Vec3::from).collect();
        let count = positions.len();
        let vectors =
            |index| self.per_vertex(index, count).map(|it| it.into_iter().map(Vec3::from).collect::<Vec<_>>());
        let targets = primitive.targets.iter().flatten().map(|target| {
            self.spend(8)?;
            Ok([vectors(target.positions)?, vectors(target.normals)?])
        });
        let joints = self.joints(node)?;
        let mut influences = Vec::new();
        for set in (0..).take_while(|_| !joints.is_empty()) {
            let indices = self.per_vertex::<4>(attribute(primitive, Semantic::Joints(set)), count)?;
            let weights = self.per_vertex::<4>(attribute(primitive, Semantic::Weights(set)), count)?;
            if indices.is_empty() || weights.is_empty() {
                break;
            }
            let mut used = indices.as_flattened().iter().zip(weights.as_flattened()).filter(|it| *it.1 > 0.0);
            if let Some((&joint, _)) = used.find(|it| *it.0 as usize >= joints.len()) {
                return Err(missing("joint", joint as usize));
            }
            influences.push([indices, weights]);
        }
        Ok(Part {
            primitive,
            triangles: self.triangles_of(primitive, count)?,
            normals: vectors(attribute(primitive, Semantic::Normals))?,
            positions,
            node,
            targets: targets.collect::<Read<_>>()?,
            joints,
            influences,
        })
    }

    /// An attribute with an element for each of `count` vertices, or nothing if it is absent.
    pub(super) fn per_vertex<const N: usize>(
        &self,
        index: Option<Index<Accessor>>,
        count: usize,
    ) -> Read<Vec<[f32; N]>> {
        let Some(index) = index else { return Ok(Vec::new()) };
        match self.elements(index)? {
            elements if elements.len() == count => Ok(elements),
            elements => {
                Err(format!("is damaged: accessor {index} has {} elements for {count} vertices", elements.len()))
            }
        }
    }

    fn triangles_of(&self, primitive: &Primitive, vertices: usize) -> Read<Vec<[u32; 3]>> {
        let indices: Vec<u32> = match primitive.indices {
            Some(indices) => self.elements(indices)?.into_iter().map(|[index]| index as u32).collect(),
            None => (0..vertices as u32).collect(),
        };
        if let Some(&index) = indices.iter().find(|&&index| index as usize >= vertices) {
            return Err(missing("vertex", index as usize));
        }
        let thirds = 2..indices.len();
        Ok(match primitive.mode {
            Valid(Mode::Triangles) => indices.as_chunks().0.to_vec(),
            Valid(Mode::TriangleStrip) => {
                thirds.map(|i| [indices[i - 2], indices[i - 1 + i % 2], indices[i - i % 2]]).collect()
            }
            Valid(Mode::TriangleFan) => thirds.map(|i| [indices[0], indices[i - 1], indices[i]]).collect(),
            _ => Vec::new(),
        })
    }

    fn joints(&self, node: usize) -> Read<Vec<(usize, Mat4)>> {
        let Some(skin) = self.root.nodes[node].skin else { return Ok(Vec::new()) };
        let skin = item(&self.root.skins, skin, "skin")?;
        self.spend(skin.joints.len() * limits::CLIP_FRAMES)?;
        let matrices = skin.inverse_bind_matrices.map(|index| self.elements::<16>(index)).transpose()?;
        let joint = |(index, &node): (usize, _)| {
            item(&self.root.nodes, node, "node")?;
            let Some(matrices) = &matrices else { return Ok((node.value(), Mat4::IDENTITY)) };
            let matrix = matrices.get(index).ok_or_else(|| missing("inverse bind matrix", index))?;
            Ok((node.value(), Mat4::from_cols_array(matrix)))
        };
        skin.joints.iter().enumerate().map(joint).collect()
    }
}

pub(super) fn attribute(primitive: &Primitive, semantic: Semantic) -> Option<Index<Accessor>> {
    primitive.attributes.get(&Valid(semantic)).copied()
}

impl Part<'_> {
    /// Its vertices in the scene. It has normals only if the file has.
    pub fn posed(&self, poses: &[NodePose], transforms: &[Mat4]) -> Read<Frame> {
        let (mut positions, mut normals) = (self.positions.clone(), self.normals.clone());
        for (target, &weight) in self.targets.iter().zip(&poses[self.node].weights).filter(|it| *it.1 != 0.0) {
            for (vectors, offsets) in [&mut positions, &mut normals].into_iter().zip(target) {
                vectors.iter_mut().zip(offsets).for_each(|(vector, &offset)| *vector += offset * weight);
            }
        }
        let joints: Vec<Mat4> = self.joints.iter().map(|&(node, unbind)| transforms[node] * unbind).collect();
        for (vertex, position) in positions.iter_mut().enumerate() {
            let transform = self.skin_at(vertex, &joints).unwrap_or(transforms[self.node]);
            *position = transform.transform_point3(*position);
            if !position.is_finite() {
                return Err("is damaged: its transforms carry a vertex to infinity".into());
            }
            if let Some(normal) = normals.get_mut(vertex) {
                *normal = carry_normal(transform, *normal);
            }
        }
        Ok(Frame { positions, normals })
    }

    /// The blend of the joints that carry a vertex, if any do. The transform of the mesh's own node then has no say.
    fn skin_at(&self, vertex: usize, joints: &[Mat4]) -> Option<Mat4> {
        let (mut sum, mut total) = (Mat4::ZERO, 0.0);
        for [indices, weights] in &self.influences {
            for (joint, weight) in indices[vertex].into_iter().zip(weights[vertex]) {
                if weight > 0.0 {
                    sum += joints[joint as usize] * weight;
                    total += weight;
                }
            }
        }
        (total > 0.0).then(|| sum * total.recip())
    }
}

/// Uses the cofactors in place of the inverse transpose, because they also exist when a scale is 0.
fn carry_normal(transform: Mat4, normal: Vec3) -> Vec3 {
    let Mat3 { x_axis: x, y_axis: y, z_axis: z } = Mat3::from_mat4(transform);
    let cofactors = Mat3::from_cols(y.cross(z), z.cross(x), x.cross(y));
    (cofactors * normal * x.dot(cofactors.x_axis).signum()).normalize_or(Vec3::Y)
}
