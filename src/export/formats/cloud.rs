//! What a point cloud holds beside the agents' state: how each is turned, its phase and its variables.

use std::f32::consts::FRAC_PI_2;
use std::path::Path;

use glam::Quat;

use super::ply::{self, Property, STATE};
use crate::cast::{Cast, Motion};
use crate::export::files::atomic_file::write_atomically;
use crate::sim::MarkedAgent;
use crate::{Agent, Gpu, Readback, Result, Runner, Variables};

/// Writes the simulation's current step as one of the clouds of `driftwing run --ply`.
///
/// It has the properties of [`write_ply`](crate::export::write_ply), and then float32 `qx`, `qy`, `qz`, `qw`, `phase`
/// and the variables.
pub fn write_cloud(path: impl AsRef<Path>, runner: &mut Runner) -> Result<()> {
    let cast = Cast::of(runner.simulation().scenario(), &[])?;
    let cloud = RequestedCloud::new(runner)?.take(runner.gpu(), &cast)?;
    let (scenario, step) = (runner.simulation().scenario(), runner.simulation().step());
    write_atomically(path.as_ref(), |out| ply::encode(out, scenario, step, &cloud.agents, &cloud.properties))
}

pub(crate) struct Cloud {
    pub agents: Vec<Agent>,
    pub properties: Vec<Property>,
}

/// A cloud on its way from the GPU.
pub(crate) struct RequestedCloud {
    time: f64,
    /// From world space to the scenario's coordinates.
    to_scenario: Quat,
    agents: Readback<Vec<MarkedAgent>>,
    variables: Readback<Variables>,
}

impl RequestedCloud {
    pub fn new(runner: &mut Runner) -> Result<Self> {
        let is_flat = runner.simulation().scenario().world.is_flat();
        Ok(Self {
            time: runner.simulation().time(),
            to_scenario: if is_flat { Quat::from_rotation_x(FRAC_PI_2) } else { Quat::IDENTITY },
            agents: runner.request(|simulation, encoder| Ok(simulation.read_marked_agents(encoder)))?,
            variables: runner.request(|simulation, encoder| Ok(simulation.read_variables(encoder)))?,
        })
    }

    pub fn take(self, gpu: &Gpu, cast: &Cast) -> Result<Cloud> {
        let (agents, variables, time) = (gpu.take(self.agents)?, gpu.take(self.variables)?, self.time);
        let pose = |&MarkedAgent { agent, heading, turn_rate, .. }: &MarkedAgent| {
            let (index, position, speed) = (agent.id, agent.position, agent.velocity.length());
            // With no drift, a cloud depends on its own step alone, and so a resumed series equals an unbroken one.
            let motion = Motion { index, position, speed, heading, turn_rate, time, drift: 0.0 };
            let placed = cast.species[agent.species].place(&motion);
            let [x, y, z, w] = (self.to_scenario * placed.rotation).to_array();
            [x, y, z, w, placed.phase]
        };
        let poses: Vec<[f32; 5]> = agents.iter().map(pose).collect();
        let column = |(part, name): (usize, &str)| (name.to_owned(), poses.iter().map(|pose| pose[part]).collect());
        let mut properties: Vec<Property> =
            ["qx", "qy", "qz", "qw", "phase"].into_iter().enumerate().map(column).collect();
        for (mut name, column) in variables.names.into_iter().zip(variables.columns) {
            while STATE.iter().any(|(_, taken)| *taken == name) || properties.iter().any(|(taken, _)| *taken == name) {
                name.insert_str(0, "var_");
            }
            properties.push((name, column));
        }
        Ok(Cloud { agents: agents.iter().map(|marked| marked.agent).collect(), properties })
    }
}
