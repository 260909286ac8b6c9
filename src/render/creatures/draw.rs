//! Culls, lights and draws the creatures.

use wgpu::{BlendComponent, BlendFactor, BlendOperation, BufferUsages};

use super::batches;
use super::poses::PosePass;
use crate::gpu::{Program, WgslStruct, scoped};
use crate::render::context::Context;
use crate::render::models::{self, LODS, MODELS, MeshBuffers, Vertex};
use crate::render::pipeline::PipelineBuilder;
use crate::render::shader_data::{
    APPEARANCES, Appearance, BINS, BINS_PER_MODEL, CULL_GROUP_SIZE, DrawCommand, FIRST_ACTOR, Instance, array_bytes,
};
use crate::render::shadows::ShadowMaps;
use crate::render::{appearance, passes, shaders};
use crate::{Error, Result, SimView};

/// Each creature dims the light in the color channels, and alpha keeps the least depth.
const SHADOW_BLEND: wgpu::BlendState = wgpu::BlendState {
    color: BlendComponent {
        src_factor: BlendFactor::Zero,
        dst_factor: BlendFactor::OneMinusSrc,
        operation: BlendOperation::Add,
    },
    alpha: BlendComponent {
        src_factor: BlendFactor::One,
        dst_factor: BlendFactor::One,
        operation: BlendOperation::Min,
    },
};

pub(in crate::render) struct Creatures {
    meshes: MeshBuffers,
    /// `None` once it has been encoded.
    pose_pass: Option<PosePass>,
    poses: wgpu::Buffer,
    appearances: wgpu::Buffer,
    draws: wgpu::Buffer,
    cull_program: Program,
    draw_program: Program,
    cull: [wgpu::ComputePipeline; 4],
    light: wgpu::ComputePipeline,
    near: wgpu::RenderPipeline,
    far: wgpu::RenderPipeline,
    shadow: wgpu::RenderPipeline,
    bindings: Option<Bindings>,
    models_in_use: [bool; MODELS.len()],
}

/// The bind groups for one generation of the simulation's buffers.
struct Bindings {
    generation: u64,
    workgroups: u32,
    cull: wgpu::BindGroup,
    draw: wgpu::BindGroup,
}

impl Creatures {
    pub fn new(context: &Context) -> Result<Self> {
        let Context { device, target, .. } = context;
        let (cull_program, draw_program) = (shaders::CULL.link(device)?, shaders::CREATURE.link(device)?);
        let buffers = &[Some(Vertex::LAYOUT)];
        let pipeline = |name| PipelineBuilder::new(device, &draw_program, name).vertex_buffers(buffers);
        let pose_pass = PosePass::new(context, MODELS.map(|model| models::build(model, LODS - 1).rig.bones))?;
        let draw_usage = BufferUsages::STORAGE | BufferUsages::UNIFORM | BufferUsages::INDIRECT;
        Ok(Self {
            meshes: batches::upload(device),
            poses: pose_pass.poses.clone(),
            pose_pass: Some(pose_pass),
            appearances: context.buffer("appearances", array_bytes::<Appearance>(APPEARANCES), BufferUsages::UNIFORM),
            draws: context.buffer("draws", array_bytes::<DrawCommand>(BINS), draw_usage),
            cull: ["sort_into_bins", "sum_bins", "plan_draws", "write_instances"]
                .map(|entry| cull_program.compute_pipeline(entry)),
            light: cull_program.compute_pipeline("light_instances"),
            near: pipeline("near").for_target(target),
            far: pipeline("far").for_target(target),
            shadow: pipeline("shadow").blend(SHADOW_BLEND).for_colors(&[ShadowMaps::FLOCK_FORMAT]),
            cull_program,
            draw_program,
            bindings: None,
            models_in_use: Default::default(),
        })
    }

    /// Allocates the buffers for the simulation's creatures, unless the current ones are for that simulation.
    pub async fn allocate(&mut self, context: &Context, view: &SimView<'_>, shadows: &ShadowMaps) -> Result<()> {
        if self.bindings.as_ref().is_some_and(|bindings| bindings.generation == view.generation) {
            return Ok(());
        }
        check_capacity(&context.device, view)?;
        self.bindings = None;
        self.bindings = Some(scoped(&context.device, || self.bind(context, view, shadows)).await?);
        Ok(())
    }

    fn bind(&self, context: &Context, view: &SimView<'_>, shadows: &ShadowMaps) -> Result<Bindings> {
        let count = view.agent_count + view.scenario.actors.len() as u32;
        let workgroups = count.div_ceil(CULL_GROUP_SIZE).max(1);
        let storage = |label, size| context.buffer(label, size, BufferUsages::STORAGE);
        let bin_ranks = storage("bin ranks", array_bytes::<u32>((workgroups * CULL_GROUP_SIZE) as usize));
        let bin_counts = storage("bin counts", array_bytes::<u32>(workgroups as usize * BINS));
        let instances = storage("instances", array_bytes::<Instance>(count as usize));
        let buffers = [
            ("positions", view.positions.into()),
            ("velocities", view.velocities.into()),
            ("marks", view.marks.into()),
            ("actors", view.actors.into()),
            ("appearances", (&self.appearances).into()),
            ("draws", (&self.draws).into()),
            ("poses", (&self.poses).into()),
            ("bin_ranks", (&bin_ranks).into()),
            ("bin_counts", (&bin_counts).into()),
            ("instances", (&instances).into()),
        ];
        Ok(Bindings {
            generation: view.generation,
            workgroups,
            cull: context.bind(&self.cull_program, &[&buffers[..], &shadows.resources()].concat())?,
            draw: context.bind(&self.draw_program, &buffers)?,
        })
    }

    /// Culls the creatures, draws their shadows and then lights them.
    pub fn prepare(
        &mut self,
        context: &Context,
        encoder: &mut wgpu::CommandEncoder,
        view: &SimView<'_>,
        shadows: &ShadowMaps,
    ) {
        if let Some(pose_pass) = self.pose_pass.take() {
            pose_pass.encode(encoder);
        }
        self.upload_appearances(context, encoder, view);
        context.upload(encoder, &self.draws, 0, &batches::draw_commands(&self.meshes, view.agent_count));
        let Some(bindings) = &self.bindings else { return };

        let mut pass = passes::begin_compute(encoder, "cull");
        pass.set_bind_group(0, &bindings.cull, &[]);
        let rows = bindings.workgroups.div_ceil(u16::MAX.into());
        let per_creature = [bindings.workgroups.div_ceil(rows), rows];
        for (pipeline, [x, y]) in self.cull.iter().zip([per_creature, [BINS as u32, 1], [1, 1], per_creature]) {
            pass.set_pipeline(pipeline);
            pass.dispatch_workgroups(x, y, 1);
        }
        drop(pass);

        let shadow_map = passes::cleared(&shadows.flock, wgpu::Color::WHITE);
        let mut pass = passes::begin_render(encoder, "flock shadows", &[Some(shadow_map)], None);
        self.draw_bins(&mut pass, &self.shadow, LODS..BINS_PER_MODEL);
        drop(pass);

        let mut pass = passes::begin_compute(encoder, "light");
        pass.set_bind_group(0, &bindings.cull, &[]);
        pass.set_pipeline(&self.light);
        pass.dispatch_workgroups(per_creature[0], per_creature[1], 1);
    }

    fn upload_appearances(&mut self, context: &Context, encoder: &mut wgpu::CommandEncoder, view: &SimView<'_>) {
        let scenario = view.scenario;
        let species: Vec<_> = (0..scenario.species.len()).map(|i| appearance::of_species(scenario, i)).collect();
        let actors: Vec<_> = (0..scenario.actors.len()).map(|i| appearance::of_actor(scenario, i)).collect();
        self.models_in_use =
            std::array::from_fn(|model| species.iter().chain(&actors).any(|it| it.model as usize == model));
        for (first, appearances) in [(0, species), (FIRST_ACTOR, actors)] {
            let bytes: Vec<_> = appearances.iter().flat_map(WgslStruct::bytes).collect();
            context.upload(encoder, &self.appearances, array_bytes::<Appearance>(first), &bytes);
        }
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass<'_>) {
        self.draw_bins(pass, &self.near, 0..1);
        self.draw_bins(pass, &self.far, 1..LODS);
    }

    /// Draws these bins of every model that the scenario uses.
    fn draw_bins(
        &self,
        pass: &mut wgpu::RenderPass<'_>,
        pipeline: &wgpu::RenderPipeline,
        bins: std::ops::Range<usize>,
    ) {
        let Some(bindings) = &self.bindings else { return };
        passes::set_pipeline(pass, pipeline, &bindings.draw);
        self.meshes.bind(pass);
        for bin in bins {
            for model in (0..MODELS.len()).filter(|&model| self.models_in_use[model]) {
                pass.draw_indexed_indirect(&self.draws, array_bytes::<DrawCommand>(model * BINS_PER_MODEL + bin));
            }
        }
    }
}

/// Refuses more creatures than one binding holds.
fn check_capacity(device: &wgpu::Device, view: &SimView<'_>) -> Result<()> {
    let limits = device.limits();
    let bytes = limits.max_storage_buffer_binding_size.min(limits.max_buffer_size);
    let capacity = (bytes / array_bytes::<Instance>(1)).saturating_sub(view.scenario.actors.len() as u64);
    if u64::from(view.agent_count) <= capacity {
        return Ok(());
    }
    let (agents, mebibytes) = (view.agent_count, bytes >> 20);
    Err(Error::TooLarge(format!(
        "{agents} agents are too many to draw: this device's buffers stop at {mebibytes} MiB, which holds {capacity}"
    )))
}
