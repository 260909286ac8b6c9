//! Copying results to the CPU without waiting for them.

use std::sync::mpsc::{Receiver, TryRecvError, channel};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use crate::{Error, Result};

type Decoder<T> = Box<dyn FnOnce(&[&[u8]]) -> T + Send + Sync>;

/// Part of a buffer.
pub(crate) struct Region<'a> {
    pub buffer: &'a wgpu::Buffer,
    pub offset: u64,
    pub bytes: u64,
}

impl<'a> Region<'a> {
    pub fn whole(buffer: &'a wgpu::Buffer) -> Self {
        Self::first(buffer, buffer.size())
    }

    pub fn first(buffer: &'a wgpu::Buffer, bytes: u64) -> Self {
        Self { buffer, offset: 0, bytes }
    }
}

/// A result on its way from the GPU.
///
/// It arrives once the encoder that asked for it has been submitted and has run, and the device has been polled.
/// Every `Queue::submit` polls, so a frame loop needs to do nothing more.
#[must_use = "a readback does nothing unless it is taken"]
pub struct Readback<T> {
    copies: Vec<(wgpu::Buffer, usize)>,
    /// Never locked; it lets a host keep the readback in shared state.
    deliveries: Mutex<Receiver<bool>>,
    delivered: Vec<bool>,
    decode: Option<Decoder<T>>,
}

impl<T> Readback<T> {
    /// Copies the regions as they are at this point of the encoder. `decode` gets their bytes.
    pub(crate) fn new(
        device: &wgpu::Device,
        encoder: &mut wgpu::CommandEncoder,
        regions: &[Region<'_>],
        decode: impl FnOnce(&[&[u8]]) -> T + Send + Sync + 'static,
    ) -> Self {
        let (sender, deliveries) = channel();
        let copy = |region: &Region<'_>| {
            let copy = device.create_buffer(&wgpu::BufferDescriptor {
                label: Some("readback"),
                size: region.bytes.max(8),
                usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
                mapped_at_creation: false,
            });
            encoder.copy_buffer_to_buffer(region.buffer, region.offset, &copy, 0, region.bytes);
            let sender = sender.clone();
            // Nobody listens once the readback has been dropped.
            encoder.map_buffer_on_submit(&copy, wgpu::MapMode::Read, .., move |mapped| _ = sender.send(mapped.is_ok()));
            (copy, region.bytes as usize)
        };
        let copies = regions.iter().map(copy).collect();
        Self { copies, deliveries: Mutex::new(deliveries), delivered: Vec::new(), decode: Some(Box::new(decode)) }
    }

    /// The result, once: `None` before it has arrived and after it has been taken. This never blocks.
    pub fn try_take(&mut self) -> Option<Result<T>> {
        while self.delivered.len() < self.copies.len() {
            match self.deliveries().try_recv() {
                Ok(mapped) => self.delivered.push(mapped),
                Err(TryRecvError::Empty) => return None,
                Err(TryRecvError::Disconnected) => self.delivered.push(false),
            }
        }
        let decode = self.decode.take()?;
        let copies = std::mem::take(&mut self.copies);
        let views: Option<Vec<_>> = copies.iter().map(|(copy, _)| copy.get_mapped_range(..).ok()).collect();
        let Some(views) = views.filter(|_| !self.delivered.contains(&false)) else {
            let cause = "a result could not be read back: the device was lost, or the encoder was dropped";
            return Some(Err(Error::Device(cause.to_owned())));
        };
        let parts: Vec<&[u8]> = views.iter().zip(&copies).map(|(view, (_, bytes))| &view[..*bytes]).collect();
        Some(Ok(decode(&parts)))
    }

    fn deliveries(&mut self) -> &Receiver<bool> {
        self.deliveries.get_mut().unwrap_or_else(PoisonError::into_inner)
    }

    /// Whether another part arrives soon.
    pub(super) fn await_delivery(&mut self) -> bool {
        self.deliveries().recv_timeout(Duration::from_secs(5)).map(|mapped| self.delivered.push(mapped)).is_ok()
    }
}

impl<T> std::fmt::Debug for Readback<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Readback").field("taken", &self.decode.is_none()).finish_non_exhaustive()
    }
}
