//! Compute shaders: validated, compiled once, and bound by the names of their variables.

use std::collections::HashMap;
use std::sync::Arc;

use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};

use super::buffer::filled;
use super::lavapipe::{hide_uniforms, is_lavapipe};
use super::program::Resource;
use crate::{Error, Result};

// As in `dispatch.wgsl`.
const GROUP_SIZE: u32 = 64;
const GROUPS_IN_A_ROW: u32 = 16_384;

/// Assembled WGSL.
#[derive(Clone, Debug)]
pub(crate) struct JoinedShader {
    pub label: &'static str,
    pub source: Arc<str>,
}

/// Why WGSL is invalid.
#[derive(Debug)]
pub(crate) struct ShaderFault {
    pub message: String,
    /// The lines that it concerns, most telling first.
    pub lines: Vec<usize>,
}

impl JoinedShader {
    /// Joins the parts, after the helpers that every kernel has.
    pub fn new(label: &'static str, parts: &[&str]) -> Self {
        let source = [&[include_str!("../../shaders/common/dispatch.wgsl")], parts].concat().join("\n");
        Self { label, source: source.into() }
    }

    pub fn validate(&self) -> Result<(naga::Module, ModuleInfo), ShaderFault> {
        let line = |span: naga::Span| span.is_defined().then(|| span.location(&self.source).line_number as usize);
        let module = naga::front::wgsl::parse_str(&self.source).map_err(|error| ShaderFault {
            message: error.message().to_owned(),
            lines: error.labels().filter_map(|(span, _)| line(span)).collect(),
        })?;
        let info =
            Validator::new(ValidationFlags::all(), Capabilities::empty()).validate(&module).map_err(|error| {
                let causes = std::iter::successors(Some::<&dyn std::error::Error>(error.as_inner()), |e| e.source());
                let mut lines: Vec<_> = error.spans().filter_map(|(span, _)| line(*span)).collect();
                lines.reverse();
                ShaderFault { message: causes.map(ToString::to_string).collect::<Vec<_>>().join(": "), lines }
            })?;
        Ok((module, info))
    }
}

/// How many workgroups run.
#[derive(Clone)]
pub(crate) enum Groups {
    Direct([u32; 3]),
    /// As this buffer says at this offset.
    Indirect(wgpu::Buffer, u64),
}

impl Groups {
    /// Enough for that many threads of `thread_index`.
    pub fn threads(count: u32) -> Self {
        Self::layers(count, 1)
    }

    /// That many threads in each of several layers along z.
    pub fn layers(count: u32, layers: u32) -> Self {
        let [x, y] = Self::plane(count);
        Self::Direct([x, y, layers])
    }

    pub fn plane(count: u32) -> [u32; 2] {
        let groups = count.div_ceil(GROUP_SIZE);
        [groups.min(GROUPS_IN_A_ROW), groups.div_ceil(GROUPS_IN_A_ROW).max(1)]
    }
}

/// A kernel with its resources, ready to run.
#[derive(Clone)]
pub(crate) struct Dispatch {
    pub(super) pipeline: wgpu::ComputePipeline,
    pub(super) bindings: wgpu::BindGroup,
    pub groups: Groups,
}

struct Kernel {
    pipeline: wgpu::ComputePipeline,
    layout: wgpu::BindGroupLayout,
    variables: Vec<(String, u32)>,
}

/// The kernels compiled so far on one device.
pub(crate) struct Kernels {
    pub device: wgpu::Device,
    compiled: HashMap<(Arc<str>, &'static str), Kernel>,
}

impl Kernels {
    pub fn new(device: &wgpu::Device) -> Self {
        Self { device: device.clone(), compiled: HashMap::new() }
    }

    pub fn count(&self) -> usize {
        self.compiled.len()
    }

    /// A small buffer of numbers for kernels to read.
    pub fn constants(&self, label: &str, bytes: &[u8]) -> wgpu::Buffer {
        use wgpu::BufferUsages as Usage;
        filled(&self.device, label, bytes, Usage::UNIFORM | Usage::STORAGE | Usage::INDIRECT | Usage::COPY_DST)
    }

    /// Binds each variable that `entry` uses to the resource of its name.
    pub fn dispatch(
        &mut self,
        shader: &JoinedShader,
        entry: &'static str,
        resources: &[(&str, Resource<'_>)],
        groups: Groups,
    ) -> Result<Dispatch> {
        let key = (Arc::clone(&shader.source), entry);
        if !self.compiled.contains_key(&key) {
            let kernel = compile(&self.device, shader, entry)?;
            self.compiled.insert(key.clone(), kernel);
        }
        let kernel = &self.compiled[&key];
        let entries = kernel.variables.iter().map(|(name, binding)| {
            let resource = match resources.iter().find(|(offered, _)| offered == name) {
                Some((_, Resource::Buffer(buffer))) => buffer.as_entire_binding(),
                Some((_, Resource::Texture(view))) => wgpu::BindingResource::TextureView(view),
                _ => return Err(Error::Device(format!("the {} kernel has no `{name}` to bind", shader.label))),
            };
            Ok(wgpu::BindGroupEntry { binding: *binding, resource })
        });
        let bindings = self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some(entry),
            layout: &kernel.layout,
            entries: &entries.collect::<Result<Vec<_>>>()?,
        });
        Ok(Dispatch { pipeline: kernel.pipeline.clone(), bindings, groups })
    }
}

fn compile(device: &wgpu::Device, shader: &JoinedShader, entry: &'static str) -> Result<Kernel> {
    let label = format!("{} {entry}", shader.label);
    let (module, info) = shader.validate().map_err(|fault| {
        let line = fault.lines.first().and_then(|line| shader.source.lines().nth(line - 1)).unwrap_or_default();
        Error::Device(format!("the {label} kernel is invalid: {}, at `{}`", fault.message, line.trim()))
    })?;
    let index = module.entry_points.iter().position(|point| point.name == entry);
    let uses = info.get_entry_point(index.ok_or_else(|| Error::Device(format!("there is no {label} kernel")))?);
    let (mut variables, mut entries) = (Vec::new(), Vec::new());
    for (handle, variable) in module.global_variables.iter() {
        let Some(slot) = variable.binding.as_ref().filter(|_| !uses[handle].is_empty()) else { continue };
        variables.push((variable.name.clone().unwrap_or_default(), slot.binding));
        entries.push(wgpu::BindGroupLayoutEntry {
            binding: slot.binding,
            visibility: wgpu::ShaderStages::COMPUTE,
            ty: binding_type(variable.space, &module.types[variable.ty].inner),
            count: None,
        });
    }

    let internal = device.push_error_scope(wgpu::ErrorFilter::Internal);
    let invalid = device.push_error_scope(wgpu::ErrorFilter::Validation);
    let label = Some(label.as_str());
    let layout = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label, entries: &entries });
    let source = wgpu::ShaderSource::Wgsl(if is_lavapipe(device) {
        hide_uniforms(&shader.source, entry, &variables).into()
    } else {
        (*shader.source).into()
    });
    // wgpu's guard on every loop has to stay. Without that second exit, Mesa 22 lets the threads that are still
    // looping overwrite the results of those that have left.
    let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label,
        layout: Some(&device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label,
            bind_group_layouts: &[Some(&layout)],
            immediate_size: 0,
        })),
        module: &device.create_shader_module(wgpu::ShaderModuleDescriptor { label, source }),
        entry_point: Some(entry),
        compilation_options: wgpu::PipelineCompilationOptions::default(),
        cache: None,
    });
    match [pollster::block_on(invalid.pop()), pollster::block_on(internal.pop())].into_iter().flatten().next() {
        Some(error) => Err(Error::Unsupported(format!("this adapter cannot run the {} kernel: {error}", shader.label))),
        None => Ok(Kernel { pipeline, layout, variables }),
    }
}

fn binding_type(space: naga::AddressSpace, held: &naga::TypeInner) -> wgpu::BindingType {
    let naga::TypeInner::Image { dim, class, .. } = held else {
        let ty = match space {
            naga::AddressSpace::Storage { access } => {
                wgpu::BufferBindingType::Storage { read_only: !access.contains(naga::StorageAccess::STORE) }
            }
            _ => wgpu::BufferBindingType::Uniform,
        };
        return wgpu::BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None };
    };
    let view_dimension = match dim {
        naga::ImageDimension::D3 => wgpu::TextureViewDimension::D3,
        _ => wgpu::TextureViewDimension::D2,
    };
    let sample_type = match class {
        naga::ImageClass::Storage { access, .. } => {
            let writes = access.contains(naga::StorageAccess::STORE);
            let access =
                if writes { wgpu::StorageTextureAccess::WriteOnly } else { wgpu::StorageTextureAccess::ReadOnly };
            let format = wgpu::TextureFormat::Rgba32Uint;
            return wgpu::BindingType::StorageTexture { access, format, view_dimension };
        }
        naga::ImageClass::Sampled { kind: naga::ScalarKind::Uint, .. } => wgpu::TextureSampleType::Uint,
        _ => wgpu::TextureSampleType::Float { filterable: false },
    };
    wgpu::BindingType::Texture { sample_type, view_dimension, multisampled: false }
}
