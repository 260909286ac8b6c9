//! Pictures with no display.

use image::RgbaImage;

use super::canvas::check_size;
use super::{Canvas, Shot, kit};
use crate::gpu::{Region, allocate};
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
    /// As [`Canvas::new`].
    pub fn new(gpu: &Gpu) -> Result<Self> {
        Ok(Self { gpu: gpu.clone(), canvas: Canvas::new(&gpu.device, &gpu.queue, FORMAT)? })
    }

    /// An opaque sRGB picture of that width and height.
    ///
    /// # Errors
    /// As [`Canvas::paint`], and [`Error::Device`] if the GPU fails.
    pub fn shoot(&mut self, view: SimView<'_>, shot: &Shot, size: [u32; 2]) -> Result<RgbaImage> {
        let Gpu { device, queue, .. } = &self.gpu;
        check_size(device, size)?;
        let [width, height] = size;
        let row = (width * 4).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let (film, buffer) = allocate(device, |memory| {
            (
                kit::attachment(device, "photograph", size, FORMAT, 1),
                memory.storage("photograph", u64::from(row * height)),
            )
        })?;
        let mut encoder = self.gpu.encoder();
        self.canvas.paint(queue, &mut encoder, view, shot, &film, size)?;
        let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(row), rows_per_image: None };
        let copy = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
        encoder.copy_texture_to_buffer(film.texture().as_image_copy(), copy, film.texture().size());
        let pixels = Readback::new(device, &mut encoder, &[Region::whole(&buffer)], move |parts| {
            parts[0].chunks(row as usize).map(|padded| &padded[..width as usize * 4]).collect::<Vec<_>>().concat()
        });
        self.gpu.submit(encoder)?;
        RgbaImage::from_raw(width, height, self.gpu.take(pixels)?)
            .ok_or_else(|| Error::Device("the picture came back incomplete".to_owned()))
    }
}
