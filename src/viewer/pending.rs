//! A result that the GPU delivers in a later frame.

use crate::{Gpu, Readback, Result};

/// A readback that keeps its result once that has arrived.
pub(super) struct Pending<T> {
    readback: Readback<T>,
    value: Option<T>,
}

impl<T> Pending<T> {
    /// Submits the readback that `read` encodes, and does not wait for it.
    pub fn start(gpu: &Gpu, read: impl FnOnce(&mut wgpu::CommandEncoder) -> Result<Readback<T>>) -> Result<Self> {
        let mut encoder = gpu.encoder();
        let readback = read(&mut encoder)?;
        gpu.start(encoder)?;
        Ok(Self { readback, value: None })
    }

    /// The result, if it has arrived.
    pub fn get(&mut self) -> Result<Option<&T>> {
        if self.value.is_none() {
            self.value = self.readback.try_take().transpose()?;
        }
        Ok(self.value.as_ref())
    }
}
