//! What changes from step to step, laid out for a whole batch: the clock, the actors' orders and the wind.
//!
//! The rows are worked out in float64 and uploaded once. In each step the GPU advances to the next row by itself,
//! so a batch needs no copy between its steps and is one compute pass.

use wgpu::BufferUsages;

use super::builder::PassBuilder;
use crate::error::Result;
use crate::gpu::{Allocator, CommandList, Dispatch, Groups, Shader};
use crate::scenario::limits;

const QUAD_BYTES: usize = 16;
const MOST_BYTES: usize = 4 << 20;
/// Bound as a uniform, the drifts are an array with three quads for every scent that a world may have.
const FEWEST_DRIFT_BYTES: usize = 3 * QUAD_BYTES * limits::SCENTS;
const MOST_STEPS: usize = 1024;

pub(crate) fn shader() -> Shader {
    Shader::new("sim::advance")
}

pub(crate) struct Schedule {
    /// The current row's three parts.
    pub clock: wgpu::Buffer,
    pub orders: wgpu::Buffer,
    pub drifts: wgpu::Buffer,
    rows: wgpu::Buffer,
    order_bytes: usize,
    row_bytes: usize,
    /// The steps that one upload holds.
    pub capacity: u32,
}

impl Schedule {
    pub fn new(allocator: &mut Allocator<'_>, order_bytes: usize, drift_bytes: usize) -> Self {
        let row_bytes = QUAD_BYTES + order_bytes + drift_bytes;
        let capacity = (MOST_BYTES / row_bytes).clamp(1, MOST_STEPS);
        Self {
            clock: allocator.storage_and("clock", QUAD_BYTES as u64, BufferUsages::UNIFORM),
            orders: allocator.storage("orders", order_bytes as u64),
            drifts: allocator.storage_and("drifts", drift_bytes.max(FEWEST_DRIFT_BYTES) as u64, BufferUsages::UNIFORM),
            rows: allocator.storage("schedule", (QUAD_BYTES + (capacity + 1) * row_bytes) as u64),
            order_bytes,
            row_bytes,
            capacity: capacity as u32,
        }
    }

    pub fn pass(&self, builder: &mut PassBuilder<'_>) -> Result<Dispatch> {
        let buffers = [
            ("schedule", &self.rows),
            ("new_clock", &self.clock),
            ("new_orders", &self.orders),
            ("new_drifts", &self.drifts),
        ];
        let threads = Groups::threads((self.row_bytes / QUAD_BYTES) as u32);
        builder.dispatch(&shader(), "advance", &buffers.map(|(name, buffer)| (name, buffer.into())), threads)
    }

    /// Uploads rows, each of a clock, the orders and the drifts, and rewinds to before the first.
    pub fn record_upload(&self, rows: &[u8], commands: &mut CommandList) {
        let header = [self.order_bytes, self.row_bytes, 0, 0].map(|bytes| (bytes / QUAD_BYTES) as u32);
        commands.write(&self.rows, 0, &[bytemuck::cast_slice(&header), &vec![0; self.row_bytes], rows].concat());
    }
}
