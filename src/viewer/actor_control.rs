//! Lets the user steer, guide and remove the scenario's controlled actor.

use glam::Vec3;

use super::picking::{Ray, misses_flat_world, pick};
use crate::scenario::Actor;
use crate::{Gpu, Result, Scenario, Simulation};

/// What the user has done with the scenario's first controlled actor.
#[derive(Default)]
pub(super) struct ActorControl {
    /// The movement keys steer the actor and not the camera.
    pub steering: bool,
    pub removed: bool,
    direction: Vec3,
    /// Where it left its path, which is where the path takes it up again.
    left_path_at: Option<Vec3>,
    /// The simulated time at which it is back there, while it is on its way.
    back_at: Option<f64>,
}

pub(super) fn controlled_actor(scenario: &Scenario) -> Option<&Actor> {
    scenario.actors.iter().find(|actor| actor.controlled)
}

impl ActorControl {
    /// Switches the movement keys between the camera and the actor.
    pub fn toggle_steering(&mut self, gpu: &Gpu, simulation: &mut Simulation) -> Result<()> {
        self.steering = !self.steering;
        self.release(gpu, simulation)
    }

    /// Adds or removes every controlled actor.
    pub fn toggle_removed(&mut self, gpu: &Gpu, simulation: &mut Simulation) -> Result<()> {
        (self.removed, self.back_at) = (!self.removed, None);
        self.apply(gpu, simulation)
    }

    /// Applies the user's choices to a simulation that has restarted.
    pub fn reapply(&mut self, gpu: &Gpu, simulation: &mut Simulation) -> Result<()> {
        (self.left_path_at, self.back_at) = (None, None);
        self.apply(gpu, simulation)
    }

    fn apply(&mut self, gpu: &Gpu, simulation: &mut Simulation) -> Result<()> {
        let controlled = simulation.scenario().actors.iter().filter(|actor| actor.controlled);
        let names: Vec<_> = controlled.map(|actor| actor.name.clone()).collect();
        self.steering &= !names.is_empty();
        names.iter().try_for_each(|name| simulation.set_actor_active(name, !self.removed))?;
        self.release(gpu, simulation)
    }

    /// Lets the actor chase again, or run back to its path, unless the keys are steering it.
    pub fn release(&mut self, gpu: &Gpu, simulation: &mut Simulation) -> Result<()> {
        let Some(actor) = controlled_actor(simulation.scenario()).cloned() else { return Ok(()) };
        if self.steering {
            self.take_over(gpu, simulation, &actor)?;
            return simulation.steer_actor(&actor.name, self.direction);
        }
        let Some(home) = self.left_path_at.filter(|_| runs_on_path(&actor)) else {
            (self.left_path_at, self.back_at) = (None, None);
            return simulation.release_actor(&actor.name);
        };
        if self.back_at.is_none() {
            let distance = f64::from(position(gpu, simulation)?.distance(home));
            self.back_at = Some(simulation.time() + distance / actor.speed);
        }
        simulation.guide_actor(&actor.name, home)
    }

    /// Gives the actor back to its path once it has had the time to run there.
    pub fn update(&mut self, gpu: &Gpu, simulation: &mut Simulation) -> Result<()> {
        if self.removed || self.back_at.is_none_or(|time| simulation.time() < time) {
            return Ok(());
        }
        self.left_path_at = None;
        self.release(gpu, simulation)
    }

    pub fn steer(&mut self, gpu: &Gpu, simulation: &mut Simulation, direction: Vec3) -> Result<()> {
        let changed = std::mem::replace(&mut self.direction, direction) != direction;
        if changed { self.release(gpu, simulation) } else { Ok(()) }
    }

    /// Sends the actor to the point that the ray picks. An actor whose speed is 0 is moved there at once.
    pub fn guide(&mut self, gpu: &Gpu, simulation: &mut Simulation, ray: Ray) -> Result<()> {
        let scenario = simulation.scenario();
        let Some(actor) = controlled_actor(scenario).cloned() else { return Ok(()) };
        if misses_flat_world(&scenario.world, ray) {
            return self.release(gpu, simulation);
        }
        let target = pick(scenario, ray);
        self.take_over(gpu, simulation, &actor)?;
        let Actor { name, speed, .. } = actor;
        if speed > 0.0 { simulation.guide_actor(&name, target) } else { simulation.move_actor(&name, target) }
    }

    fn take_over(&mut self, gpu: &Gpu, simulation: &mut Simulation, actor: &Actor) -> Result<()> {
        self.back_at = None;
        if self.left_path_at.is_none() && runs_on_path(actor) {
            self.left_path_at = Some(position(gpu, simulation)?);
        }
        Ok(())
    }
}

fn runs_on_path(actor: &Actor) -> bool {
    actor.path.is_some() && actor.chase.is_none() && actor.speed > 0.0
}

/// Where the controlled actor is.
fn position(gpu: &Gpu, simulation: &mut Simulation) -> Result<Vec3> {
    let mut encoder = gpu.encoder();
    let states = simulation.read_actors(&mut encoder);
    gpu.submit(encoder)?;
    let mut actors = gpu.take(states)?.into_iter().zip(&simulation.scenario().actors);
    Ok(actors.find(|(_, actor)| actor.controlled).map_or(Vec3::ZERO, |(state, _)| state.position))
}
