//! Agents as a binary PLY point cloud.

use std::io::{self, Write};
use std::path::Path;

use super::table::check_species;
use crate::export::files::atomic_file::write_atomically;
use crate::{Agent, Result, Scenario};

/// The type and the name of the properties that every cloud starts with.
pub(crate) const STATE: [(&str, &str); 8] = [
    ("float", "x"),
    ("float", "y"),
    ("float", "z"),
    ("float", "vx"),
    ("float", "vy"),
    ("float", "vz"),
    ("int", "id"),
    ("int", "species"),
];

/// A further property's name, and its value for each of the agents.
pub(crate) type Property = (String, Vec<f32>);

/// Writes a binary PLY point cloud, whose header names the step and the species.
///
/// Each living agent is a vertex of float32 `x`, `y`, `z`, `vx`, `vy`, `vz` and int32 `id`, `species`. A flat world's z
/// is 0. [`write_cloud`](crate::export::write_cloud) adds their orientations, phases and variables.
pub fn write_ply(path: impl AsRef<Path>, scenario: &Scenario, step: u64, agents: &[Agent]) -> Result<()> {
    check_species(scenario, agents)?;
    write_atomically(path.as_ref(), |out| encode(out, scenario, step, agents, &[]))
}

pub(crate) fn encode(
    out: &mut dyn Write,
    scenario: &Scenario,
    step: u64,
    agents: &[Agent],
    more: &[Property],
) -> io::Result<()> {
    writeln!(out, "ply\nformat binary_little_endian 1.0\ncomment step {step}")?;
    for (index, species) in scenario.species.iter().enumerate() {
        // The header is ASCII, one statement a line.
        writeln!(out, "comment species {index} {}", species.name.escape_default())?;
    }
    let living = agents.iter().enumerate().filter(|(_, agent)| agent.alive);
    writeln!(out, "element vertex {}", living.clone().count())?;
    for (kind, name) in STATE.into_iter().chain(more.iter().map(|(name, _)| ("float", name.as_str()))) {
        writeln!(out, "property {kind} {}", name.escape_default())?;
    }
    writeln!(out, "end_header")?;
    for (index, agent) in living {
        for vector in [agent.position, agent.velocity] {
            for float in scenario.world.to_scenario(vector).into_iter().chain([0.0]).take(3) {
                out.write_all(&float.to_le_bytes())?;
            }
        }
        out.write_all(&agent.id.to_le_bytes())?;
        out.write_all(&(agent.species as u32).to_le_bytes())?;
        more.iter().try_for_each(|(_, values)| out.write_all(&values[index].to_le_bytes()))?;
    }
    Ok(())
}
