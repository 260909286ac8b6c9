//! Moving the actors. Paths are followed here, in float64; chasing happens on the GPU.

use bytemuck::{Pod, Zeroable};
use glam::{DVec3, Vec3};
use wgpu::BufferUsages;

use super::builder::PassBuilder;
use super::shaders::slots;
use crate::error::Result;
use crate::gpu::{Allocator, CommandList, Dispatch, Groups, Shader, WgslStruct, wgsl_constants, wgsl_struct};
use crate::model::{Actor, Model};
use crate::scenario::limits;

pub(crate) const ACTOR_BYTES: u64 = size_of::<ActorRecord>() as u64;

// What an actor does in a step. Checkpoints store these numbers.
pub(crate) const HOLD: u32 = 0;
const JUMP_TO: u32 = 1;
pub(crate) const STEER: u32 = 2;
pub(crate) const RUN_TO: u32 = 3;
const CHASE: u32 = 4;
/// Left to the scenario: on its path, chasing, or still.
pub(crate) const SCRIPTED: u32 = u32::MAX;

wgsl_struct! {
    /// What an actor does in one step.
    struct Order {
        vector: Vec3,
        action: u32,
        stride: f32,
        /// The species to chase.
        species: u32,
    }
}

/// Who moves an actor. Checkpoints store it as it is.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct ActorControl {
    /// Units along its path.
    progress: f64,
    pub vector: [f32; 3],
    pub action: u32,
    pub is_active: u32,
    padding: u32,
}

/// `ActorState` of `agent.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct ActorRecord {
    pub position: [f32; 3],
    pub is_active: u32,
    pub velocity: [f32; 3],
    pub travelled: f32,
    pub heading: [f32; 3],
    padding: u32,
}

pub(crate) fn shader() -> Shader {
    Shader::new("sim::actors")
        .with_module("generated::actors", Order::wgsl() + &wgsl_constants!(JUMP_TO, STEER, RUN_TO, CHASE))
}

/// The actors of all worlds, one world after another.
pub(crate) struct Actors {
    pub controls: Vec<ActorControl>,
    pub states: wgpu::Buffer,
    /// Where each one ended the last step. The host may have moved it since.
    pub last_positions: wgpu::Buffer,
}

fn all_actors<'a>(models: impl Iterator<Item = &'a Model>) -> impl Iterator<Item = (&'a Model, &'a Actor)> {
    models.flat_map(|model| model.actors.iter().map(move |actor| (model, actor)))
}

impl Actors {
    pub fn new(allocator: &mut Allocator<'_>, model: &Model, worlds: u32) -> Self {
        let (count, slots) = (model.actors.len() * worlds as usize, slots(model.actors.len(), worlds));
        Self {
            controls: vec![ActorControl { action: SCRIPTED, is_active: 1, ..ActorControl::zeroed() }; count],
            states: allocator.storage_and(
                "actors",
                slots.max(limits::ACTORS) as u64 * ACTOR_BYTES,
                BufferUsages::UNIFORM,
            ),
            last_positions: allocator.storage("last positions", count as u64 * 16),
        }
    }

    /// The bytes of their orders for one step.
    pub fn order_bytes(&self) -> usize {
        self.controls.len() * Order::default().bytes().len()
    }

    pub fn record_start(&self, models: &[&Model], commands: &mut CommandList) {
        let states: Vec<_> =
            all_actors(models.iter().copied()).map(|(model, actor)| ActorRecord::at_start(model, actor)).collect();
        let positions: Vec<_> = states.iter().map(|actor| Vec3::from(actor.position).extend(0.0)).collect();
        commands.write(&self.states, 0, bytemuck::cast_slice(&states));
        commands.write(&self.last_positions, 0, bytemuck::cast_slice(&positions));
    }

    /// The pass that moves them, if there are any.
    pub fn pass(&self, builder: &mut PassBuilder<'_>) -> Result<Option<Dispatch>> {
        let one_each = Groups([builder.model().actors.len() as u32, 1, builder.worlds()]);
        let own = [("last_positions", (&self.last_positions).into())];
        let pass = || builder.dispatch(&shader(), "move_actors", &own, one_each);
        (!self.controls.is_empty()).then(pass).transpose()
    }

    /// Decides what each one does in the next step, and adds that to a row of the schedule.
    pub fn schedule<'a>(&mut self, models: impl Iterator<Item = &'a Model>, row: &mut Vec<u8>) {
        for (control, (model, actor)) in self.controls.iter_mut().zip(all_actors(models)) {
            row.extend(control.advance(model, actor).bytes());
        }
    }
}

impl ActorRecord {
    fn at_start(model: &Model, actor: &Actor) -> Self {
        let path = actor.path.map(|path| &model.paths[path]);
        let heading = path.and_then(|path| path.segments().find_map(|(start, end)| (end - start).try_normalize()));
        let position = path.map_or(actor.position, |path| path.point_at(0.0)).as_vec3().into();
        Self { position, is_active: 1, heading: heading.unwrap_or(DVec3::X).as_vec3().into(), ..Self::zeroed() }
    }
}

impl ActorControl {
    fn advance(&mut self, model: &Model, actor: &Actor) -> Order {
        let stride = model.value(&actor.speed) / model.steps_per_second;
        let hold = Order { action: HOLD, stride: stride as f32, ..Order::default() };
        if self.is_active == 0 {
            return hold;
        }
        if self.action != SCRIPTED {
            return Order { action: self.action, vector: Vec3::from(self.vector), ..hold };
        }
        if let Some(species) = actor.chase {
            return Order { action: CHASE, species: species as u32, ..hold };
        }
        let Some(path) = actor.path.map(|path| &model.paths[path]) else { return hold };
        let (ahead, length) = (self.progress + stride, path.length());
        self.progress = if path.closed && length > 0.0 { ahead % length } else { ahead.min(length) };
        Order { action: JUMP_TO, vector: path.point_at(self.progress).as_vec3(), ..hold }
    }
}
