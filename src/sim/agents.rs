//! The agents' state in id order, one world after another.

use wgpu::BufferUsages;

use crate::gpu::{Allocator, Region, Resource};
use crate::model::{IdRanges, Model};

pub(super) const TRIPLE_BYTES: u64 = 12;
pub(super) const MARK_BYTES: u64 = 8;
/// As in `common/agent.wgsl`, which hosts rely on.
pub(super) const MARK_ACTIVE: u32 = 0x100;

pub(super) struct AgentBuffers {
    pub positions: wgpu::Buffer,
    pub velocities: wgpu::Buffer,
    pub marks: wgpu::Buffer,
    /// For each species, what its rules keep between steps.
    pub memories: Vec<wgpu::Buffer>,
}

/// The bytes of one species' rule memory in one world.
pub(super) fn memory_bytes(model: &Model, ids: &IdRanges, species: usize) -> u64 {
    u64::from(ids.spans[species].len()) * u64::from(model.species[species].memory_words()) * 4
}

impl AgentBuffers {
    pub fn new(allocator: &mut Allocator<'_>, model: &Model, ids: &IdRanges, worlds: u32) -> Self {
        let agents = u64::from(ids.total) * u64::from(worlds);
        let memory = |species| allocator.storage("rule memory", memory_bytes(model, ids, species) * u64::from(worlds));
        Self {
            memories: (0..model.species.len()).map(memory).collect(),
            positions: allocator.storage_and("positions", agents * TRIPLE_BYTES, BufferUsages::VERTEX),
            velocities: allocator.storage_and("velocities", agents * TRIPLE_BYTES, BufferUsages::VERTEX),
            marks: allocator.storage_and("marks", agents * MARK_BYTES, BufferUsages::VERTEX),
        }
    }

    pub fn resources(&self) -> [(&'static str, Resource<'_>); 3] {
        [("positions", &self.positions), ("velocities", &self.velocities), ("marks", &self.marks)]
            .map(|(name, buffer)| (name, buffer.into()))
    }

    /// The positions, velocities and marks of that many agents.
    pub fn regions(&self, first: u32, count: u32) -> [Region<'_>; 3] {
        [(&self.positions, TRIPLE_BYTES), (&self.velocities, TRIPLE_BYTES), (&self.marks, MARK_BYTES)]
            .map(|(buffer, each)| Region { buffer, offset: u64::from(first) * each, bytes: u64::from(count) * each })
    }
}
