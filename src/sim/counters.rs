//! The run's totals and its list of catches.

use glam::{UVec2, Vec3};

use crate::gpu::{Allocator, Readback, Region, WgslStruct, wgsl_constants, wgsl_struct};
use crate::scenario::limits;

// Each counter's index. Checkpoints store the counters in this order.
const OVER_BUDGET: u32 = 0;
const CONTACTS: u32 = 1;
pub(super) const FIRST_CAUGHT: u32 = 2;
const COUNTERS: u32 = FIRST_CAUGHT + limits::SPECIES as u32;
const MOST_CATCHES: u32 = 4096;
const CATCH_BYTES: usize = 32;
// The buffer holds the count of logged catches, the catches, and then each world's totals.
const CATCHES_OFFSET: u64 = 16;
const TOTALS_OFFSET: u64 = CATCHES_OFFSET + MOST_CATCHES as u64 * CATCH_BYTES as u64;
const TOTALS_BYTES: u64 = COUNTERS as u64 * 8;

wgsl_struct! {
    struct CatchRecord {
        position: Vec3,
        prey: u32,
        step: UVec2,
        hunter: u32,
    }
}

pub(super) fn wgsl() -> String {
    CatchRecord::wgsl() + &wgsl_constants!(OVER_BUDGET, CONTACTS, FIRST_CAUGHT, COUNTERS, MOST_CATCHES)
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

pub(super) struct CounterBuffer {
    pub buffer: wgpu::Buffer,
}

impl CounterBuffer {
    pub fn new(allocator: &mut Allocator<'_>, worlds: u32) -> Self {
        Self { buffer: allocator.storage("counters", TOTALS_OFFSET + u64::from(worlds) * TOTALS_BYTES) }
    }

    /// The counters of every world, as `u64`.
    pub fn totals(&self) -> Region<'_> {
        Region { buffer: &self.buffer, offset: TOTALS_OFFSET, bytes: self.buffer.size() - TOTALS_OFFSET }
    }

    /// The totals of all worlds together.
    pub fn read_totals(&self, device: &wgpu::Device, encoder: &mut wgpu::CommandEncoder) -> Readback<Counters> {
        Readback::new(device, encoder, &[self.totals()], |parts| {
            let totals: Vec<u64> = bytemuck::pod_collect_to_vec(parts[0]);
            let sum = |counter: u32| totals.iter().skip(counter as usize).step_by(COUNTERS as usize).sum();
            Counters { over_budget: sum(OVER_BUDGET), contacts: sum(CONTACTS) }
        })
    }

    /// Reads the list of catches and empties it.
    pub fn take_catches(&self, device: &wgpu::Device, encoder: &mut wgpu::CommandEncoder) -> Readback<Catches> {
        let readback = Readback::new(device, encoder, &[Region::first(&self.buffer, TOTALS_OFFSET)], |parts| {
            let logged: u32 = bytemuck::pod_read_unaligned(&parts[0][..4]);
            let records = parts[0][CATCHES_OFFSET as usize..].chunks_exact(CATCH_BYTES);
            let catch = |record| {
                let [x, y, z, prey, low, high, hunter, _] = bytemuck::pod_read_unaligned::<[u32; 8]>(record);
                let position = [x, y, z].map(f32::from_bits).into();
                Catch { step: u64::from(high) << 32 | u64::from(low), prey, hunter, position }
            };
            let mut catches: Vec<_> = records.take(logged as usize).map(catch).collect();
            catches.sort_by_key(|catch| (catch.step, catch.prey));
            Catches { dropped: logged - catches.len() as u32, catches }
        });
        encoder.clear_buffer(&self.buffer, 0, Some(4));
        readback
    }
}
