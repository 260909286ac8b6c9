//! Making buffers and textures, and counting their bytes.

use wgpu::BufferUsages;

use super::error_scope::scoped_now;
use crate::error::Result;

/// Makes buffers and textures, and adds up their size.
pub(crate) struct Allocator<'a> {
    device: &'a wgpu::Device,
    pub bytes: u64,
}

/// Runs `make`, and turns a lack of memory into an error where wgpu would call the host's handler.
pub(crate) fn allocate<T>(device: &wgpu::Device, make: impl FnOnce(&mut Allocator<'_>) -> T) -> Result<T> {
    scoped_now(device, || Ok(make(&mut Allocator { device, bytes: 0 })))
}

/// A buffer that starts with these bytes.
pub(crate) fn filled(device: &wgpu::Device, label: &str, bytes: &[u8], usage: BufferUsages) -> wgpu::Buffer {
    let size = (bytes.len() as u64).next_multiple_of(16).max(16);
    let buffer =
        device.create_buffer(&wgpu::BufferDescriptor { label: Some(label), size, usage, mapped_at_creation: true });
    // A failure has already gone to the device's error handler.
    if let Ok(mut view) = buffer.get_mapped_range_mut(..) {
        view.slice(..bytes.len()).copy_from_slice(bytes);
        drop(view);
        buffer.unmap();
    }
    buffer
}

impl Allocator<'_> {
    /// A zeroed storage buffer that can be copied to and from.
    pub fn storage(&mut self, label: &str, bytes: u64) -> wgpu::Buffer {
        self.storage_and(label, bytes, BufferUsages::empty())
    }

    pub fn storage_and(&mut self, label: &str, bytes: u64, usage: BufferUsages) -> wgpu::Buffer {
        // A binding must hold at least one element.
        let size = bytes.max(64);
        self.bytes += size;
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some(label),
            size,
            usage: usage | BufferUsages::STORAGE | BufferUsages::COPY_SRC | BufferUsages::COPY_DST,
            mapped_at_creation: false,
        })
    }

    /// A texture of one level and one sample.
    pub fn texture(
        &mut self,
        label: &str,
        [width, height, depth_or_array_layers]: [u32; 3],
        dimension: wgpu::TextureDimension,
        format: wgpu::TextureFormat,
        usage: wgpu::TextureUsages,
    ) -> wgpu::Texture {
        let size = wgpu::Extent3d { width, height, depth_or_array_layers };
        self.bytes += format.theoretical_memory_footprint(size);
        self.device.create_texture(&wgpu::TextureDescriptor {
            label: Some(label),
            size,
            mip_level_count: 1,
            sample_count: 1,
            dimension,
            format,
            usage: usage | wgpu::TextureUsages::TEXTURE_BINDING,
            view_formats: &[],
        })
    }
}
