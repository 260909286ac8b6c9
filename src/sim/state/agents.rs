//! The agents' state in id order, one world after another.

use wgpu::BufferUsages;

use crate::gpu::{Allocator, Region, Resource};
use crate::model::{IdRanges, Model};

pub(crate) const TRIPLE_BYTES: u64 = 12;
pub(crate) const MARK_BYTES: u64 = 8;
/// As in `common/agent.wgsl`, which hosts rely on.
pub(crate) const MARK_ACTIVE: u32 = 0x100;
pub(crate) const MARK_EMPTY: u32 = u32::MAX;

/// Whether the id with this mark holds an agent, switched on or not.
pub(crate) fn is_alive(mark: [u32; 2]) -> bool {
    mark[1] != MARK_EMPTY
}

/// Where one species' variables are on the GPU.
///
/// The variable with index `v` of the agent with id `id` is the `f32` at `(id - first_id) * stride + offset + v`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct VariableBuffer {
    /// Usable as storage.
    pub buffer: wgpu::Buffer,
    /// The species' lowest id.
    pub first_id: u32,
    /// Words from one id to the next.
    pub stride: u32,
    /// Words before an agent's first variable.
    pub offset: u32,
}

pub(crate) struct AgentBuffers {
    pub positions: wgpu::Buffer,
    pub velocities: wgpu::Buffer,
    pub marks: wgpu::Buffer,
    /// For each species, what its rules keep between steps, and the records of its agents' lives.
    pub memories: Vec<wgpu::Buffer>,
}

/// The bytes of one species' rule memory in one world.
pub(crate) fn memory_bytes(model: &Model, ids: &IdRanges, species: usize) -> u64 {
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

    pub fn variable_views(&self, model: &Model, ids: &IdRanges) -> Vec<VariableBuffer> {
        let each = self.memories.iter().zip(&model.species).zip(&ids.spans);
        let views = each.map(|((buffer, species), span)| VariableBuffer {
            buffer: buffer.clone(),
            first_id: span.first,
            stride: species.memory_words(),
            offset: species.rule_words(),
        });
        views.collect()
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
