//! Adapters and open devices.

use pyo3::prelude::*;

use crate::errors::detached;
use crate::fork::ProcessBound;

/// An adapter's name, backend, kind, driver and PCI address.
pub type AdapterFields = (String, String, String, String, String);

pub fn fields(info: driftwing::wgpu::AdapterInfo) -> AdapterFields {
    let driver = format!("{} {}", info.driver, info.driver_info).trim().to_owned();
    (info.name, info.backend.to_string(), format!("{:?}", info.device_type), driver, info.device_pci_bus_id)
}

#[pyfunction]
pub fn adapters(py: Python<'_>) -> Vec<AdapterFields> {
    py.detach(driftwing::Gpu::adapters).into_iter().map(fields).collect()
}

#[pyclass(frozen, module = "driftwing._native")]
pub struct Gpu(pub ProcessBound<driftwing::Gpu>);

#[pymethods]
impl Gpu {
    #[new]
    fn new(py: Python<'_>, adapter: Option<&str>) -> PyResult<Self> {
        let gpu = detached(py, || adapter.map_or_else(driftwing::Gpu::new, driftwing::Gpu::named))?;
        Ok(Self(ProcessBound::new(gpu)))
    }

    fn has_failed(&self, py: Python<'_>) -> bool {
        py.detach(|| self.0.check().is_err())
    }
}
