//! Reading the state back. Each call encodes the changes that wait, then a copy of the state at that point.

use bytemuck::pod_collect_to_vec;
use glam::Vec3;

use super::Simulation;
use super::actors::ActorRecord;
use super::scent::pitch;
use super::state::{
    ACTOR_BYTES, CATCH_BYTES, CATCH_COUNT_OFFSET, CATCHES_OFFSET, MARK_ACTIVE, MARK_BYTES, TRIPLE_BYTES,
};
use crate::Result;
use crate::gpu::{Readback, Region};

/// A velocity up to this only carries a resting agent's heading. `species.wgsl` has the same number.
const RESTING: f32 = 2e-12;

/// One creature.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Agent {
    /// Its id, which is also its index.
    pub id: u32,
    /// The index of its species in the scenario.
    pub species: usize,
    /// False if it is switched off.
    pub active: bool,
    /// In world space.
    pub position: Vec3,
    /// Units a second.
    pub velocity: Vec3,
}

/// Where an actor is.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ActorState {
    /// In world space.
    pub position: Vec3,
    /// Units a second, over the last step.
    pub velocity: Vec3,
    /// False if it is switched off.
    pub active: bool,
}

/// Totals since step 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counters {
    /// Agent-steps whose neighbors were sampled. 0 means that the run was exact.
    pub over_budget: u64,
    /// Agent-steps that ran into an obstacle.
    pub contacts: u64,
}

/// One prey that was caught.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Catch {
    /// The step in which it happened; the first is 1.
    pub step: u64,
    /// The prey's id.
    pub prey: u32,
    /// The nearest hunter's id.
    pub hunter: u32,
    /// Where the prey was.
    pub position: Vec3,
}

/// The catches since they were last read.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Catches {
    /// By step, then by prey.
    pub catches: Vec<Catch>,
    /// Those past the 4,096 that the list holds. The metrics count them all the same.
    pub dropped: u32,
}

/// A scent's densities.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Field {
    /// The cells along each of the scenario's two or three axes.
    pub shape: Vec<usize>,
    /// Indexed `[x, y]` or `[x, y, z]` in the scenario's axes, with the last index running fastest.
    pub densities: Vec<f32>,
}

impl Simulation {
    /// Every agent, by id.
    pub fn read_agents(&mut self, encoder: &mut wgpu::CommandEncoder) -> Readback<Vec<Agent>> {
        self.read_span(encoder, 0, self.agent_count(), |agents| agents)
    }

    /// One agent.
    pub fn read_agent(&mut self, encoder: &mut wgpu::CommandEncoder, id: u32) -> Result<Readback<Agent>> {
        self.species_of(id)?;
        Ok(self.read_span(encoder, id, 1, |agents| agents[0]))
    }

    fn read_span<T: 'static>(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        first: u32,
        count: u32,
        finish: fn(Vec<Agent>) -> T,
    ) -> Readback<T> {
        self.encode_steps(encoder, 0);
        let state = &self.run.state;
        let regions = [(&state.positions, TRIPLE_BYTES), (&state.velocities, TRIPLE_BYTES), (&state.marks, MARK_BYTES)]
            .map(|(buffer, each)| Region { buffer, offset: u64::from(first) * each, bytes: u64::from(count) * each });
        Readback::new(&self.kernels.device, encoder, &regions, move |parts| {
            let [positions, velocities] = [parts[0], parts[1]].map(pod_collect_to_vec::<u8, Vec3>);
            let marks: Vec<[u32; 2]> = pod_collect_to_vec(parts[2]);
            let agent = |index: usize| Agent {
                id: first + index as u32,
                species: (marks[index][0] & 0xff) as usize,
                active: marks[index][0] & MARK_ACTIVE != 0,
                position: positions[index],
                velocity: if velocities[index].length() <= RESTING { Vec3::ZERO } else { velocities[index] },
            };
            finish((0..marks.len()).map(agent).collect())
        })
    }

    /// Every actor, in the scenario's order.
    pub fn read_actors(&mut self, encoder: &mut wgpu::CommandEncoder) -> Readback<Vec<ActorState>> {
        self.encode_steps(encoder, 0);
        let region = Region::first(&self.run.state.actors, self.run.pilots.len() as u64 * ACTOR_BYTES);
        Readback::new(&self.kernels.device, encoder, &[region], |parts| {
            let state = |it: ActorRecord| ActorState {
                position: it.position.into(),
                velocity: it.velocity.into(),
                active: it.is_active != 0,
            };
            pod_collect_to_vec(parts[0]).into_iter().map(state).collect()
        })
    }

    /// The totals since step 0.
    pub fn read_counters(&mut self, encoder: &mut wgpu::CommandEncoder) -> Readback<Counters> {
        self.encode_steps(encoder, 0);
        Readback::new(&self.kernels.device, encoder, &[Region::first(&self.run.state.tally, 16)], |parts| {
            let [over_budget, contacts] = bytemuck::pod_read_unaligned::<[u64; 2]>(parts[0]);
            Counters { over_budget, contacts }
        })
    }

    /// The catches since the last call.
    pub fn read_catches(&mut self, encoder: &mut wgpu::CommandEncoder) -> Readback<Catches> {
        self.encode_steps(encoder, 0);
        let tally = &self.run.state.tally;
        let readback = Readback::new(&self.kernels.device, encoder, &[Region::whole(tally)], |parts| {
            let logged: u32 = bytemuck::pod_read_unaligned(&parts[0][CATCH_COUNT_OFFSET as usize..][..4]);
            let records = parts[0][CATCHES_OFFSET as usize..].chunks_exact(CATCH_BYTES as usize);
            let catch = |record| {
                let [x, y, z, prey, low, high, hunter, _] = bytemuck::pod_read_unaligned::<[u32; 8]>(record);
                let position = [x, y, z].map(f32::from_bits).into();
                Catch { step: u64::from(high) << 32 | u64::from(low), prey, hunter, position }
            };
            let mut catches: Vec<_> = records.take(logged as usize).map(catch).collect();
            catches.sort_by_key(|catch| (catch.step, catch.prey));
            Catches { dropped: logged - catches.len() as u32, catches }
        });
        encoder.clear_buffer(tally, CATCH_COUNT_OFFSET, Some(4));
        readback
    }

    /// The densities of the scent of that name, as receptors read them.
    pub fn read_field(&mut self, encoder: &mut wgpu::CommandEncoder, scent: &str) -> Result<Readback<Field>> {
        let scent = self.scent_named(scent)?;
        self.encode_steps(encoder, 0);
        let (field, is_flat) = (&self.run.state.fields[scent], self.run.scenario.world.is_flat());
        let ([nx, ny, nz], pitch) = (field.cells.map(|count| count as usize), pitch(field.cells[0]) as usize);
        Ok(Readback::new(&self.kernels.device, encoder, &[Region::whole(field.shown())], move |parts| {
            let stored: Vec<f32> = pod_collect_to_vec(parts[0]);
            let mut densities = vec![0.0; nx * ny * nz];
            for (row, cells) in stored.chunks_exact(pitch).enumerate() {
                let (y, z) = (row % ny, if is_flat { nz - 1 - row } else { row / ny });
                (0..nx).for_each(|x| densities[(x * ny + y) * nz + z] = cells[x]);
            }
            Field { shape: if is_flat { vec![nx, nz] } else { vec![nx, ny, nz] }, densities }
        }))
    }
}
