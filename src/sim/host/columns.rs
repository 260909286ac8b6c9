//! All agents at once, as one array for each property.

use bytemuck::pod_collect_to_vec;
use glam::Vec3;

use super::read::visible_velocity;
use super::simulation::Simulation;
use crate::error::{Error, Result};
use crate::gpu::{Readback, Shader, allocate};
use crate::sim::state::agents::{MARK_ACTIVE, is_alive};

/// Every agent. Element `i` of each column belongs to the agent with id `i`.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Columns {
    /// In world space.
    pub positions: Vec<Vec3>,
    /// Units a second.
    pub velocities: Vec<Vec3>,
    /// The index of its species in the scenario.
    pub species: Vec<u8>,
    /// False if it is switched off, or not alive.
    pub active: Vec<bool>,
    /// False for an id that holds no agent. Its position and velocity are then zero.
    pub alive: Vec<bool>,
}

impl Columns {
    /// From the bytes of positions, velocities and marks.
    pub(super) fn decode(parts: &[&[u8]]) -> Self {
        let marks: Vec<[u32; 2]> = pod_collect_to_vec(parts[2]);
        Self {
            positions: pod_collect_to_vec(parts[0]),
            velocities: pod_collect_to_vec(parts[1]).into_iter().map(visible_velocity).collect(),
            species: marks.iter().map(|[flags, _]| *flags as u8).collect(),
            active: marks.iter().map(|[flags, _]| flags & MARK_ACTIVE != 0).collect(),
            alive: marks.iter().copied().map(is_alive).collect(),
        }
    }
}

impl Simulation {
    /// Every agent, as columns.
    pub fn read_columns(&mut self, encoder: &mut wgpu::CommandEncoder) -> Readback<Columns> {
        self.encode_id_order(encoder);
        let regions = self.run.state.agents.regions(0, self.agent_count());
        Readback::new(&self.kernels.device, encoder, &regions, Columns::decode)
    }

    /// Moves every agent, to the nearest free point of the world. Velocities and what the rules remember stay.
    ///
    /// A column of the wrong length, or with a number that is not finite, is refused and changes nothing.
    pub fn write_positions(&mut self, positions: &[Vec3]) -> Result<()> {
        self.write_vectors("position", positions, "write_positions")
    }

    /// Sets every agent's velocity, within its species' speeds. One that is given zero keeps its heading.
    pub fn write_velocities(&mut self, velocities: &[Vec3]) -> Result<()> {
        self.write_vectors("velocity", velocities, "write_velocities")
    }

    /// Switches every agent on or off.
    pub fn write_active(&mut self, active: &[bool]) -> Result<()> {
        let words: Vec<u32> = active.iter().map(|&active| active.into()).collect();
        self.write_column(active.len(), bytemuck::cast_slice(&words), "write_active")
    }

    fn write_vectors(&mut self, what: &str, vectors: &[Vec3], entry: &'static str) -> Result<()> {
        let checked = |(id, &vector): (usize, &Vec3)| {
            self.checked(what, vector).map_err(|error| Error::input(format!("agent {id}: {error}")))
        };
        let vectors = vectors.iter().enumerate().map(checked).collect::<Result<Vec<_>>>()?;
        self.write_column(vectors.len(), bytemuck::cast_slice(&vectors), entry)
    }

    pub(super) fn check_length(&self, length: usize) -> Result<()> {
        let agents = self.agent_count();
        if length != agents as usize {
            return Err(Error::input(format!("the column has {length} elements, but there are {agents} agents")));
        }
        Ok(())
    }

    fn write_column(&mut self, length: usize, bytes: &[u8], entry: &'static str) -> Result<()> {
        self.check_length(length)?;
        let column = allocate(&self.kernels.device, |allocator| allocator.storage("column", bytes.len() as u64))?;
        let run = &mut self.run;
        let (shader, builder) = (Shader::new("sim::columns"), &mut run.builder(&mut self.kernels));
        let own = [("vectors", (&column).into()), ("switches", (&column).into())];
        let passes = (0..run.model().species.len()).map(|species| builder.over_species(species, &shader, entry, &own));
        let passes = passes.collect::<Result<Vec<_>>>()?;
        run.record_edits();
        run.begin_change();
        run.commands.write(&column, 0, bytes);
        run.commands.run_all(&passes);
        Ok(())
    }
}
