//! Lets the user steer, guide and remove the scenario's controlled actor.

use glam::Vec3;

use super::pending::Pending;
use super::picking::{Ray, misses_flat_world, pick};
use crate::scenario::Actor;
use crate::{ActorState, Gpu, Result, Scenario, Simulation};

/// What the user has done with the scenario's first controlled actor.
#[derive(Default)]
pub(super) struct ActorControl {
    /// The movement keys steer the actor and not the camera.
    pub steering: bool,
    pub removed: bool,
    direction: Vec3,
    /// Where it left its path, which is where the path takes it up again.
    left_path_at: Option<Pending<Vec<ActorState>>>,
    /// Where it turned back there, and at which simulated time, while it is on its way.
    turned_back: Option<(Pending<Vec<ActorState>>, f64)>,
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
        (self.removed, self.turned_back) = (!self.removed, None);
        self.apply(gpu, simulation)
    }

    /// Applies the user's choices to a simulation that has restarted.
    pub fn reapply(&mut self, gpu: &Gpu, simulation: &mut Simulation) -> Result<()> {
        (self.left_path_at, self.turned_back) = (None, None);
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
        let Some(home) = self.home(simulation)?.filter(|_| runs_on_path(&actor)) else {
            (self.left_path_at, self.turned_back) = (None, None);
            return simulation.release_actor(&actor.name);
        };
        if self.turned_back.is_none() {
            self.turned_back = Some((read_actors(gpu, simulation)?, simulation.time()));
        }
        simulation.guide_actor(&actor.name, home)
    }

    /// Gives the actor back to its path once it has had the time to run there.
    pub fn update(&mut self, gpu: &Gpu, simulation: &mut Simulation) -> Result<()> {
        let (home, actor) = (self.home(simulation)?, controlled_actor(simulation.scenario()));
        let (Some(home), Some(actor), Some((states, time))) = (home, actor, &mut self.turned_back) else {
            return Ok(());
        };
        let back_at = position(states, simulation)?.map(|from| *time + f64::from(from.distance(home)) / actor.speed);
        if self.removed || back_at.is_none_or(|time| simulation.time() < time) {
            return Ok(());
        }
        self.left_path_at = None;
        self.release(gpu, simulation)
    }

    /// Where the actor left its path. That is not known in the first frames, but then it is still next to it.
    fn home(&mut self, simulation: &Simulation) -> Result<Option<Vec3>> {
        self.left_path_at.as_mut().map_or(Ok(None), |states| position(states, simulation))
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
        self.turned_back = None;
        if self.left_path_at.is_none() && runs_on_path(actor) {
            self.left_path_at = Some(read_actors(gpu, simulation)?);
        }
        Ok(())
    }
}

fn runs_on_path(actor: &Actor) -> bool {
    actor.path.is_some() && actor.chase.is_none() && actor.speed > 0.0
}

fn read_actors(gpu: &Gpu, simulation: &mut Simulation) -> Result<Pending<Vec<ActorState>>> {
    Pending::start(gpu, |encoder| Ok(simulation.read_actors(encoder)))
}

/// The controlled actor's position among these states, once they have arrived.
fn position(states: &mut Pending<Vec<ActorState>>, simulation: &Simulation) -> Result<Option<Vec3>> {
    let mut actors = states.get()?.into_iter().flatten().zip(&simulation.scenario().actors);
    Ok(actors.find(|(_, actor)| actor.controlled).map(|(state, _)| state.position))
}
