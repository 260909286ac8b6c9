//! Pictures as PNG or JPEG files.

use std::io;
use std::path::Path;

use image::codecs::jpeg::JpegEncoder;
use image::codecs::png::PngEncoder;
use image::{DynamicImage, ImageError, ImageFormat, RgbaImage};

use super::{WholeFile, write_error};
use crate::{Error, Result};

const JPEG_QUALITY: u8 = 92;

/// A picture file in the making.
pub(crate) struct PictureFile {
    file: WholeFile,
    jpeg: bool,
}

impl PictureFile {
    /// Starts a file of the format that its name asks for; PNG if it has no extension.
    pub fn create(path: &Path) -> Result<Self> {
        let jpeg = match path.extension().map(ImageFormat::from_extension) {
            None | Some(Some(ImageFormat::Png)) => false,
            Some(Some(ImageFormat::Jpeg)) => true,
            Some(_) => {
                return Err(Error::input(format!("cannot write {}: a picture is a .png or a .jpg", path.display())));
            }
        };
        Ok(Self { file: WholeFile::create(path)?, jpeg })
    }

    pub fn commit(mut self, picture: RgbaImage) -> Result<()> {
        let opaque = DynamicImage::from(picture).into_rgb8();
        let written = if self.jpeg {
            opaque.write_with_encoder(JpegEncoder::new_with_quality(&mut self.file, JPEG_QUALITY))
        } else {
            opaque.write_with_encoder(PngEncoder::new(&mut self.file))
        };
        let cause = |error| match error {
            ImageError::IoError(error) => error,
            other => io::Error::other(other),
        };
        written.map_err(cause).map_err(write_error(self.file.path()))?;
        self.file.commit()
    }
}
