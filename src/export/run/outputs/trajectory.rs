//! A series of positions.

use glam::Vec3;

use crate::Result;
use crate::export::formats::npy;
use crate::export::run::layout::Layout;
use crate::export::run::output::{Asked, Contents, Output, sample_of};

pub(super) const OUTPUT: Output = Output {
    flag: "trajectory",
    value: "FILE.npy",
    help: "A series of positions, indexed by sample, id and axis",
    plan,
};

fn plan(asked: &Asked<'_>) -> Result<Contents> {
    let shape = vec![asked.scenario.capacity(), asked.scenario.world.size.len() as u64];
    Contents::series("trajectory", Layout::Array(shape), |runner| {
        sample_of(
            runner,
            |simulation, encoder| Ok(simulation.read_agents(encoder)),
            |out, scenario, agents| {
                let mut positions = agents.iter().map(|agent| if agent.alive { agent.position } else { Vec3::NAN });
                positions.try_for_each(|position| npy::encode_floats(out, &scenario.world.to_scenario(position)))
            },
        )
    })
}
