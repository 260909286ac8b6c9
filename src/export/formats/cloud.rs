//! What a point cloud holds beside the agents' state: how each is turned, its phase and its variables.

use std::f32::consts::FRAC_PI_2;
use std::path::Path;

use glam::Quat;

use super::ply::{self, Property, STATE};
use crate::cast::Cast;
use crate::export::files::atomic_file::write_atomically;
use crate::sim::Placement;
use crate::{Agent, Gpu, Readback, Result, Runner, Variables};

/// Writes the simulation's current step as one of the clouds of `driftwing run --ply`.
///
/// It has the properties of [`write_ply`](crate::export::write_ply), and then float32 `qx`, `qy`, `qz`, `qw`, `phase`
/// and the variables.
pub fn write_cloud(path: impl AsRef<Path>, runner: &mut Runner) -> Result<()> {
    let cast = Cast::of(runner.simulation().scenario(), &[])?;
    let cloud = RequestedCloud::new(runner, &cast)?.take(runner.gpu())?;
    let (scenario, step) = (runner.simulation().scenario(), runner.simulation().step());
    write_atomically(path.as_ref(), |out| ply::encode(out, scenario, step, &cloud.agents, &cloud.properties))
}

pub(crate) struct Cloud {
    pub agents: Vec<Agent>,
    pub properties: Vec<Property>,
}

/// A cloud on its way from the GPU.
pub(crate) struct RequestedCloud {
    /// From world space to the scenario's coordinates.
    to_scenario: Quat,
    agents: Readback<Vec<Agent>>,
    placements: Readback<Vec<Placement>>,
    variables: Readback<Variables>,
}

impl RequestedCloud {
    pub fn new(runner: &mut Runner, cast: &Cast) -> Result<Self> {
        let is_flat = runner.simulation().scenario().world.is_flat();
        Ok(Self {
            to_scenario: if is_flat { Quat::from_rotation_x(FRAC_PI_2) } else { Quat::IDENTITY },
            agents: runner.request(|simulation, encoder| Ok(simulation.read_agents(encoder)))?,
            // With no drift, a cloud depends on its own step alone, and so a resumed series equals an unbroken one.
            placements: runner
                .request(|simulation, encoder| simulation.read_placements(encoder, cast, 1.0, (&[], 0.0)))?,
            variables: runner.request(|simulation, encoder| Ok(simulation.read_variables(encoder)))?,
        })
    }

    pub fn take(self, gpu: &Gpu) -> Result<Cloud> {
        let (agents, variables) = (gpu.take(self.agents)?, gpu.take(self.variables)?);
        let pose = |placed: &Placement| {
            let [x, y, z, w] = (self.to_scenario * Quat::from_vec4(placed.rotation)).to_array();
            [x, y, z, w, placed.phase]
        };
        let poses: Vec<[f32; 5]> = gpu.take(self.placements)?[..agents.len()].iter().map(pose).collect();
        let column = |(part, name): (usize, &str)| (name.to_owned(), poses.iter().map(|pose| pose[part]).collect());
        let mut properties: Vec<Property> =
            ["qx", "qy", "qz", "qw", "phase"].into_iter().enumerate().map(column).collect();
        for (mut name, column) in variables.names.into_iter().zip(variables.columns) {
            while STATE.iter().any(|(_, taken)| *taken == name) || properties.iter().any(|(taken, _)| *taken == name) {
                name.insert_str(0, "var_");
            }
            properties.push((name, column));
        }
        Ok(Cloud { agents, properties })
    }
}
