//! Scent made visible: a glowing volume in a box, a stain in a flat world.

use glam::{UVec3, Vec3};
use wgpu::{BindingResource, BufferUsages, ShaderStages, TextureFormat, TextureViewDimension};

use super::daylight::linear;
use super::kit::{self, Kit, Recipe, Slot};
use super::shaders::Shader;
use crate::gpu::{WgslStruct, wgsl_struct};
use crate::scenario::limits;
use crate::{Scenario, SimView};

/// For scents that name no color.
const COLORS: [[u8; 3]; 5] = [[20, 215, 200], [235, 50, 150], [130, 100, 255], [150, 230, 40], [40, 140, 255]];
/// The glow and its distance.
const GLOW_FORMATS: [TextureFormat; 2] = [TextureFormat::Rgba16Float, TextureFormat::R16Float];
/// The glow is smooth, and so is worked out for at most this many rows.
const GLOW_ROWS: u32 = 200;
const MOTES: u32 = 24_000;

wgsl_struct! {
    /// One scent, on its way into the volume of color.
    struct Source {
        color: Vec3,
        /// Its peak is taken to be at least this, so that a dying scent fades from view.
        least_peak: f32,
        /// Of the volume.
        cells: UVec3,
        index: u32,
    }
}

pub(super) struct Scent {
    gather_layout: wgpu::BindGroupLayout,
    march_layout: wgpu::BindGroupLayout,
    draw_layout: wgpu::BindGroupLayout,
    kernels: [wgpu::ComputePipeline; 2],
    march: wgpu::RenderPipeline,
    glow: wgpu::RenderPipeline,
    motes: wgpu::RenderPipeline,
    stain: wgpu::RenderPipeline,
    extremes: wgpu::Buffer,
    volume: Option<Volume>,
}

/// What belongs to one set of the simulation's fields and one size of picture.
struct Volume {
    /// The generation, the scents that are drawn (black ones are not) and the glow's size.
    made_for: (u64, Vec<usize>, [u32; 2]),
    flat: bool,
    cells: UVec3,
    colors: wgpu::Buffer,
    texture: wgpu::Texture,
    glow: [wgpu::TextureView; 2],
    sources: Vec<(wgpu::Buffer, wgpu::BindGroup)>,
    march: wgpu::BindGroup,
    draw: wgpu::BindGroup,
}

impl Scent {
    pub fn new(kit: &Kit) -> Self {
        use Slot::{Field, Filtered, Sampler, Uniform, Write};
        let device = &kit.device;
        let (flat, solid) = (Filtered(TextureViewDimension::D2), Filtered(TextureViewDimension::D3));
        let gather_layout = kit::layout(device, "scent", ShaderStages::COMPUTE, &[Uniform, Field, Write, Write, Write]);
        let march_layout = kit::layout(device, "scent", ShaderStages::FRAGMENT, &[Sampler, solid, Uniform]);
        let draw_layout = kit::layout(device, "scent", ShaderStages::VERTEX_FRAGMENT, &[Sampler, solid, flat, flat]);
        let [gather, march, draw] =
            [Shader::ScentGather, Shader::ScentMarch, Shader::Scent].map(|it| kit::module(device, it));
        let blend = Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
        let over = |name| kit.pipeline(&draw, Recipe { name, layout: Some(&draw_layout), blend, buffers: &[] });
        Self {
            kernels: ["measure", "tint"].map(|entry| kit.kernel(&gather, entry, &gather_layout)),
            march: kit.offscreen(
                &march,
                Recipe { name: "march", layout: Some(&march_layout), ..Recipe::default() },
                &GLOW_FORMATS,
            ),
            glow: over("glow"),
            motes: over("mote"),
            stain: over("stain"),
            extremes: kit.buffer(
                "scent extremes",
                4 * (8 + limits::SCENTS as u64),
                BufferUsages::STORAGE | BufferUsages::UNIFORM,
            ),
            volume: None,
            gather_layout,
            march_layout,
            draw_layout,
        }
    }

    /// Makes room for the simulation's scents, unless there is some already.
    pub fn fit(&mut self, kit: &Kit, view: &SimView<'_>, size: [u32; 2]) {
        let (world, device) = (&view.scenario.world, &kit.device);
        let shrink = size[1].max(size[0] / 4).div_ceil(GLOW_ROWS).max(2);
        let glow_size = if world.is_flat() { [1; 2] } else { size.map(|side| side.div_ceil(shrink).max(1)) };
        let is_drawn = |&index: &usize| view.scenario.scents[index].color != Some([0; 3]);
        let made_for = (view.generation, (0..view.scents.len()).filter(is_drawn).collect::<Vec<_>>(), glow_size);
        if self.volume.as_ref().is_some_and(|volume| volume.made_for == made_for) {
            return;
        }
        let fields: Vec<_> = made_for.1.iter().map(|&index| &view.scents[index]).collect();
        let finest = fields.iter().map(|field| field.texture().size());
        let finest =
            finest.map(|size| UVec3::new(size.width, size.depth_or_array_layers, size.height)).reduce(UVec3::max);
        self.volume = finest.map(|finest| {
            let cells = finest.min(UVec3::splat(if world.is_flat() { 1024 } else { 128 }));
            let bytes = u64::from(row_bytes(cells) * cells.y * cells.z);
            let densities = kit.buffer("scent densities", bytes, BufferUsages::STORAGE);
            let colors = kit.buffer("scent colors", bytes, BufferUsages::STORAGE | BufferUsages::COPY_SRC);
            // GL cannot write to a 3D texture from a shader, so the colors are copied in.
            let texture = device.create_texture(&wgpu::TextureDescriptor {
                label: Some("scent colors"),
                size: wgpu::Extent3d { width: cells.x, height: cells.y, depth_or_array_layers: cells.z },
                mip_level_count: 1,
                sample_count: 1,
                dimension: wgpu::TextureDimension::D3,
                format: TextureFormat::Rgba8Unorm,
                usage: wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST,
                view_formats: &[],
            });
            let source = |field| {
                let numbers = kit.buffer("scent source", 0, BufferUsages::UNIFORM);
                let written = [&self.extremes, &densities, &colors].map(wgpu::Buffer::as_entire_binding);
                let resources =
                    [numbers.as_entire_binding(), BindingResource::TextureView(field)].into_iter().chain(written);
                let bindings = kit::bind(device, "scent source", &self.gather_layout, resources);
                (numbers, bindings)
            };
            let volume = texture.create_view(&Default::default());
            let sampled =
                || [BindingResource::Sampler(&kit.clamped), BindingResource::TextureView(&volume)].into_iter();
            let glow = GLOW_FORMATS.map(|format| kit::attachment(device, "scent glow", glow_size, format, 1));
            Volume {
                made_for,
                flat: world.is_flat(),
                cells,
                sources: fields.into_iter().map(source).collect(),
                march: kit::bind(
                    device,
                    "scent",
                    &self.march_layout,
                    sampled().chain([self.extremes.as_entire_binding()]),
                ),
                draw: kit::bind(
                    device,
                    "scent",
                    &self.draw_layout,
                    sampled().chain(glow.iter().map(BindingResource::TextureView)),
                ),
                colors,
                texture,
                glow,
            }
        });
    }

    pub fn forget(&mut self) {
        self.volume = None;
    }

    pub fn prepare(&self, kit: &Kit, encoder: &mut wgpu::CommandEncoder, scenario: &Scenario) {
        let Some(volume @ Volume { cells, .. }) = &self.volume else { return };
        for (index, (&scent, (numbers, _))) in volume.made_for.1.iter().zip(&volume.sources).enumerate() {
            let scent = &scenario.scents[scent];
            let color = linear(scent.color.unwrap_or(COLORS[index % COLORS.len()]));
            let source =
                Source { color, least_peak: least_peak(scenario, &scent.name), cells: *cells, index: index as u32 };
            kit.upload(encoder, numbers, 0, &source.bytes());
        }
        encoder.clear_buffer(&self.extremes, 0, None);
        let mut pass = kit.compute(encoder, "scent colors");
        for (_, bindings) in &volume.sources {
            pass.set_bind_group(1, bindings, &[]);
            for kernel in &self.kernels {
                pass.set_pipeline(kernel);
                pass.dispatch_workgroups(cells.x.div_ceil(64), cells.y, cells.z);
            }
        }
        drop(pass);
        let layout = wgpu::TexelCopyBufferLayout {
            offset: 0,
            bytes_per_row: Some(row_bytes(*cells)),
            rows_per_image: Some(cells.y),
        };
        let colors = wgpu::TexelCopyBufferInfo { buffer: &volume.colors, layout };
        encoder.copy_buffer_to_texture(colors, volume.texture.as_image_copy(), volume.texture.size());
        if !volume.flat {
            let targets = volume.glow.each_ref().map(|view| Some(kit::cleared(view, wgpu::Color::TRANSPARENT)));
            let mut pass = kit::pass(encoder, "scent glow", &targets, None);
            kit.begin(&mut pass, &self.march, &volume.march);
            pass.draw(0..3, 0..1);
        }
    }

    pub fn draw(&self, kit: &Kit, pass: &mut wgpu::RenderPass<'_>) {
        let Some(volume) = &self.volume else { return };
        let layers: &[_] = if volume.flat { &[(&self.stain, 6)] } else { &[(&self.glow, 3), (&self.motes, 3 * MOTES)] };
        for &(pipeline, vertices) in layers {
            kit.begin(pass, pipeline, &volume.draw);
            pass.draw(0..vertices, 0..1);
        }
    }
}

fn row_bytes(cells: UVec3) -> u32 {
    (cells.x * 4).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT)
}

/// A scent that the keenest nose can barely smell is barely drawn.
fn least_peak(scenario: &Scenario, scent: &str) -> f32 {
    let noses =
        scenario.species.iter().flat_map(|species| &species.rules).filter(|rule| rule.text("scent") == Some(scent));
    let keenest = noses.filter_map(|rule| rule.number("threshold", &scenario.params)).reduce(f64::min);
    (keenest.unwrap_or_default() as f32 * 30.0).max(1e-20)
}
