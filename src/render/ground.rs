//! Draws the dunes, and the aprons of sand and rubble that rocks rise from.

use wgpu::BufferUsages;

use super::context::Context;
use super::landscape::Apron;
use super::pipeline::PipelineBuilder;
use super::shader_data::{APRON_RINGS, APRON_SECTORS, GROUND_SECTORS};
use super::{passes, shaders};
use crate::Result;
use crate::gpu::{Program, filled};

/// Rings of quads in the dunes' mesh. The vertex shader spaces them so that this many reach the horizon.
const GROUND_RINGS: u32 = 149;

pub(super) struct Ground {
    pub program: Program,
    dunes: Disc,
    apron: Disc,
    /// The instances and their number, if there are any.
    aprons: Option<(wgpu::Buffer, u32)>,
}

/// Rings of quads around a center. The vertex shader computes each vertex from its index.
struct Disc {
    pipeline: wgpu::RenderPipeline,
    indices: wgpu::Buffer,
    index_count: u32,
}

impl Ground {
    pub fn new(context: &Context) -> Result<Self> {
        let Context { device, target, .. } = context;
        let program = shaders::GROUND.link(device)?;
        let pipeline = |name| PipelineBuilder::new(device, &program, name).fragment("ground_fragment");
        let apron = pipeline("apron").vertex_buffers(&[Some(Apron::LAYOUT)]).for_target(target);
        Ok(Self {
            dunes: Disc::new(device, pipeline("ground").for_target(target), GROUND_SECTORS, GROUND_RINGS),
            apron: Disc::new(device, apron, APRON_SECTORS, APRON_RINGS),
            program,
            aprons: None,
        })
    }

    pub fn place_aprons(&mut self, context: &Context, aprons: &[Apron]) {
        let upload = || filled(&context.device, "aprons", bytemuck::cast_slice(aprons), BufferUsages::VERTEX);
        self.aprons = (!aprons.is_empty()).then(|| (upload(), aprons.len() as u32));
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass<'_>, bindings: &wgpu::BindGroup) {
        if let Some((instances, count)) = &self.aprons {
            pass.set_vertex_buffer(0, instances.slice(..));
            self.apron.draw(pass, bindings, *count);
        }
        self.dunes.draw(pass, bindings, 1);
    }
}

impl Disc {
    fn new(device: &wgpu::Device, pipeline: wgpu::RenderPipeline, sectors: u32, rings: u32) -> Self {
        let quad = |corner: u32| {
            let next = corner / sectors * sectors + (corner + 1) % sectors;
            [corner, next, corner + sectors, next, next + sectors, corner + sectors]
        };
        let quads: Vec<[u32; 6]> = (0..sectors * rings).map(quad).collect();
        let indices = filled(device, "ground", bytemuck::cast_slice(&quads), BufferUsages::INDEX);
        Self { pipeline, indices, index_count: sectors * rings * 6 }
    }

    fn draw(&self, pass: &mut wgpu::RenderPass<'_>, bindings: &wgpu::BindGroup, instances: u32) {
        passes::set_pipeline(pass, &self.pipeline, bindings);
        pass.set_index_buffer(self.indices.slice(..), wgpu::IndexFormat::Uint32);
        pass.draw_indexed(0..self.index_count, 0, 0..instances);
    }
}
