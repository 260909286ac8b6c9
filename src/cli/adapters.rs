//! `driftwing adapters`.

use super::console;
use crate::gpu::adapter_line;
use crate::{Gpu, Result};

pub(super) fn list() -> Result<()> {
    let adapters = Gpu::adapters();
    if adapters.is_empty() {
        // This fails, with an error that says what to install.
        Gpu::new()?;
    }
    adapters.iter().enumerate().try_for_each(|(index, adapter)| console::print(adapter_line(index, adapter)))
}
