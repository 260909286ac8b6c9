//! `driftwing adapters`.

use super::console;
use crate::{Gpu, Result};

pub(super) fn list() -> Result<()> {
    let adapters = Gpu::adapters();
    if adapters.is_empty() {
        // This fails, with an error that says what to install.
        Gpu::new()?;
    }
    adapters.iter().try_for_each(|adapter| {
        let driver = format!("{} {}", adapter.driver, adapter.driver_info);
        let wgpu::AdapterInfo { name, backend, device_type, .. } = adapter;
        console::print(format_args!("{name}\t{backend}\t{device_type:?}\t{}", driver.trim()))
    })
}
