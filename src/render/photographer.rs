//! Pictures with no display.

use image::RgbaImage;

use super::canvas::{Canvas, check_size};
use super::passes;
use super::settings::Shot;
use crate::gpu::{Region, block_on, scoped};
use crate::{Error, Gpu, Readback, Result, SimView};

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

/// Takes pictures of a simulation and waits for them. They are the ones that a [`Canvas`] paints in a window.
#[derive(Debug)]
pub struct Photographer {
    gpu: Gpu,
    canvas: Canvas,
}

impl Photographer {
    /// A photographer for simulations on that GPU.
    ///
    /// # Errors
    /// The same as for [`Canvas::new`].
    pub fn new(gpu: &Gpu) -> Result<Self> {
        block_on(Self::new_async(gpu))
    }

    /// Like [`new`](Self::new), but does not block.
    ///
    /// # Errors
    /// The same as for [`new`](Self::new).
    pub async fn new_async(gpu: &Gpu) -> Result<Self> {
        Ok(Self { gpu: gpu.clone(), canvas: Canvas::new_async(&gpu.device, &gpu.queue, FORMAT).await? })
    }

    /// An sRGB picture of that width and height. It is opaque unless the shot is `transparent`.
    ///
    /// # Errors
    /// The same as for [`Canvas::paint`], and [`Error::Device`] if the GPU fails.
    pub fn shoot(&mut self, view: SimView<'_>, shot: &Shot, size: [u32; 2]) -> Result<RgbaImage> {
        block_on(self.shoot_async(view, shot, size))
    }

    /// Like [`shoot`](Self::shoot), but awaits the picture and does not block.
    ///
    /// # Errors
    /// The same as for [`shoot`](Self::shoot).
    pub async fn shoot_async(&mut self, view: SimView<'_>, shot: &Shot, size: [u32; 2]) -> Result<RgbaImage> {
        let Gpu { device, queue, .. } = &self.gpu;
        check_size(device, size)?;
        let [width, height] = size;
        let row = (width * 4).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let allocate = || {
            let buffer = device.create_buffer(&wgpu::BufferDescriptor {
                label: Some("photograph"),
                size: u64::from(row * height),
                usage: wgpu::BufferUsages::COPY_SRC | wgpu::BufferUsages::COPY_DST,
                mapped_at_creation: false,
            });
            Ok((passes::attachment(device, "photograph", size, FORMAT, 1), buffer))
        };
        let (target, buffer) = scoped(device, allocate).await?;
        let mut encoder = self.gpu.encoder();
        self.canvas.paint_async(queue, &mut encoder, view, shot, &target, size).await?;
        let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(row), rows_per_image: None };
        let copy = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
        encoder.copy_texture_to_buffer(target.texture().as_image_copy(), copy, target.texture().size());
        let pixels = Readback::new(device, &mut encoder, &[Region::whole(&buffer)], move |parts| {
            parts[0].chunks(row as usize).map(|padded| &padded[..width as usize * 4]).collect::<Vec<_>>().concat()
        });
        self.gpu.submit_async(encoder).await?;
        RgbaImage::from_raw(width, height, self.gpu.take_async(pixels).await?)
            .ok_or_else(|| Error::Device("the picture came back incomplete".to_owned()))
    }
}
