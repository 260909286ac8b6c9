//! The slope of sand and rubble around a rock's foot.

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3};

/// One instance of the apron's mesh.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Apron {
    top: Vec3,
    rotation: f32,
    half_size: Vec2,
    width: f32,
}

impl Apron {
    pub const LAYOUT: wgpu::VertexBufferLayout<'static> = wgpu::VertexBufferLayout {
        array_stride: size_of::<Self>() as u64,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes: &wgpu::vertex_attr_array![0 => Float32x4, 1 => Float32x3],
    };

    /// Its top is an ellipse that is turned by `rotation` radians about y. The slope runs out `width` from there.
    pub fn new(top: Vec3, rotation: f32, half_size: Vec2, width: f32) -> Self {
        Self { top, rotation, half_size, width }
    }
}
