//! The distance fields of the obstacles that come from files. They are a texture, which costs no storage binding.

use std::sync::Arc;

use wgpu::{BufferUsages, TextureDimension, TextureFormat, TextureUsages};

use crate::gpu::{Allocator, CommandList, filled};
use crate::model::Model;
use crate::scenario::FileShape;

pub(crate) const DISTANCE_ROW_BITS: u32 = 12;
const ROW_NODES: usize = 1 << DISTANCE_ROW_BITS;

pub(crate) struct ObstacleDistances {
    texture: wgpu::Texture,
    pub view: wgpu::TextureView,
}

/// Where a field starts among the nodes of all.
pub(crate) fn first_node(model: &Model, shape: &Arc<FileShape>) -> usize {
    model.obstacle_files().into_iter().take_while(|&it| it != shape).map(|it| it.field.values.len()).sum()
}

impl ObstacleDistances {
    /// All the worlds of a run share their files.
    pub fn new(allocator: &mut Allocator<'_>, model: &Model) -> Option<Self> {
        let nodes =
            model.obstacle_files().into_iter().map(|it| it.field.values.len()).reduce(|sum, next| sum + next)?;
        let size = [ROW_NODES as u32, nodes.div_ceil(ROW_NODES) as u32, 1];
        let texture = allocator.texture(
            "distances",
            size,
            TextureDimension::D2,
            TextureFormat::R32Float,
            TextureUsages::COPY_DST,
        );
        Some(Self { view: texture.create_view(&wgpu::TextureViewDescriptor::default()), texture })
    }

    pub fn record_upload(&self, device: &wgpu::Device, model: &Model, commands: &mut CommandList) {
        let fields: Vec<&[f32]> = model.obstacle_files().into_iter().map(|it| &it.field.values[..]).collect();
        let mut values = fields.concat();
        values.resize(values.len().next_multiple_of(ROW_NODES), 0.0);
        let staging = filled(device, "distances", bytemuck::cast_slice(&values), BufferUsages::COPY_SRC);
        commands.copy_to_texture(&staging, (ROW_NODES * size_of::<f32>()) as u32, &self.texture);
    }
}
