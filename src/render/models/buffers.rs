//! Many meshes in one pair of buffers.

use std::ops::Range;

use super::mesh::{Mesh, Vertex};
use crate::gpu::filled;

pub(crate) struct MeshBuffers {
    vertices: wgpu::Buffer,
    indices: wgpu::Buffer,
    /// Each mesh's range in the index buffer.
    pub ranges: Vec<Range<u32>>,
}

impl MeshBuffers {
    pub fn new(device: &wgpu::Device, label: &str, meshes: impl IntoIterator<Item = Mesh>) -> Self {
        let (mut vertices, mut indices, mut ranges) = (Vec::<Vertex>::new(), Vec::new(), Vec::new());
        for mesh in meshes {
            let (first, base) = (indices.len() as u32, vertices.len() as u32);
            indices.extend(mesh.indices.iter().map(|index| index + base));
            vertices.extend(mesh.vertices);
            ranges.push(first..indices.len() as u32);
        }
        Self {
            vertices: filled(device, label, bytemuck::cast_slice(&vertices), wgpu::BufferUsages::VERTEX),
            indices: filled(device, label, bytemuck::cast_slice(&indices), wgpu::BufferUsages::INDEX),
            ranges,
        }
    }

    pub fn bind(&self, pass: &mut wgpu::RenderPass<'_>) {
        pass.set_vertex_buffer(0, self.vertices.slice(..));
        pass.set_index_buffer(self.indices.slice(..), wgpu::IndexFormat::Uint32);
    }
}
