//! The creatures' meshes, repeated so that one instance of a draw holds a batch of creatures.

use crate::gpu::WgslStruct;
use crate::render::models::{self, LODS, MODELS, Mesh, MeshBuffers, Vertex};
use crate::render::shader_data::{BINS, BINS_PER_MODEL, DrawCommand};

/// Copies of the mesh in one batch, at each level of detail. GPUs are slow at drawing many tiny instances.
const COPIES: [u32; LODS] = [1, 4, 24, 64];

/// A batch for each model and level of detail.
pub(super) fn upload(device: &wgpu::Device) -> MeshBuffers {
    MeshBuffers::new(device, "creatures", (0..MODELS.len() * LODS).map(|i| batch(i / LODS, i % LODS)))
}

fn batch(model: usize, lod: usize) -> Mesh {
    let (single, mut batch) = (models::build(MODELS[model], lod), Mesh::new(lod));
    for copy in 0..COPIES[lod] {
        batch.indices.extend(single.indices.iter().map(|index| index + batch.vertices.len() as u32));
        let tag = |vertex: &Vertex| Vertex { ids: [vertex.ids[0], model as u8, lod as u8, copy as u8], ..*vertex };
        batch.vertices.extend(single.vertices.iter().map(tag));
    }
    batch
}

/// The bytes of each bin's draw command, with its mesh chosen. Culling fills in the rest.
pub(super) fn draw_commands(meshes: &MeshBuffers, agent_count: u32) -> Vec<u8> {
    // Larger flocks cast their shadows with coarser meshes.
    let shadow_lod = [500, 5000].iter().filter(|&&threshold| agent_count > threshold).count() + 1;
    let command = |bin: usize| {
        let lod = if bin % BINS_PER_MODEL == LODS { shadow_lod } else { bin % BINS_PER_MODEL };
        let range = &meshes.ranges[bin / BINS_PER_MODEL * LODS + lod];
        DrawCommand { indices: range.len() as u32, first_index: range.start, copies: COPIES[lod], ..Default::default() }
    };
    (0..BINS).flat_map(|bin| command(bin).bytes()).collect()
}
