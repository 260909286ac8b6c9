//! Agents and actors: posed, culled and sorted by level of detail on the GPU, then drawn indirectly.

use wgpu::{BindingResource, BufferUsages, ShaderStages};

use super::kit::{self, Kit, Recipe, Slot};
use super::looks::{self, Costume};
use super::models::{self, Bone, DETAILS, JOINTS, KEYS, MODELS, Mesh, Store, Vertex};
use super::scenery::Shadows;
use super::shaders::Shader;
use crate::gpu::{WgslStruct, filled, wgsl_struct};
use crate::{Error, Result, SimView};

// These mirror crowd.wgsl and cull.wgsl.
const POSES: usize = KEYS * 16;
const POSE_BYTES: usize = 32;
const INSTANCE_BYTES: u64 = 24;
const BINS_EACH: usize = DETAILS + 1;
const BINS: usize = MODELS.len() * BINS_EACH;
const FIRST_ACTOR: usize = 64;
const COSTUMES: usize = 320;
const GROUP: u32 = 128;

/// Copies of the mesh in one instance, at each level of detail. GPUs run many tiny instances badly.
const COPIES: [u32; DETAILS] = [1, 4, 24, 64];

wgsl_struct! {
    /// The arguments of an indirect draw, then the creatures that it covers.
    struct Draw {
        indices: u32,
        batches: u32,
        first_index: u32,
        base_vertex: u32,
        first_batch: u32,
        copies: u32,
        first: u32,
        count: u32,
        /// Where its bin starts among the instances.
        start: u32,
        /// Fills it to a multiple of 16 bytes, as an array of uniforms needs.
        spare_1: u32,
        spare_2: u32,
        spare_3: u32,
    }
}

pub(super) struct Creatures {
    meshes: Store,
    poser: Option<Poser>,
    poses: wgpu::Buffer,
    costumes: wgpu::Buffer,
    draws: wgpu::Buffer,
    cull_layout: wgpu::BindGroupLayout,
    draw_layout: wgpu::BindGroupLayout,
    kernels: [wgpu::ComputePipeline; 4],
    light: wgpu::ComputePipeline,
    near: wgpu::RenderPipeline,
    far: wgpu::RenderPipeline,
    shadow: wgpu::RenderPipeline,
    crowd: Option<Crowd>,
    /// Which models the scenario uses.
    cast: [bool; MODELS.len()],
}

/// What belongs to one set of the simulation's buffers.
struct Crowd {
    generation: u64,
    groups: u32,
    cull: wgpu::BindGroup,
    draw: wgpu::BindGroup,
}

/// Works out the pose of every joint, once.
pub(super) struct Poser {
    kernel: wgpu::ComputePipeline,
    bindings: wgpu::BindGroup,
    pub poses: wgpu::Buffer,
}

impl Poser {
    /// `rigs` has the bones of each model.
    pub fn new(kit: &Kit, rigs: [Vec<Bone>; MODELS.len()]) -> Self {
        let padded = rigs.map(|bones| bones.into_iter().chain(std::iter::repeat(Bone::default())).take(JOINTS));
        let bones: Vec<Bone> = padded.into_iter().flatten().collect();
        let bones = filled(&kit.device, "bones", bytemuck::cast_slice(&bones), BufferUsages::STORAGE);
        let bytes = (MODELS.len() * POSES * JOINTS * POSE_BYTES) as u64;
        let poses = kit.buffer("poses", bytes, BufferUsages::STORAGE | BufferUsages::COPY_SRC);
        let layout = kit::layout(&kit.device, "pose", ShaderStages::COMPUTE, &[Slot::Read, Slot::Write]);
        Self {
            kernel: kit.kernel(&kit::module(&kit.device, Shader::Pose), "pose_joints", &layout),
            bindings: kit::bind(&kit.device, "pose", &layout, [&bones, &poses].map(wgpu::Buffer::as_entire_binding)),
            poses,
        }
    }

    pub fn encode(&self, kit: &Kit, encoder: &mut wgpu::CommandEncoder) {
        let mut pass = kit.compute(encoder, "pose");
        pass.set_pipeline(&self.kernel);
        pass.set_bind_group(1, &self.bindings, &[]);
        pass.dispatch_workgroups(1, POSES as u32, MODELS.len() as u32);
    }
}

/// The model, repeated to fill one instance.
fn batch(model: usize, detail: usize) -> Mesh {
    let (one, mut batch) = (models::build(MODELS[model], detail), Mesh::new(detail));
    for copy in 0..COPIES[detail] {
        batch.indices.extend(one.indices.iter().map(|index| index + batch.vertices.len() as u32));
        let place =
            |vertex: &Vertex| Vertex { place: [vertex.place[0], model as u8, detail as u8, copy as u8], ..*vertex };
        batch.vertices.extend(one.vertices.iter().map(place));
    }
    batch
}

impl Creatures {
    pub fn new(kit: &Kit) -> Self {
        use Slot::{Comparison, Depth, Filtered, Read, Sampler, Uniform, Write};
        let device = &kit.device;
        let flat = Filtered(wgpu::TextureViewDimension::D2);
        let slots = [Uniform, Uniform, Read, Read, Read, Write, Write, Write, Write, Comparison, Depth, Sampler, flat];
        let cull_layout = kit::layout(device, "cull", ShaderStages::COMPUTE, &slots);
        let draw_layout = kit::layout(device, "creatures", ShaderStages::VERTEX, &[Uniform, Uniform, Read, Read]);
        let (cull, skin) = (kit::module(device, Shader::Cull), kit::module(device, Shader::Creature));
        let buffers = &[Some(Vertex::LAYOUT)];
        let recipe = |name| Recipe { name, layout: Some(&draw_layout), buffers, blend: None };
        let (src_factor, dst_factor) = (wgpu::BlendFactor::Zero, wgpu::BlendFactor::OneMinusSrc);
        let darken = wgpu::BlendComponent { src_factor, dst_factor, operation: wgpu::BlendOperation::Add };
        let least = wgpu::BlendComponent {
            src_factor: wgpu::BlendFactor::One,
            dst_factor: wgpu::BlendFactor::One,
            operation: wgpu::BlendOperation::Min,
        };
        let shadow = Recipe { blend: Some(wgpu::BlendState { color: darken, alpha: least }), ..recipe("shadow") };
        let poser = Poser::new(kit, MODELS.map(|model| models::build(model, DETAILS - 1).rig.bones));
        let draw_usage = BufferUsages::STORAGE | BufferUsages::UNIFORM | BufferUsages::INDIRECT;
        Self {
            meshes: Store::new(
                device,
                "creatures",
                (0..MODELS.len() * DETAILS).map(|i| batch(i / DETAILS, i % DETAILS)),
            ),
            poses: poser.poses.clone(),
            poser: Some(poser),
            costumes: kit.buffer(
                "costumes",
                (COSTUMES * Costume::default().bytes().len()) as u64,
                BufferUsages::UNIFORM,
            ),
            draws: kit.buffer("draws", (BINS * size_of::<Draw>()) as u64, draw_usage),
            kernels: ["sort_into_bins", "sum_bins", "plan_draws", "write_instances"]
                .map(|entry| kit.kernel(&cull, entry, &cull_layout)),
            light: kit.kernel(&cull, "light_instances", &cull_layout),
            near: kit.pipeline(&skin, recipe("near")),
            far: kit.pipeline(&skin, recipe("far")),
            shadow: kit.offscreen(&skin, shadow, &[Shadows::FLOCK_FORMAT]),
            cull_layout,
            draw_layout,
            crowd: None,
            cast: Default::default(),
        }
    }

    /// Refuses more creatures than one binding holds.
    pub fn check(kit: &Kit, view: &SimView<'_>) -> Result<()> {
        let limits = kit.device.limits();
        let bytes = limits.max_storage_buffer_binding_size.min(limits.max_buffer_size);
        let most = (bytes / INSTANCE_BYTES).saturating_sub(view.scenario.actors.len() as u64);
        if u64::from(view.agent_count) <= most {
            return Ok(());
        }
        let (agents, mebibytes) = (view.agent_count, bytes >> 20);
        Err(Error::TooLarge(format!(
            "{agents} agents are too many to draw: this device's buffers stop at {mebibytes} MiB, which holds {most}"
        )))
    }

    /// Makes room for the simulation's creatures, unless there is some already.
    pub fn fit(&mut self, kit: &Kit, view: &SimView<'_>, shadows: &Shadows) {
        if self.crowd.as_ref().is_some_and(|crowd| crowd.generation == view.generation) {
            return;
        }
        let count = view.agent_count + view.scenario.actors.len() as u32;
        let groups = count.div_ceil(GROUP).max(1);
        let tickets = kit.buffer("tickets", u64::from(groups * GROUP) * 4, BufferUsages::STORAGE);
        let tallies = kit.buffer("tallies", u64::from(groups) * BINS as u64 * 4, BufferUsages::STORAGE);
        let instances = kit.buffer("instances", u64::from(count) * INSTANCE_BYTES, BufferUsages::STORAGE);
        let (costumes, draws) = (&self.costumes, &self.draws);
        let cull =
            [costumes, view.actors, view.positions, view.velocities, view.marks, &tickets, &tallies, draws, &instances];
        let light = [(&kit.compared, &shadows.rocks), (&kit.clamped, &shadows.flock)]
            .map(|(sampler, map)| [BindingResource::Sampler(sampler), BindingResource::TextureView(map)]);
        let cull = cull.map(wgpu::Buffer::as_entire_binding).into_iter().chain(light.into_iter().flatten());
        let draw = [costumes, draws, &instances, &self.poses].map(wgpu::Buffer::as_entire_binding);
        self.crowd = Some(Crowd {
            generation: view.generation,
            groups,
            cull: kit::bind(&kit.device, "cull", &self.cull_layout, cull),
            draw: kit::bind(&kit.device, "creatures", &self.draw_layout, draw),
        });
    }

    pub fn forget(&mut self) {
        self.crowd = None;
    }

    pub fn prepare(&mut self, kit: &Kit, encoder: &mut wgpu::CommandEncoder, view: &SimView<'_>, shadows: &Shadows) {
        if let Some(poser) = self.poser.take() {
            poser.encode(kit, encoder);
        }
        self.dress(kit, encoder, view);
        let Some(crowd) = &self.crowd else { return };

        let mut pass = kit.compute(encoder, "cull");
        pass.set_bind_group(1, &crowd.cull, &[]);
        let rows = crowd.groups.div_ceil(u16::MAX.into());
        let everyone = [crowd.groups.div_ceil(rows), rows];
        for (kernel, [x, y]) in self.kernels.iter().zip([everyone, [BINS as u32, 1], [1, 1], everyone]) {
            pass.set_pipeline(kernel);
            pass.dispatch_workgroups(x, y, 1);
        }
        drop(pass);

        let mut pass =
            kit::pass(encoder, "flock shadows", &[Some(kit::cleared(&shadows.flock, wgpu::Color::WHITE))], None);
        self.draw_bins(kit, &mut pass, &self.shadow, &[DETAILS]);
        drop(pass);

        let mut pass = kit.compute(encoder, "light");
        pass.set_bind_group(1, &crowd.cull, &[]);
        pass.set_pipeline(&self.light);
        pass.dispatch_workgroups(everyone[0], everyone[1], 1);
    }

    /// Uploads the looks, and the mesh that each draw uses.
    fn dress(&mut self, kit: &Kit, encoder: &mut wgpu::CommandEncoder, view: &SimView<'_>) {
        let scenario = view.scenario;
        let species: Vec<_> = (0..scenario.species.len()).map(|i| looks::of_species(scenario, i)).collect();
        let actors: Vec<_> = (0..scenario.actors.len()).map(|i| looks::of_actor(scenario, i)).collect();
        self.cast = std::array::from_fn(|model| species.iter().chain(&actors).any(|it| it.model as usize == model));
        for (first, costumes) in [(0, species), (FIRST_ACTOR, actors)] {
            let offset = self.costumes.size() / COSTUMES as u64 * first as u64;
            kit.upload(
                encoder,
                &self.costumes,
                offset,
                &costumes.iter().flat_map(WgslStruct::bytes).collect::<Vec<_>>(),
            );
        }
        let shadow_detail = [500, 5000].iter().filter(|&&many| view.agent_count > many).count() + 1;
        let draw = |bin: usize| {
            let detail = if bin % BINS_EACH == DETAILS { shadow_detail } else { bin % BINS_EACH };
            let range = &self.meshes.ranges[bin / BINS_EACH * DETAILS + detail];
            Draw { indices: range.len() as u32, first_index: range.start, copies: COPIES[detail], ..Draw::default() }
                .bytes()
        };
        kit.upload(encoder, &self.draws, 0, &(0..BINS).flat_map(draw).collect::<Vec<_>>());
    }

    pub fn draw(&self, kit: &Kit, pass: &mut wgpu::RenderPass<'_>) {
        self.draw_bins(kit, pass, &self.near, &[0]);
        self.draw_bins(kit, pass, &self.far, &[1, 2, 3]);
    }

    fn draw_bins(&self, kit: &Kit, pass: &mut wgpu::RenderPass<'_>, pipeline: &wgpu::RenderPipeline, bins: &[usize]) {
        let Some(crowd) = &self.crowd else { return };
        kit.begin(pass, pipeline, &crowd.draw);
        self.meshes.set(pass);
        for bin in bins {
            for model in (0..MODELS.len()).filter(|&model| self.cast[model]) {
                pass.draw_indexed_indirect(&self.draws, ((model * BINS_EACH + bin) * size_of::<Draw>()) as u64);
            }
        }
    }
}

#[cfg(test)]
mod tests;
