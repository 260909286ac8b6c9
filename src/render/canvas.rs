//! Whole pictures: what the window and the screenshot share.

use wgpu::TextureFormat;

use super::kit::{self, Slot};
use super::settings::takes_linear;
use super::shaders::Shader;
use super::{Frame, Renderer, Shot, Target, looks};
use crate::gpu::allocate;
use crate::{Error, Result, SimView};

/// The picture is always drawn in this format, so that it blends alike whatever the host's is.
const COLOR: TextureFormat = TextureFormat::Rgba8Unorm;
const DEPTH: TextureFormat = TextureFormat::Depth32Float;
const SAMPLES: u32 = 4;

/// Paints whole, antialiased pictures into a host's texture. It never submits, waits or reads a clock.
#[derive(Debug)]
pub struct Canvas {
    device: wgpu::Device,
    renderer: Renderer,
    layout: wgpu::BindGroupLayout,
    present: wgpu::RenderPipeline,
    sheets: Option<Sheets>,
}

#[derive(Debug)]
struct Sheets {
    size: [u32; 2],
    color: wgpu::TextureView,
    depth: wgpu::TextureView,
    resolved: wgpu::TextureView,
    bindings: wgpu::BindGroup,
}

impl Canvas {
    /// A canvas for textures of that format. The colors shown are the same whether or not it is an sRGB format.
    ///
    /// # Errors
    /// As [`Renderer::new`].
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue, color_format: TextureFormat) -> Result<Self> {
        let target = Target { samples: SAMPLES, reversed_depth: true, ..Target::new(COLOR, DEPTH) };
        let renderer = Renderer::new(device, queue, &target)?;
        let label = Some("present");
        let made = allocate(device, |_| {
            let picture = Slot::Filtered(wgpu::TextureViewDimension::D2);
            let layout = kit::layout(device, "present", wgpu::ShaderStages::FRAGMENT, &[picture]);
            let module = &kit::module(device, Shader::Present);
            let groups =
                wgpu::PipelineLayoutDescriptor { label, bind_group_layouts: &[Some(&layout)], immediate_size: 0 };
            let present = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label,
                layout: Some(&device.create_pipeline_layout(&groups)),
                vertex: wgpu::VertexState {
                    module,
                    entry_point: None,
                    compilation_options: Default::default(),
                    buffers: &[],
                },
                primitive: Default::default(),
                depth_stencil: None,
                multisample: Default::default(),
                fragment: Some(wgpu::FragmentState {
                    module,
                    entry_point: Some(if takes_linear(color_format) { "present_linear" } else { "present_encoded" }),
                    compilation_options: Default::default(),
                    targets: &[Some(color_format.into())],
                }),
                multiview_mask: None,
                cache: None,
            });
            Self { device: device.clone(), renderer, layout, present, sheets: None }
        });
        made.map_err(|cause| Error::Unsupported(format!("this device cannot draw to {color_format:?}: {cause}")))
    }

    /// Encodes one picture into `target`, whose width and height are `size`. The encoder must be submitted.
    ///
    /// # Errors
    /// As [`Renderer::prepare`], and for a size that is empty or more than the device can draw.
    pub fn paint(
        &mut self,
        queue: &wgpu::Queue,
        encoder: &mut wgpu::CommandEncoder,
        view: SimView<'_>,
        shot: &Shot,
        target: &wgpu::TextureView,
        size: [u32; 2],
    ) -> Result<()> {
        check_size(&self.device, size)?;
        let sheets = match self.sheets.take().filter(|sheets| sheets.size == size) {
            Some(sheets) => sheets,
            None => allocate(&self.device, |_| self.make_sheets(size))?,
        };
        let sheets = self.sheets.insert(sheets);

        let lens = shot.camera.lens_from(near_plane(&view, shot), size[0] as f32 / size[1] as f32).reversed();
        let Shot { sun, blend, receptors, full_detail, .. } = *shot;
        self.renderer.prepare(queue, encoder, view, &Frame { lens, sun, size, blend, receptors, full_detail })?;

        let mut color = kit::cleared(&sheets.color, wgpu::Color::BLACK);
        (color.resolve_target, color.ops.store) = (Some(&sheets.resolved), wgpu::StoreOp::Discard);
        self.renderer.draw(&mut kit::pass(encoder, "picture", &[Some(color)], Some((&sheets.depth, 0.0))));

        let mut pass = kit::pass(encoder, "present", &[Some(kit::cleared(target, wgpu::Color::BLACK))], None);
        pass.set_pipeline(&self.present);
        pass.set_bind_group(0, &sheets.bindings, &[]);
        pass.draw(0..3, 0..1);
        Ok(())
    }

    fn make_sheets(&self, size: [u32; 2]) -> Sheets {
        let resolved = kit::attachment(&self.device, "picture", size, COLOR, 1);
        Sheets {
            size,
            color: kit::attachment(&self.device, "picture samples", size, COLOR, SAMPLES),
            depth: kit::attachment(&self.device, "picture depth", size, DEPTH, SAMPLES),
            bindings: kit::bind(&self.device, "present", &self.layout, [wgpu::BindingResource::TextureView(&resolved)]),
            resolved,
        }
    }
}

/// Near enough for a close-up of the smallest creature, and no nearer, because GL's depth is coarse.
fn near_plane(view: &SimView<'_>, shot: &Shot) -> f32 {
    let scenario = view.scenario;
    let (low, high) = scenario.world.bounds();
    let sizes = (0..scenario.species.len()).map(|index| looks::of_species(scenario, index).size);
    let smallest = sizes.fold((high - low).max_element() / 100.0, f32::min);
    (smallest / 8.0).max((shot.camera.position.y - high.y) / 50.0)
}

pub(crate) fn check_size(device: &wgpu::Device, [width, height]: [u32; 2]) -> Result<()> {
    /// Pixels. Their samples then take 2 GiB, which is where drivers' allocations stop.
    const LARGEST_AREA: u64 = 1 << 26;
    let longest = device.limits().max_texture_dimension_2d;
    if width == 0 || height == 0 {
        return Err(Error::input(format!("a picture of {width}x{height} is empty; it needs at least 1x1")));
    }
    if width.max(height) > longest || u64::from(width) * u64::from(height) > LARGEST_AREA {
        return Err(Error::TooLarge(format!(
            "a picture of {width}x{height} is too large: this device draws up to {longest} pixels a side and \
             {LARGEST_AREA} in all, such as 8192x8192"
        )));
    }
    Ok(())
}
