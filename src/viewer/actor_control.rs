//! Lets the user steer, guide and remove the scenario's controlled actor.

use glam::Vec3;

use super::picking::{Ray, pick};
use crate::scenario::Actor;
use crate::{Result, Scenario, Simulation};

/// What the user has done with the scenario's first controlled actor.
#[derive(Default)]
pub(super) struct ActorControl {
    /// The movement keys steer the actor and not the camera.
    pub steering: bool,
    pub removed: bool,
    direction: Vec3,
}

pub(super) fn controlled_actor(scenario: &Scenario) -> Option<&Actor> {
    scenario.actors.iter().find(|actor| actor.controlled)
}

impl ActorControl {
    /// Switches the movement keys between the camera and the actor.
    pub fn toggle_steering(&mut self, simulation: &mut Simulation) -> Result<()> {
        self.steering = !self.steering;
        self.release(simulation)
    }

    /// Adds or removes every controlled actor.
    pub fn toggle_removed(&mut self, simulation: &mut Simulation) -> Result<()> {
        self.removed = !self.removed;
        self.reapply(simulation)
    }

    /// Applies the user's choices to a simulation that has restarted.
    pub fn reapply(&mut self, simulation: &mut Simulation) -> Result<()> {
        let controlled = simulation.scenario().actors.iter().filter(|actor| actor.controlled);
        let names: Vec<_> = controlled.map(|actor| actor.name.clone()).collect();
        self.steering &= !names.is_empty();
        names.iter().try_for_each(|name| simulation.set_actor_active(name, !self.removed))?;
        self.release(simulation)
    }

    /// Lets the actor chase or follow its path again, unless the keys are steering it.
    pub fn release(&mut self, simulation: &mut Simulation) -> Result<()> {
        match controlled_actor(simulation.scenario()).map(|actor| actor.name.clone()) {
            Some(name) if self.steering => simulation.steer_actor(&name, self.direction),
            Some(name) => simulation.release_actor(&name),
            None => Ok(()),
        }
    }

    pub fn steer(&mut self, simulation: &mut Simulation, direction: Vec3) -> Result<()> {
        if std::mem::replace(&mut self.direction, direction) == direction { Ok(()) } else { self.release(simulation) }
    }

    /// Sends the actor to the point that the ray picks. An actor whose speed is 0 is moved there at once.
    pub fn guide(&self, simulation: &mut Simulation, ray: Ray) -> Result<()> {
        let scenario = simulation.scenario();
        let Some(Actor { name, speed, .. }) = controlled_actor(scenario).cloned() else { return Ok(()) };
        let target = pick(scenario, ray);
        if speed > 0.0 { simulation.guide_actor(&name, target) } else { simulation.move_actor(&name, target) }
    }
}
