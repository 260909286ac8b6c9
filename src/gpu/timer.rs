//! Timing passes with timestamp queries.

#[cfg(feature = "app")]
use super::device::Gpu;
#[cfg(feature = "app")]
use super::readback::{Readback, Region};

const MOST_MARKS: u32 = 64;

pub(crate) struct Timer {
    queries: wgpu::QuerySet,
    names: Vec<&'static str>,
}

#[cfg(feature = "app")]
impl Timer {
    /// Starts timing, on a device that has timestamps.
    pub fn start(device: &wgpu::Device, encoder: &mut wgpu::CommandEncoder) -> Option<Self> {
        device.features().contains(wgpu::Features::TIMESTAMP_QUERY).then(|| {
            let (label, ty) = (Some("timer"), wgpu::QueryType::Timestamp);
            let queries = device.create_query_set(&wgpu::QuerySetDescriptor { label, ty, count: 2 * MOST_MARKS });
            let mut timer = Self { queries, names: Vec::new() };
            timer.mark(encoder, "start");
            timer
        })
    }

    /// The milliseconds up to each mark from the one before.
    pub fn finish(self, gpu: &Gpu, encoder: &mut wgpu::CommandEncoder) -> Readback<Vec<(&'static str, f64)>> {
        let count = 2 * self.names.len() as u32;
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
            let spans = stamps.windows(2).map(|pair| pair[1][0].saturating_sub(pair[0][0]) as f64 * tick);
            self.names.into_iter().skip(1).zip(spans).collect()
        })
    }
}

impl Timer {
    /// Ends the span of that name. An empty pass needs no feature beyond plain timestamps.
    pub fn mark(&mut self, encoder: &mut wgpu::CommandEncoder, name: &'static str) {
        let index = self.names.len() as u32;
        if index < MOST_MARKS {
            let timestamp_writes = Some(wgpu::ComputePassTimestampWrites {
                query_set: &self.queries,
                beginning_of_pass_write_index: Some(2 * index),
                // Unread, but lavapipe takes a timestamp only when the next one is asked for.
                end_of_pass_write_index: Some(2 * index + 1),
            });
            drop(encoder.begin_compute_pass(&wgpu::ComputePassDescriptor { label: Some(name), timestamp_writes }));
            self.names.push(name);
        }
    }
}
