//! What the package's benchmark compares it with: the same work with nothing of Python's around it.

use std::hint::black_box;

use driftwing::wgpu;
use pyo3::prelude::*;

use crate::errors::{DeviceError, exception};
use crate::simulation::Simulation;

/// The library's own `Runner::run`.
#[pyfunction]
pub fn bare_steps(simulation: &mut Simulation, steps: u64) -> PyResult<()> {
    simulation.runner.run(steps).map_err(exception)
}

/// Copies the buffer of positions into memory with wgpu alone, and returns the number of its bytes.
#[pyfunction]
pub fn bare_readback(simulation: &Simulation) -> PyResult<usize> {
    let (gpu, positions) = (simulation.runner.gpu(), simulation.runner.simulation().view().positions);
    let staging = gpu.device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size: positions.size(),
        usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
        mapped_at_creation: false,
    });
    let mut encoder = gpu.encoder();
    encoder.copy_buffer_to_buffer(positions, 0, &staging, 0, None);
    encoder.map_buffer_on_submit(&staging, wgpu::MapMode::Read, .., drop);
    gpu.submit(encoder).map_err(exception)?;
    let mapped = staging.get_mapped_range(..).map_err(|error| DeviceError::new_err(error.to_string()))?;
    Ok(black_box(mapped.to_vec()).len())
}
