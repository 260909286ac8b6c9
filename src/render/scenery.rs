//! Draws the sky, the dunes, the rocks and the rocks' shadows.

use std::sync::Arc;

use bytemuck::Zeroable;
use glam::{Mat4, Vec3};
use wgpu::BufferUsages;

use super::backdrop::Backdrop;
use super::context::Context;
use super::ground::Ground;
use super::images::{Horizon, Images};
use super::landscape::{Landscape, ROCK_MESHES, RockInstance};
use super::mesh_buffers::MeshBuffers;
use super::pipeline::PipelineBuilder;
use super::rocks::{self, SHAPES, VARIANTS};
use super::shadows::ShadowMaps;
use super::{passes, shaders};
use crate::gpu::{Program, filled, scoped};
use crate::mesh::built_in::shapes::{Mesh, Vertex};
use crate::scenario::FileShape;
use crate::{Result, Scenario};

#[derive(Clone, Copy)]
pub(super) enum RockGroup {
    /// The scenario's obstacles.
    Obstacles,
    /// The mesas, the loose boulders and the teapot, which agents ignore.
    Decoration,
}

pub(super) struct Scenery {
    sky_program: Program,
    rock_program: Program,
    sky: wgpu::RenderPipeline,
    ground: Ground,
    rock: wgpu::RenderPipeline,
    rock_shadow: wgpu::RenderPipeline,
    rock_shadow_bindings: wgpu::BindGroup,
    rock_meshes: Vec<MeshBuffers>,
    /// In the order of [`Landscape::files`].
    file_meshes: Vec<(Arc<FileShape>, MeshBuffers)>,
    bindings: Option<Bindings>,
    placed: Option<PlacedRocks>,
}

/// The bind groups for one scenario's images.
struct Bindings {
    images: Images,
    sky: wgpu::BindGroup,
    ground: wgpu::BindGroup,
    rock: wgpu::BindGroup,
}

struct PlacedRocks {
    landscape: Landscape,
    /// The light that their shadow map was drawn for.
    shadow_from_world: Mat4,
    instances: wgpu::Buffer,
}

impl Scenery {
    pub fn new(context: &Context) -> Result<Self> {
        let Context { device, target, .. } = context;
        let sky_program = shaders::SKY.link(device)?;
        let rock_program = shaders::ROCK.link(device)?;
        let shadow_program = shaders::ROCK_SHADOW.link(device)?;
        let buffers = &[Some(Vertex::LAYOUT), Some(RockInstance::LAYOUT)];
        let meshes =
            SHAPES.into_iter().flat_map(|shape| (0..VARIANTS).map(move |variant| rocks::build(shape, variant)));
        Ok(Self {
            sky: PipelineBuilder::new(device, &sky_program, "sky").for_target(target),
            ground: Ground::new(context)?,
            rock: PipelineBuilder::new(device, &rock_program, "rock").vertex_buffers(buffers).for_target(target),
            rock_shadow: PipelineBuilder::new(device, &shadow_program, "shadow")
                .vertex_buffers(buffers)
                .for_depth(ShadowMaps::ROCK_FORMAT),
            rock_shadow_bindings: context.bind(&shadow_program, &[])?,
            sky_program,
            rock_program,
            rock_meshes: meshes.map(|mesh| MeshBuffers::new(device, &mesh)).collect(),
            file_meshes: Vec::new(),
            bindings: None,
            placed: None,
        })
    }

    /// Loads the scenario's images, unless they are the current ones.
    pub async fn load_images(
        &mut self,
        context: &Context,
        queue: &wgpu::Queue,
        scenario: &Scenario,
        shadows: &ShadowMaps,
    ) -> Result<()> {
        if self.bindings.as_ref().is_some_and(|bindings| bindings.images.matches(scenario)) {
            return Ok(());
        }
        self.bindings = None;
        let load = || self.bind(context, Images::new(&context.device, queue, scenario)?, shadows);
        self.bindings = Some(scoped(&context.device, load).await?);
        Ok(())
    }

    fn bind(&self, context: &Context, images: Images, shadows: &ShadowMaps) -> Result<Bindings> {
        let textures = [
            ("sand_tile", (&images.ground).into()),
            ("grain_tile", (&images.grain).into()),
            ("rock_tile", (&images.rock).into()),
            ("skybox", (&images.sky).into()),
        ];
        let resources = [&textures[..], &shadows.resources()].concat();
        let [sky, ground, rock] =
            [&self.sky_program, &self.ground.program, &self.rock_program].map(|it| context.bind(it, &resources));
        Ok(Bindings { images, sky: sky?, ground: ground?, rock: rock? })
    }

    /// The colors along the horizon, if the scenario has a sky of its own.
    pub fn custom_horizon(&self) -> Option<Horizon> {
        self.bindings.as_ref()?.images.custom_horizon
    }

    /// Places the rocks and draws their shadows, if they or the light have moved.
    pub fn prepare(
        &mut self,
        context: &Context,
        encoder: &mut wgpu::CommandEncoder,
        landscape: Landscape,
        shadow_from_world: Mat4,
        shadows: &ShadowMaps,
    ) {
        if self.placed.as_ref().is_some_and(|it| it.landscape == landscape && it.shadow_from_world == shadow_from_world)
        {
            return;
        }
        let instances: Vec<RockInstance> = landscape.rocks.iter().map(|(_, instance)| *instance).collect();
        let instances = filled(&context.device, "rocks", bytemuck::cast_slice(&instances), BufferUsages::VERTEX);
        let mut known = std::mem::take(&mut self.file_meshes);
        for file in &landscape.files {
            self.file_meshes.push(match known.iter().position(|(shape, _)| shape == file) {
                Some(index) => known.swap_remove(index),
                None => (file.clone(), MeshBuffers::new(&context.device, &mesh_of(file))),
            });
        }
        self.ground.place_aprons(context, &landscape.aprons);
        self.placed = Some(PlacedRocks { landscape, shadow_from_world, instances });
        let mut pass = passes::begin_render(encoder, "rock shadows", &[], Some((&shadows.rocks, 1.0)));
        passes::set_pipeline(&mut pass, &self.rock_shadow, &self.rock_shadow_bindings);
        self.draw_instances(&mut pass, RockGroup::Obstacles);
        self.draw_instances(&mut pass, RockGroup::Decoration);
    }

    fn draw_instances(&self, pass: &mut wgpu::RenderPass<'_>, group: RockGroup) {
        let Some(PlacedRocks { landscape, instances, .. }) = &self.placed else { return };
        let (mut first, end) = match group {
            RockGroup::Obstacles => (0, landscape.obstacle_rocks),
            RockGroup::Decoration => (landscape.obstacle_rocks, landscape.rocks.len()),
        };
        for same_mesh in landscape.rocks[first..end].chunk_by(|a, b| a.0 == b.0) {
            let mesh = same_mesh[0].0;
            let mesh = self.rock_meshes.get(mesh).unwrap_or_else(|| &self.file_meshes[mesh - ROCK_MESHES].1);
            pass.set_vertex_buffer(1, instances.slice((first * size_of::<RockInstance>()) as u64..));
            mesh.draw(pass, same_mesh.len() as u32);
            first += same_mesh.len();
        }
    }

    pub fn draw_sky(&self, pass: &mut wgpu::RenderPass<'_>) {
        let Some(bindings) = self.bindings_if(|backdrop| backdrop.sky) else { return };
        passes::set_pipeline(pass, &self.sky, &bindings.sky);
        pass.draw(0..3, 0..1);
    }

    pub fn draw_rocks(&self, pass: &mut wgpu::RenderPass<'_>, group: RockGroup) {
        let Some(bindings) = &self.bindings else { return };
        passes::set_pipeline(pass, &self.rock, &bindings.rock);
        self.draw_instances(pass, group);
    }

    pub fn draw_dunes(&self, pass: &mut wgpu::RenderPass<'_>) {
        let Some(bindings) = self.bindings_if(|backdrop| backdrop.floor) else { return };
        self.ground.draw(pass, &bindings.ground);
    }

    fn bindings_if(&self, is_shown: fn(Backdrop) -> bool) -> Option<&Bindings> {
        self.bindings.as_ref().filter(|_| self.placed.as_ref().is_some_and(|it| is_shown(it.landscape.backdrop)))
    }
}

/// Rocks are lit by their facets, from either side, so the vertices need no true normals.
fn mesh_of(file: &FileShape) -> Mesh {
    let vertex = |position| Vertex { position, normal: Vec3::Y, ..Vertex::zeroed() };
    let vertices: Vec<_> = file.triangles().into_iter().flatten().map(vertex).collect();
    Mesh { indices: (0..vertices.len() as u32).collect(), vertices, ..Mesh::new(0) }
}
