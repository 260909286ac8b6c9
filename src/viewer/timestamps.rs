//! Times a submission by the GPU's own clock, in a browser.

use std::cell::OnceCell;

use crate::gpu::Region;
use crate::{Gpu, Readback};

/// A browser rounds its timestamps to this many seconds.
const RESOLUTION: f64 = 1e-4;

thread_local! {
    /// A page has one device. Some allow few query sets, and a browser frees them late.
    static QUERIES: OnceCell<wgpu::QuerySet> = const { OnceCell::new() };
}

/// Submits the work between two timestamps. The result is the seconds between them.
pub(super) fn submit_between(gpu: &Gpu, mut work: wgpu::CommandEncoder) -> Readback<f64> {
    let descriptor = wgpu::QuerySetDescriptor { label: Some("stopwatch"), ty: wgpu::QueryType::Timestamp, count: 2 };
    let queries = QUERIES.with(|queries| queries.get_or_init(|| gpu.device.create_query_set(&descriptor)).clone());
    let mut before = gpu.encoder();
    for (encoder, index) in [(&mut before, 0), (&mut work, 1)] {
        let timestamp_writes = Some(wgpu::ComputePassTimestampWrites {
            query_set: &queries,
            beginning_of_pass_write_index: None,
            end_of_pass_write_index: Some(index),
        });
        encoder.begin_compute_pass(&wgpu::ComputePassDescriptor { label: Some("stopwatch"), timestamp_writes });
    }
    let resolved = gpu.device.create_buffer(&wgpu::BufferDescriptor {
        label: Some("stopwatch"),
        size: size_of::<[u64; 2]>() as u64,
        usage: wgpu::BufferUsages::QUERY_RESOLVE | wgpu::BufferUsages::COPY_SRC,
        mapped_at_creation: false,
    });
    work.resolve_query_set(&queries, 0..2, &resolved, 0);
    let seconds = Readback::new(&gpu.device, &mut work, &[Region::whole(&resolved)], |parts| {
        let [start, end]: [u64; 2] = bytemuck::pod_read_unaligned(parts[0]);
        (end.saturating_sub(start) as f64 * 1e-9).max(RESOLUTION)
    });
    gpu.queue.submit([before.finish(), work.finish()]);
    seconds
}
