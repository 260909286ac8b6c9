//! Sky, dunes and rock, and the maps of the shadows that fall on them.

use glam::Mat4;
use wgpu::{BindingResource, BufferUsages, TextureFormat, TextureViewDimension};

use super::images::Images;
use super::kit::{self, Kit, Recipe, Slot};
use super::landscape::{Landscape, Stone};
use super::models::{Store, Vertex};
use super::rocks::{self, FORMS, VARIANTS};
use super::shaders::Shader;
use crate::gpu::filled;
use crate::{Result, Scenario};

// The ground's mesh, as ground.wgsl lays it out.
const SECTORS: u32 = 192;
const RINGS: u32 = 137;

pub(super) struct Shadows {
    /// The depth of the rocks along the light.
    pub rocks: wgpu::TextureView,
    /// The share of the light that gets through the creatures, and in alpha the depth of the first of them.
    pub flock: wgpu::TextureView,
}

impl Shadows {
    pub const FLOCK_FORMAT: TextureFormat = TextureFormat::Rgba8Unorm;
}

pub(super) struct Scenery {
    pub shadows: Shadows,
    layout: wgpu::BindGroupLayout,
    tiled: wgpu::Sampler,
    textures: Option<(Images, wgpu::BindGroup)>,
    sky: wgpu::RenderPipeline,
    ground: wgpu::RenderPipeline,
    rock: wgpu::RenderPipeline,
    rock_shadow: wgpu::RenderPipeline,
    ground_indices: wgpu::Buffer,
    meshes: Store,
    /// The stones, and the light that their shadows were drawn for.
    placed: Option<(Landscape, Mat4, wgpu::Buffer)>,
}

impl Scenery {
    pub fn new(kit: &Kit) -> Self {
        use Slot::{Comparison, Depth, Filtered, Sampler};
        let device = &kit.device;
        let (flat, cube) = (Filtered(TextureViewDimension::D2), Filtered(TextureViewDimension::Cube));
        let slots = [Sampler, Sampler, Comparison, flat, flat, cube, Depth, flat];
        let layout = kit::layout(device, "scenery", wgpu::ShaderStages::FRAGMENT, &slots);
        let recipe = |name| Recipe { name, layout: Some(&layout), ..Recipe::default() };
        let (rock, buffers) = (kit::module(device, Shader::Rock), &[Some(Vertex::LAYOUT), Some(Stone::LAYOUT)]);
        let quad = |corner: u32| {
            let next = corner / SECTORS * SECTORS + (corner + 1) % SECTORS;
            [corner, next, corner + SECTORS, next, next + SECTORS, corner + SECTORS]
        };
        let ground_indices: Vec<_> = (0..SECTORS * RINGS).map(quad).collect();
        let meshes = FORMS.into_iter().flat_map(|form| (0..VARIANTS).map(move |variant| rocks::build(form, variant)));
        Self {
            shadows: Shadows {
                rocks: kit::attachment(device, "rock shadows", [2048; 2], TextureFormat::Depth32Float, 1),
                flock: kit::attachment(device, "flock shadows", [1536; 2], Shadows::FLOCK_FORMAT, 1),
            },
            tiled: device.create_sampler(&wgpu::SamplerDescriptor {
                label: Some("tiled"),
                address_mode_u: wgpu::AddressMode::Repeat,
                address_mode_v: wgpu::AddressMode::Repeat,
                mag_filter: wgpu::FilterMode::Linear,
                min_filter: wgpu::FilterMode::Linear,
                mipmap_filter: wgpu::MipmapFilterMode::Linear,
                // Mesa's software filter visits every texel of a pixel's footprint, which takes minutes at the horizon.
                anisotropy_clamp: if device.adapter_info().device_type == wgpu::DeviceType::Cpu { 1 } else { 16 },
                ..Default::default()
            }),
            textures: None,
            sky: kit.pipeline(&kit::module(device, Shader::Sky), recipe("sky")),
            ground: kit.pipeline(&kit::module(device, Shader::Ground), recipe("ground")),
            rock: kit.pipeline(&rock, Recipe { buffers, ..recipe("rock") }),
            rock_shadow: kit.offscreen(&rock, Recipe { name: "shadow", buffers, ..Recipe::default() }, &[]),
            ground_indices: filled(device, "ground", bytemuck::cast_slice(&ground_indices), BufferUsages::INDEX),
            meshes: Store::new(device, "rocks", meshes),
            placed: None,
            layout,
        }
    }

    /// The scenario's images, loaded unless they already are.
    pub fn images(&mut self, kit: &Kit, queue: &wgpu::Queue, scenario: &Scenario) -> Result<&Images> {
        let textures = match self.textures.take().filter(|(images, _)| images.are_those_of(scenario)) {
            Some(textures) => textures,
            None => {
                let images = Images::new(&kit.device, queue, scenario)?;
                let samplers = [&self.tiled, &kit.clamped, &kit.compared].map(BindingResource::Sampler);
                let views = [&images.ground, &images.rock, &images.sky, &self.shadows.rocks, &self.shadows.flock];
                let resources = samplers.into_iter().chain(views.map(BindingResource::TextureView));
                let bindings = kit::bind(&kit.device, "scenery", &self.layout, resources);
                (images, bindings)
            }
        };
        Ok(&self.textures.insert(textures).0)
    }

    pub fn forget(&mut self) {
        self.textures = None;
    }

    /// Places the stones and draws their shadows, if they or the light have moved.
    pub fn prepare(&mut self, kit: &Kit, encoder: &mut wgpu::CommandEncoder, land: Landscape, light: Mat4) {
        if self.placed.as_ref().is_some_and(|(placed, lit, _)| *placed == land && *lit == light) {
            return;
        }
        let stones: Vec<Stone> = land.stones.iter().map(|(_, stone)| *stone).collect();
        self.placed =
            Some((land, light, filled(&kit.device, "stones", bytemuck::cast_slice(&stones), BufferUsages::VERTEX)));
        let mut pass = kit::pass(encoder, "rock shadows", &[], Some((&self.shadows.rocks, 1.0)));
        pass.set_pipeline(&self.rock_shadow);
        pass.set_bind_group(0, &kit.frame, &[]);
        self.draw_stones(&mut pass, true);
        self.draw_stones(&mut pass, false);
    }

    fn draw_stones(&self, pass: &mut wgpu::RenderPass<'_>, obstacles: bool) {
        let Some((land, _, instances)) = &self.placed else { return };
        self.meshes.set(pass);
        let (mut first, end) = if obstacles { (0, land.obstacles) } else { (land.obstacles, land.stones.len()) };
        for alike in land.stones[first..end].chunk_by(|a, b| a.0 == b.0) {
            pass.set_vertex_buffer(1, instances.slice((first * size_of::<Stone>()) as u64..));
            pass.draw_indexed(self.meshes.ranges[alike[0].0].clone(), 0, 0..alike.len() as u32);
            first += alike.len();
        }
    }

    pub fn draw_sky(&self, kit: &Kit, pass: &mut wgpu::RenderPass<'_>) {
        let Some((_, bindings)) = &self.textures else { return };
        kit.begin(pass, &self.sky, bindings);
        pass.draw(0..3, 0..1);
    }

    pub fn draw_rocks(&self, kit: &Kit, pass: &mut wgpu::RenderPass<'_>, obstacles: bool) {
        let Some((_, bindings)) = &self.textures else { return };
        kit.begin(pass, &self.rock, bindings);
        self.draw_stones(pass, obstacles);
    }

    pub fn draw_dunes(&self, kit: &Kit, pass: &mut wgpu::RenderPass<'_>) {
        let Some((_, bindings)) = &self.textures else { return };
        kit.begin(pass, &self.ground, bindings);
        pass.set_index_buffer(self.ground_indices.slice(..), wgpu::IndexFormat::Uint32);
        pass.draw_indexed(0..SECTORS * RINGS * 6, 0, 0..1);
    }
}
