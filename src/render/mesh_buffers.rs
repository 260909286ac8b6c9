//! Many meshes in one pair of buffers.

use std::ops::Range;

use crate::gpu::filled;
use crate::mesh::built_in::shapes::{Mesh, Vertex};

impl Vertex {
    pub const LAYOUT: wgpu::VertexBufferLayout<'static> = wgpu::VertexBufferLayout {
        array_stride: size_of::<Self>() as u64,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Float32x2, 3 => Unorm8x4, 4 => Unorm8x4],
    };
}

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
