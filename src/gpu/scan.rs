//! An exclusive prefix sum, in place.

use super::buffer::Allocator;
use super::kernel::{Dispatch, Groups, Kernels, kernel_shader};
use super::shader::Shader;
use super::wgsl_struct::wgsl_constants;
use crate::error::Result;

/// Values that one thread sums.
const BLOCK: u32 = 64;

/// An array to scan, and the sums of its blocks at each level above it.
pub(crate) struct Scan {
    levels: Vec<wgpu::Buffer>,
}

impl Scan {
    pub fn new(allocator: &mut Allocator<'_>, label: &str, capacity: u32) -> Self {
        let level = |count: u32| allocator.storage(label, u64::from(count.max(1).next_multiple_of(BLOCK)) * 4);
        let mut counts = level_counts(capacity);
        counts.push(1);
        Self { levels: counts.into_iter().map(level).collect() }
    }

    pub fn values(&self) -> &wgpu::Buffer {
        &self.levels[0]
    }

    pub fn shader() -> Shader {
        kernel_shader("common::scan").with_module("generated::scan", wgsl_constants!(BLOCK))
    }

    /// The dispatches that scan the first `count` values. Those after them become meaningless.
    pub fn dispatches(&self, kernels: &mut Kernels, count: u32) -> Result<Vec<Dispatch>> {
        let (shader, counts) = (Self::shader(), level_counts(count));
        let top = counts.len() - 1;
        let sums = (0..top).map(|level| (level, "sum_blocks"));
        let spreads = (0..top).rev().map(|level| (level, "spread_sums"));
        let dispatch = |(level, entry): (usize, &'static str)| {
            let resources = [("values", (&self.levels[level]).into()), ("sums", (&self.levels[level + 1]).into())];
            kernels.dispatch(&shader, entry, &resources, Groups::threads(counts[level].div_ceil(BLOCK)))
        };
        sums.chain([(top, "scan_top")]).chain(spreads).map(dispatch).collect()
    }
}

fn level_counts(count: u32) -> Vec<u32> {
    std::iter::successors(Some(count), |&count| (count > BLOCK).then(|| count.div_ceil(BLOCK))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gpu::{CommandList, Gpu, Readback, Region, allocate};

    #[test]
    fn matches_a_running_sum_at_aligned_ragged_and_huge_sizes() {
        let gpu = Gpu::new().unwrap();
        let mut kernels = Kernels::new(&gpu.device);
        for count in [1, 63, 64, 65, 4096, 4097, 300_001, 17_000_003] {
            let values: Vec<u32> = (0..count).map(|i: u32| i.wrapping_mul(2_654_435_761) >> 27).collect();
            let scan = allocate(&gpu.device, |allocator| Scan::new(allocator, "test", count + 500)).unwrap();
            let (mut commands, mut encoder) = (CommandList::default(), gpu.encoder());
            commands.write(scan.values(), 0, bytemuck::cast_slice(&values));
            commands.run_all(&scan.dispatches(&mut kernels, count).unwrap());
            commands.encode(&gpu.device, &mut encoder, None);
            let region = Region::first(scan.values(), u64::from(count) * 4);
            let decode = |parts: &[&[u8]]| bytemuck::pod_collect_to_vec::<u8, u32>(parts[0]);
            let readback = Readback::new(&gpu.device, &mut encoder, &[region], decode);
            gpu.submit(encoder).unwrap();

            let mut sum = 0;
            for (scanned, value) in gpu.take(readback).unwrap().into_iter().zip(values) {
                assert_eq!(scanned, sum, "{count} values");
                sum += value;
            }
        }
    }
}
