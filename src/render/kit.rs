//! Short ways to make the GPU objects that every part of the renderer needs.

use wgpu::{BindingResource, BufferUsages, ShaderStages, TextureFormat, TextureViewDimension};

use super::Target;
use super::globals::Globals;
use super::shaders::Shader;
use crate::gpu::{WgslStruct, filled};

/// What a binding holds.
#[derive(Clone, Copy)]
pub(super) enum Slot {
    Uniform,
    Read,
    Write,
    Sampler,
    Comparison,
    Filtered(TextureViewDimension),
    Field,
    Depth,
}

/// A render pipeline that is yet to be made. Its entry points are `{name}_vertex` and `{name}_fragment`.
#[derive(Clone, Copy, Default)]
pub(super) struct Recipe<'a> {
    pub name: &'a str,
    pub layout: Option<&'a wgpu::BindGroupLayout>,
    pub buffers: &'a [Option<wgpu::VertexBufferLayout<'a>>],
    /// What blends leaves the depth as it is.
    pub blend: Option<wgpu::BlendState>,
}

/// The device, the host's target and what all parts share. Group 0 of every pipeline holds the [`Globals`].
pub(super) struct Kit {
    pub device: wgpu::Device,
    pub target: Target,
    pub globals: wgpu::Buffer,
    pub frame: wgpu::BindGroup,
    frame_layout: wgpu::BindGroupLayout,
    pub clamped: wgpu::Sampler,
    pub compared: wgpu::Sampler,
}

impl Kit {
    pub fn new(device: &wgpu::Device, target: Target) -> Self {
        let globals =
            filled(device, "globals", &Globals::default().bytes(), BufferUsages::UNIFORM | BufferUsages::COPY_DST);
        let stages = ShaderStages::VERTEX_FRAGMENT | ShaderStages::COMPUTE;
        let frame_layout = layout(device, "globals", stages, &[Slot::Uniform]);
        let sampler = |label, compare| {
            let (mag_filter, min_filter) = (wgpu::FilterMode::Linear, wgpu::FilterMode::Linear);
            let label = Some(label);
            device.create_sampler(&wgpu::SamplerDescriptor {
                label,
                mag_filter,
                min_filter,
                compare,
                ..Default::default()
            })
        };
        Self {
            device: device.clone(),
            target,
            frame: bind(device, "globals", &frame_layout, [globals.as_entire_binding()]),
            globals,
            frame_layout,
            clamped: sampler("clamped", None),
            compared: sampler("shadow", Some(wgpu::CompareFunction::LessEqual)),
        }
    }

    pub fn buffer(&self, label: &str, size: u64, usage: BufferUsages) -> wgpu::Buffer {
        let (label, size, usage) = (Some(label), size.max(64), usage | BufferUsages::COPY_DST);
        self.device.create_buffer(&wgpu::BufferDescriptor { label, size, usage, mapped_at_creation: false })
    }

    /// Unlike `Queue::write_buffer`, this keeps its place in the encoder, so one submission can hold several views.
    pub fn upload(&self, encoder: &mut wgpu::CommandEncoder, buffer: &wgpu::Buffer, offset: u64, bytes: &[u8]) {
        if !bytes.is_empty() {
            let staged = filled(&self.device, "upload", bytes, BufferUsages::COPY_SRC);
            encoder.copy_buffer_to_buffer(&staged, 0, buffer, offset, bytes.len() as u64);
        }
    }

    fn pipeline_layout(&self, label: &str, own: Option<&wgpu::BindGroupLayout>) -> wgpu::PipelineLayout {
        let groups = [Some(&self.frame_layout), own];
        self.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label: Some(label),
            bind_group_layouts: &groups[..1 + usize::from(own.is_some())],
            immediate_size: 0,
        })
    }

    pub fn kernel(
        &self,
        module: &wgpu::ShaderModule,
        entry: &str,
        own: &wgpu::BindGroupLayout,
    ) -> wgpu::ComputePipeline {
        self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: Some(entry),
            layout: Some(&self.pipeline_layout(entry, Some(own))),
            module,
            entry_point: Some(entry),
            compilation_options: Default::default(),
            cache: None,
        })
    }

    /// A pipeline for the host's pass.
    pub fn pipeline(&self, module: &wgpu::ShaderModule, recipe: Recipe<'_>) -> wgpu::RenderPipeline {
        use wgpu::CompareFunction::{GreaterEqual, LessEqual};
        let Target { color_format, depth_format, samples, reversed_depth, .. } = self.target;
        let depth =
            depth_test(depth_format, recipe.blend.is_none(), if reversed_depth { GreaterEqual } else { LessEqual });
        self.build(module, recipe, &[color_format], Some(depth), samples)
    }

    /// A pipeline for a pass of the renderer's own: into `colors`, or if there are none into a shadow map.
    pub fn offscreen(
        &self,
        module: &wgpu::ShaderModule,
        recipe: Recipe<'_>,
        colors: &[TextureFormat],
    ) -> wgpu::RenderPipeline {
        let depth =
            colors.is_empty().then(|| depth_test(TextureFormat::Depth32Float, true, wgpu::CompareFunction::Less));
        self.build(module, recipe, colors, depth, 1)
    }

    fn build(
        &self,
        module: &wgpu::ShaderModule,
        Recipe { name, layout, buffers, blend }: Recipe<'_>,
        colors: &[TextureFormat],
        depth_stencil: Option<wgpu::DepthStencilState>,
        count: u32,
    ) -> wgpu::RenderPipeline {
        let (vertex, fragment) = (format!("{name}_vertex"), format!("{name}_fragment"));
        let target = |&format| Some(wgpu::ColorTargetState { format, blend, write_mask: wgpu::ColorWrites::ALL });
        let targets: Vec<_> = colors.iter().map(target).collect();
        self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(name),
            layout: Some(&self.pipeline_layout(name, layout)),
            vertex: wgpu::VertexState {
                module,
                entry_point: Some(&vertex),
                compilation_options: Default::default(),
                buffers,
            },
            primitive: Default::default(),
            depth_stencil,
            multisample: wgpu::MultisampleState { count, ..Default::default() },
            fragment: (!colors.is_empty()).then(|| wgpu::FragmentState {
                module,
                entry_point: Some(&fragment),
                compilation_options: Default::default(),
                targets: &targets,
            }),
            multiview_mask: None,
            cache: None,
        })
    }

    /// Sets a pipeline and both of its groups.
    pub fn begin(&self, pass: &mut wgpu::RenderPass<'_>, pipeline: &wgpu::RenderPipeline, own: &wgpu::BindGroup) {
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, &self.frame, &[]);
        pass.set_bind_group(1, own, &[]);
    }

    pub fn compute<'a>(&self, encoder: &'a mut wgpu::CommandEncoder, label: &str) -> wgpu::ComputePass<'a> {
        let mut pass =
            encoder.begin_compute_pass(&wgpu::ComputePassDescriptor { label: Some(label), timestamp_writes: None });
        pass.set_bind_group(0, &self.frame, &[]);
        pass
    }
}

fn depth_test(format: TextureFormat, write: bool, compare: wgpu::CompareFunction) -> wgpu::DepthStencilState {
    let (depth_write_enabled, depth_compare) = (Some(write), Some(compare));
    wgpu::DepthStencilState {
        format,
        depth_write_enabled,
        depth_compare,
        stencil: Default::default(),
        bias: Default::default(),
    }
}

pub(super) fn module(device: &wgpu::Device, shader: Shader) -> wgpu::ShaderModule {
    let source = wgpu::ShaderSource::Wgsl(shader.source().into());
    device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some(&format!("{shader:?}")), source })
}

pub(super) fn layout(
    device: &wgpu::Device,
    label: &str,
    visibility: ShaderStages,
    slots: &[Slot],
) -> wgpu::BindGroupLayout {
    use wgpu::{BindingType, BufferBindingType, SamplerBindingType, TextureSampleType};
    let buffer = |ty| BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None };
    let texture =
        |sample_type, view_dimension| BindingType::Texture { sample_type, view_dimension, multisampled: false };
    let entry = |(binding, slot)| {
        let ty = match slot {
            Slot::Uniform => buffer(BufferBindingType::Uniform),
            Slot::Read => buffer(BufferBindingType::Storage { read_only: true }),
            Slot::Write => buffer(BufferBindingType::Storage { read_only: false }),
            Slot::Sampler => BindingType::Sampler(SamplerBindingType::Filtering),
            Slot::Comparison => BindingType::Sampler(SamplerBindingType::Comparison),
            Slot::Filtered(dimension) => texture(TextureSampleType::Float { filterable: true }, dimension),
            Slot::Field => texture(TextureSampleType::Float { filterable: false }, TextureViewDimension::D3),
            Slot::Depth => texture(TextureSampleType::Depth, TextureViewDimension::D2),
        };
        wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None }
    };
    let entries: Vec<_> = (0..).zip(slots.iter().copied()).map(entry).collect();
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: Some(label), entries: &entries })
}

pub(super) fn bind<'a>(
    device: &wgpu::Device,
    label: &str,
    layout: &wgpu::BindGroupLayout,
    resources: impl IntoIterator<Item = BindingResource<'a>>,
) -> wgpu::BindGroup {
    let entries: Vec<_> =
        (0..).zip(resources).map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource }).collect();
    device.create_bind_group(&wgpu::BindGroupDescriptor { label: Some(label), layout, entries: &entries })
}

/// A texture to draw into; with one sample, also to read from.
pub(super) fn attachment(
    device: &wgpu::Device,
    label: &str,
    [width, height]: [u32; 2],
    format: TextureFormat,
    sample_count: u32,
) -> wgpu::TextureView {
    use wgpu::TextureUsages as Usage;
    let read = if sample_count == 1 { Usage::TEXTURE_BINDING | Usage::COPY_SRC } else { Usage::empty() };
    let texture = device.create_texture(&wgpu::TextureDescriptor {
        label: Some(label),
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: Usage::RENDER_ATTACHMENT | read,
        view_formats: &[],
    });
    texture.create_view(&Default::default())
}

pub(super) fn cleared(view: &wgpu::TextureView, color: wgpu::Color) -> wgpu::RenderPassColorAttachment<'_> {
    let ops = wgpu::Operations { load: wgpu::LoadOp::Clear(color), store: wgpu::StoreOp::Store };
    wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops }
}

/// A pass whose depth, if it has any, is cleared to the value given.
pub(super) fn pass<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    label: &str,
    color_attachments: &[Option<wgpu::RenderPassColorAttachment<'_>>],
    depth: Option<(&wgpu::TextureView, f32)>,
) -> wgpu::RenderPass<'a> {
    let depth_stencil_attachment = depth.map(|(view, far)| wgpu::RenderPassDepthStencilAttachment {
        view,
        depth_ops: Some(wgpu::Operations { load: wgpu::LoadOp::Clear(far), store: wgpu::StoreOp::Store }),
        stencil_ops: None,
    });
    let label = Some(label);
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        label,
        color_attachments,
        depth_stencil_attachment,
        ..Default::default()
    })
}
