//! Turns what a canvas has drawn into its finished picture.

use wgpu::{BlendComponent, BlendFactor, BlendOperation, BlendState, BufferUsages, TextureFormat, TextureView};

use super::pipeline::PipelineBuilder;
use super::shader_data::Development;
use super::{passes, shaders};
use crate::Result;
use crate::gpu::{Program, WgslStruct, filled};

/// Pixels that colors spread into the empty ones around them. Scaling a picture, or a video's coarser color planes,
/// would otherwise mix black into its edges.
const BLEED: u32 = 3;
const ADD: BlendComponent =
    BlendComponent { src_factor: BlendFactor::One, dst_factor: BlendFactor::One, operation: BlendOperation::Add };

pub(super) struct Film {
    device: wgpu::Device,
    program: Program,
    accumulate: wgpu::RenderPipeline,
    present: wgpu::RenderPipeline,
    takes_linear: bool,
}

pub(super) struct Finish {
    /// The number of pictures that were accumulated, or 0 if the picture is as it was drawn.
    pub summed: u32,
    pub transparent: bool,
    pub vignette: bool,
}

impl Film {
    pub const SUM_FORMAT: TextureFormat = TextureFormat::Rgba16Float;

    pub fn new(device: &wgpu::Device, target_format: TextureFormat) -> Result<Self> {
        let program = shaders::PRESENT.link(device)?;
        let pipeline = PipelineBuilder::new(device, &program, "present");
        let accumulate = pipeline.fragment("accumulate_fragment").blend(BlendState { color: ADD, alpha: ADD });
        Ok(Self {
            device: device.clone(),
            accumulate: accumulate.for_colors(&[Self::SUM_FORMAT]),
            present: pipeline.for_colors(&[target_format]),
            program,
            takes_linear: passes::takes_linear(target_format),
        })
    }

    /// Adds a picture's linear light to `sum`.
    pub fn accumulate(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        picture: &TextureView,
        sum: &TextureView,
        is_first: bool,
    ) -> Result<()> {
        let mut target = passes::cleared(sum, wgpu::Color::TRANSPARENT);
        if !is_first {
            target.ops.load = wgpu::LoadOp::Load;
        }
        self.draw(encoder, &self.accumulate, picture, Development::default(), target)
    }

    pub fn present(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        picture: &TextureView,
        finish: Finish,
        target: &TextureView,
    ) -> Result<()> {
        let development = Development {
            summed: finish.summed,
            bleed: if finish.transparent { BLEED } else { 0 },
            vignette: finish.vignette.into(),
            decode: self.takes_linear.into(),
        };
        self.draw(encoder, &self.present, picture, development, passes::cleared(target, wgpu::Color::BLACK))
    }

    fn draw(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        pipeline: &wgpu::RenderPipeline,
        picture: &TextureView,
        development: Development,
        target: wgpu::RenderPassColorAttachment<'_>,
    ) -> Result<()> {
        let development = filled(&self.device, "development", &development.bytes(), BufferUsages::UNIFORM);
        let bindings = self.program.bind(&[("picture", picture.into()), ("development", (&development).into())])?;
        let mut pass = passes::begin_render(encoder, "present", &[Some(target)], None);
        passes::set_pipeline(&mut pass, pipeline, &bindings);
        pass.draw(0..3, 0..1);
        Ok(())
    }
}
