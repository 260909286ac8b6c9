//! The tree of a glTF file's nodes, and where they stand.

use glam::{Mat4, Quat, Vec3, Vec4};

use super::document::{Gltf, Read, item, missing, past_limit};
use crate::mesh::limits;

/// A node's place in its parent, and the weights of its mesh's morph targets.
#[derive(Clone, Debug)]
pub(super) struct NodePose {
    /// A node has either this or the other three, so the product of them all is its transform.
    matrix: Mat4,
    pub translation: Vec3,
    pub rotation: Quat,
    pub scale: Vec3,
    pub weights: Vec<f32>,
}

#[derive(Clone, Debug)]
pub(super) struct Nodes {
    /// The pose that the file gives each node.
    pub poses: Vec<NodePose>,
    pub parents: Vec<Option<usize>>,
    /// Every node, with parents before their children.
    order: Vec<usize>,
    /// The nodes of the scene that the file shows.
    pub shown: Vec<usize>,
}

impl Nodes {
    pub fn of(file: &Gltf<'_>) -> Read<Self> {
        let nodes = &file.root.nodes;
        if nodes.len() > limits::NODES {
            return Err(past_limit(nodes.len(), "nodes", limits::NODES));
        }
        let children = |node: usize| nodes[node].children.iter().flatten().map(|child| child.value());
        let mut parents = vec![None; nodes.len()];
        for (parent, child) in (0..nodes.len()).flat_map(|node| children(node).map(move |child| (node, child))) {
            if parents.get_mut(child).ok_or_else(|| missing("node", child))?.replace(parent).is_some() {
                return Err(format!("is damaged: node {child} has two parents"));
            }
        }
        let mut order: Vec<usize> = (0..nodes.len()).filter(|&node| parents[node].is_none()).collect();
        for at in 0..nodes.len() {
            let &node = order.get(at).ok_or("is damaged: its nodes contain each other in a circle")?;
            order.extend(children(node));
        }
        let scene = match file.root.scene {
            Some(scene) => Some(item(&file.root.scenes, scene, "scene")?),
            None => file.root.scenes.first(),
        };
        let mut is_shown = vec![scene.is_none(); nodes.len()];
        for root in scene.iter().flat_map(|scene| &scene.nodes) {
            *is_shown.get_mut(root.value()).ok_or_else(|| missing("node", root.value()))? = true;
        }
        for &node in &order {
            is_shown[node] |= parents[node].is_some_and(|parent| is_shown[parent]);
        }
        let pose = |node: &gltf::json::Node| {
            let of_mesh = || file.root.meshes.get(node.mesh?.value())?.weights.as_deref();
            let weights = node.weights.as_deref().or_else(of_mesh).unwrap_or_default();
            file.spend(weights.len() * limits::CLIP_FRAMES)?;
            Ok(NodePose {
                matrix: node.matrix.as_ref().map_or(Mat4::IDENTITY, Mat4::from_cols_array),
                translation: node.translation.map_or(Vec3::ZERO, Vec3::from),
                rotation: node.rotation.map_or(Quat::IDENTITY, |rotation| unit_rotation(&rotation.0)),
                scale: node.scale.map_or(Vec3::ONE, Vec3::from),
                weights: weights.to_vec(),
            })
        };
        let shown = (0..nodes.len()).filter(|&node| is_shown[node]).collect();
        Ok(Self { poses: nodes.iter().map(pose).collect::<Read<_>>()?, parents, order, shown })
    }

    /// Each node's transform into the scene, when the nodes have these poses.
    pub fn transforms(&self, poses: &[NodePose]) -> Vec<Mat4> {
        let mut transforms = vec![Mat4::IDENTITY; poses.len()];
        for &node in &self.order {
            let NodePose { matrix, translation, rotation, scale, .. } = poses[node];
            let local = matrix * Mat4::from_scale_rotation_translation(scale, rotation, translation);
            transforms[node] = self.parents[node].map_or(local, |parent| transforms[parent] * local);
        }
        transforms
    }
}

pub(super) fn unit_rotation(numbers: &[f32]) -> Quat {
    Quat::from_vec4(Vec4::from_slice(numbers).normalize_or(Vec4::W))
}
