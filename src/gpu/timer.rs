//! Timing passes with timestamp queries.

#[cfg(feature = "app")]
use super::device::Gpu;
#[cfg(feature = "app")]
use super::readback::{Readback, Region};

const MOST_PASSES: u32 = 64;

pub(crate) struct Timer {
    queries: wgpu::QuerySet,
    passes: u32,
    /// Each span's name, and how many passes had been timed at its end.
    marks: Vec<(&'static str, u32)>,
}

#[cfg(feature = "app")]
impl Timer {
    /// Starts timing, on a device that has timestamps.
    pub fn start(device: &wgpu::Device, encoder: &mut wgpu::CommandEncoder) -> Option<Self> {
        device.features().contains(wgpu::Features::TIMESTAMP_QUERY).then(|| {
            let (label, ty) = (Some("timer"), wgpu::QueryType::Timestamp);
            let queries = device.create_query_set(&wgpu::QuerySetDescriptor { label, ty, count: 2 * MOST_PASSES });
            let mut timer = Self { queries, passes: 0, marks: Vec::new() };
            // lavapipe takes a timestamp only when the next one is asked for, so the first real pass has no start.
            let descriptor = wgpu::ComputePassDescriptor { label, timestamp_writes: timer.next_pass() };
            drop(encoder.begin_compute_pass(&descriptor));
            timer
        })
    }

    /// The milliseconds up to each mark from the one before.
    pub fn finish(self, gpu: &Gpu, encoder: &mut wgpu::CommandEncoder) -> Readback<Vec<(&'static str, f64)>> {
        let count = 2 * self.passes;
        let resolved = gpu.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("timestamps"),
            size: u64::from(count) * 8,
            usage: wgpu::BufferUsages::QUERY_RESOLVE | wgpu::BufferUsages::COPY_SRC,
            mapped_at_creation: false,
        });
        encoder.resolve_query_set(&self.queries, 0..count, &resolved, 0);
        let tick = f64::from(gpu.queue.get_timestamp_period()) * 1e-6;
        Readback::new(&gpu.device, encoder, &[Region::whole(&resolved)], move |parts| {
            let stamps: Vec<[u64; 2]> = bytemuck::pod_collect_to_vec(parts[0]);
            spans(&stamps, &self.marks).map(|(name, ticks)| (name, ticks as f64 * tick)).collect()
        })
    }
}

/// The ticks of each span. Apple's GPUs give 0 for the empty pass that comes first.
#[cfg(feature = "app")]
fn spans(stamps: &[[u64; 2]], marks: &[(&'static str, u32)]) -> impl Iterator<Item = (&'static str, u64)> {
    let mut last = stamps.as_flattened().iter().copied().find(|&stamp| stamp > 0).unwrap_or_default();
    marks.iter().map(move |&(name, passes)| {
        let [begin, end] = stamps[passes as usize - 1];
        let start = last;
        last = last.max(begin).max(end);
        (name, last - start)
    })
}

impl Timer {
    /// The timestamps for one more pass.
    pub(super) fn next_pass(&mut self) -> Option<wgpu::ComputePassTimestampWrites<'_>> {
        let index = Some(self.passes).filter(|&index| index < MOST_PASSES)?;
        self.passes += 1;
        Some(wgpu::ComputePassTimestampWrites {
            query_set: &self.queries,
            beginning_of_pass_write_index: Some(2 * index),
            end_of_pass_write_index: Some(2 * index + 1),
        })
    }

    /// Ends the span of that name.
    pub(super) fn mark(&mut self, name: &'static str) {
        self.marks.push((name, self.passes));
    }
}

#[cfg(all(test, feature = "app"))]
mod tests {
    use super::*;

    #[test]
    fn spans_come_from_the_real_passes_when_an_empty_one_has_no_time() {
        let stamps = [[0, 0], [100, 130], [131, 150], [150, 190]];
        let marks = [("sort", 2), ("idle", 2), ("steer", 4)];
        assert_eq!(Vec::from_iter(spans(&stamps, &marks)), [("sort", 30), ("idle", 0), ("steer", 60)]);
    }
}
