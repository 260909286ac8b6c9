//! The overlay that shows each agent's receptors, and which of them smell.

use super::kit::{self, Kit, Recipe, Slot};
use super::shaders::Shader;
use crate::SimView;

// These mirror receptors.wgsl.
const SPECIES: usize = 64;
const MOST_RECEPTORS: usize = 16;
const VERTICES_EACH: u32 = 9;

pub(super) struct Receptors {
    layout: wgpu::BindGroupLayout,
    pipeline: wgpu::RenderPipeline,
    table: wgpu::Buffer,
    /// The bindings, the most receptors that an agent has and the number of agents.
    shown: Option<(wgpu::BindGroup, u32, u32)>,
}

impl Receptors {
    pub fn new(kit: &Kit) -> Self {
        let slots = [Slot::Uniform, Slot::Read, Slot::Read, Slot::Read];
        let layout = kit::layout(&kit.device, "receptors", wgpu::ShaderStages::VERTEX, &slots);
        let blend = Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
        let recipe = Recipe { name: "receptor", layout: Some(&layout), blend, buffers: &[] };
        Self {
            pipeline: kit.pipeline(&kit::module(&kit.device, Shader::Receptors), recipe),
            table: kit.buffer("receptors", (SPECIES * MOST_RECEPTORS * 16) as u64, wgpu::BufferUsages::UNIFORM),
            shown: None,
            layout,
        }
    }

    pub fn prepare(&mut self, kit: &Kit, encoder: &mut wgpu::CommandEncoder, view: &SimView<'_>, wanted: bool) {
        self.shown = wanted.then(|| {
            let scenario = view.scenario;
            let mut table = vec![[[-1.0f32; 4]; MOST_RECEPTORS]; scenario.species.len()];
            let mut most = 0;
            for (row, species) in table.iter_mut().zip(&scenario.species) {
                let on_ground = species.ground || scenario.world.is_flat();
                let nose = species.rules.iter().find(|rule| rule.kind == "follow_scent");
                let receptors = nose.map(|rule| rule.receptors(&scenario.params, on_ground)).unwrap_or_default();
                most = most.max(receptors.len() as u32);
                for (entry, [distance, yaw, pitch, size]) in row.iter_mut().zip(receptors) {
                    *entry = [distance, yaw.to_radians(), pitch.to_radians(), size].map(|number| number as f32);
                }
            }
            kit.upload(encoder, &self.table, 0, bytemuck::cast_slice(&table));
            let buffers =
                [&self.table, view.positions, view.velocities, view.marks].map(wgpu::Buffer::as_entire_binding);
            (kit::bind(&kit.device, "receptors", &self.layout, buffers), most, view.agent_count)
        });
    }

    pub fn draw(&self, kit: &Kit, pass: &mut wgpu::RenderPass<'_>) {
        let Some((bindings, receptors, agents)) = &self.shown else { return };
        kit.begin(pass, &self.pipeline, bindings);
        pass.draw(0..receptors * VERTICES_EACH, 0..*agents);
    }
}
