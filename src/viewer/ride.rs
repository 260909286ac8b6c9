//! Rides behind a creature, from readbacks that arrive a frame or two late.

use glam::Vec3;

use super::pending::Pending;
use crate::render::{Camera, Chase};
use crate::{Agent, Error, Gpu, Result, Simulation};

/// The chase camera while it is on.
pub(super) enum Ride {
    /// The agent nearest to the middle of this camera's picture is still to be found.
    Choosing(Camera, Pending<Vec<Agent>>, f64),
    Following(Followed),
}

pub(super) struct Followed {
    /// The agent as it was last seen, and the simulated time of that.
    seen: (Agent, f64),
    next: Option<(Pending<Agent>, f64)>,
    chase: Chase,
}

impl Ride {
    pub fn start(gpu: &Gpu, simulation: &mut Simulation, camera: Camera) -> Result<Self> {
        if simulation.agent_count() == 0 {
            return Err(Error::input("there is no creature to ride behind"));
        }
        let agents = Pending::start(gpu, |encoder| Ok(simulation.read_agents(encoder)))?;
        Ok(Self::Choosing(camera, agents, simulation.time()))
    }

    /// Whether the camera may still move although no time passes.
    pub fn is_waiting(&self) -> bool {
        !matches!(self, Self::Following(Followed { next: None, .. }))
    }

    /// The camera for a picture that lies `blend` through the last step, `seconds` after the one before. There is
    /// none once the creature is gone.
    pub fn camera(
        &mut self,
        gpu: &Gpu,
        simulation: &mut Simulation,
        blend: f32,
        seconds: f32,
    ) -> Result<Option<Camera>> {
        match self {
            Self::Following(followed) => followed.camera(gpu, simulation, blend, seconds),
            Self::Choosing(camera, agents, time) => {
                let Some(agents) = agents.get()? else { return Ok(Some(*camera)) };
                let Camera { position, look_at, .. } = *camera;
                let centrality = |at: Vec3| (at - position).normalize_or_zero().dot(look_at - position);
                let living = agents.iter().filter(|agent| agent.active);
                let central = living.max_by(|a, b| centrality(a.position).total_cmp(&centrality(b.position)));
                let Some(&agent) = central else { return Ok(None) };
                *self = Self::Following(Followed { seen: (agent, *time), next: None, chase: Chase::default() });
                self.camera(gpu, simulation, blend, seconds)
            }
        }
    }
}

impl Followed {
    fn camera(&mut self, gpu: &Gpu, simulation: &mut Simulation, blend: f32, seconds: f32) -> Result<Option<Camera>> {
        if let Some((pending, time)) = &mut self.next
            && let Some(&agent) = pending.get()?
        {
            self.seen = (agent, *time);
            self.next = None;
        }
        let ((agent, seen_at), now, scenario) = (self.seen, simulation.time(), simulation.scenario());
        if !agent.active || agent.id >= simulation.agent_count() || agent.species >= scenario.species.len() {
            return Ok(None);
        }
        // After a restart, the agent was seen in what is now the future.
        let ahead = (now - seen_at).max(0.0) + f64::from(blend - 1.0) / scenario.steps_per_second;
        let camera = self.chase.follow(scenario, &agent, ahead as f32, seconds);
        if self.next.is_none() && seen_at != now {
            self.next = Some((Pending::start(gpu, |encoder| simulation.read_agent(encoder, agent.id))?, now));
        }
        Ok(Some(camera))
    }
}
