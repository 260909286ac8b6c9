//! Where a recording's frames go.

use std::path::Path;

use image::RgbaImage;

use crate::cli::console;
use crate::export::picture::PictureFile;
use crate::export::sequence::Sequence;
use crate::export::video::{Container, Video};
use crate::{Error, Result};

/// A GIF counts in hundredths of a second, and players slow down frames shorter than two of them.
const MAX_GIF_FPS: f64 = 50.0;
/// Extensions that are surely meant as one file, not as a folder.
const OTHER_MEDIA: [&str; 10] = ["mov", "mkv", "avi", "m4v", "mpg", "wmv", "ogv", "webp", "png", "jpg"];

pub(super) enum Reel {
    Pictures(Sequence),
    Video(Video),
}

impl Reel {
    pub fn create(path: &Path, frames: u64, size: [u32; 2], fps: f64) -> Result<Self> {
        let extension = path.extension().unwrap_or_default();
        match Container::of(path) {
            Some(Container::Gif) if fps > MAX_GIF_FPS => {
                Err(Error::input(format!("a GIF plays at most {MAX_GIF_FPS} frames a second: lower --fps")))
            }
            Some(container) => Video::create(path, container, size, fps).map(Self::Video),
            None if !path.is_dir() && OTHER_MEDIA.iter().any(|other| extension.eq_ignore_ascii_case(other)) => {
                Err(Error::input(format!(
                    "cannot write {}: a recording is a .mp4, a .webm, a .gif or a folder of PNGs",
                    path.display()
                )))
            }
            None => Sequence::create(path, "frame_", ".png", 0..=frames - 1).map(Self::Pictures),
        }
    }

    pub fn push(&mut self, number: u64, frame: RgbaImage) -> Result<()> {
        match self {
            Self::Pictures(sequence) => PictureFile::create(&sequence.path(number))?.commit(frame),
            Self::Video(video) => video.push(&frame),
        }
    }

    pub fn finish(self, frames: u64) -> Result<()> {
        match self {
            Self::Pictures(sequence) => {
                if let Some(warning) = sequence.leftovers(frames) {
                    console::note(warning);
                }
                Ok(())
            }
            Self::Video(video) => video.commit(),
        }
    }
}
