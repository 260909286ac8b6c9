//! Deciding what each actor does. Paths are followed here, in float64; chasing happens on the GPU.

use bytemuck::{Pod, Zeroable};
use glam::{DVec3, Vec3};

use super::roster::Roster;
use super::sight::species_named;
use super::uniforms::{Order, obstacles_wgsl, shader, wgsl};
use crate::gpu::JoinedShader;
use crate::scenario::{Actor, Scenario};

pub(super) fn actors_shader(scenario: &Scenario) -> JoinedShader {
    shader("actors", scenario, &[&obstacles_wgsl(scenario), wgsl!("actors")])
}

// As in `actors.wgsl`.
pub(super) const HOLD: u32 = 0;
const JUMP_TO: u32 = 1;
pub(super) const STEER: u32 = 2;
pub(super) const RUN_TO: u32 = 3;
const CHASE: u32 = 4;
/// Left to the scenario: on its path, chasing, or still.
pub(super) const SCRIPTED: u32 = u32::MAX;

/// Who moves an actor. Checkpoints store it as it is.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct Pilot {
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
pub(super) struct ActorRecord {
    pub position: [f32; 3],
    pub is_active: u32,
    pub velocity: [f32; 3],
    travelled: f32,
    heading: [f32; 3],
    padding: u32,
}

/// The corners of an actor's path, with the first again at the end of a closed one.
fn route(scenario: &Scenario, actor: &Actor) -> Option<(Vec<DVec3>, bool)> {
    let path = scenario.paths.iter().find(|path| Some(&path.name) == actor.path.as_ref())?;
    let points = path.points.iter().chain(path.points.first().filter(|_| path.closed));
    Some((points.map(|point| scenario.world.vector(point)).collect(), path.closed))
}

fn point_along(corners: &[DVec3], mut distance: f64) -> DVec3 {
    for pair in corners.windows(2) {
        let length = pair[0].distance(pair[1]);
        if distance < length {
            return pair[0].lerp(pair[1], distance / length);
        }
        distance -= length;
    }
    corners.last().copied().unwrap_or_default()
}

impl ActorRecord {
    pub fn at_start(scenario: &Scenario, actor: &Actor) -> Self {
        let placed = || vec![scenario.world.vector(actor.position.as_deref().unwrap_or_default())];
        let corners = route(scenario, actor).map_or_else(placed, |(corners, _)| corners);
        let heading = corners.windows(2).find_map(|pair| (pair[1] - pair[0]).try_normalize()).unwrap_or(DVec3::X);
        let position = point_along(&corners, 0.0).as_vec3().into();
        Self { position, is_active: 1, heading: heading.as_vec3().into(), ..Self::zeroed() }
    }
}

impl Pilot {
    pub fn new() -> Self {
        Self { action: SCRIPTED, is_active: 1, ..Self::zeroed() }
    }

    /// What the actor does in the next step.
    pub fn advance(&mut self, scenario: &Scenario, roster: &Roster, actor: &Actor) -> Order {
        let stride = actor.speed / scenario.steps_per_second;
        let hold = Order { action: HOLD, stride: stride as f32, ..Order::default() };
        if self.is_active == 0 {
            return hold;
        }
        if self.action != SCRIPTED {
            return Order { action: self.action, vector: Vec3::from(self.vector), ..hold };
        }
        if let Some(species) = actor.chase.as_ref().and_then(|name| species_named(scenario, name)) {
            let span = roster.spans[species];
            return Order { action: CHASE, species: species as u32, first: span.first, end: span.end, ..hold };
        }
        let Some((corners, closed)) = route(scenario, actor) else { return hold };
        let length: f64 = corners.windows(2).map(|pair| pair[0].distance(pair[1])).sum();
        let ahead = self.progress + stride;
        self.progress = if closed && length > 0.0 { ahead % length } else { ahead.min(length) };
        Order { action: JUMP_TO, vector: point_along(&corners, self.progress).as_vec3(), ..hold }
    }
}
