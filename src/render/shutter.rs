//! Motion blur, as the mean of several moments.

use std::ops::RangeInclusive;

use glam::FloatExt;

use super::camera::Camera;
use crate::Result;
use crate::messages::check_range;

/// An exposure whose middle is the moment of its [`Shot`](super::Shot).
///
/// Creatures move along their velocities while it lasts, so one that has just wrapped or respawned leaves no streak.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Shutter {
    /// How long it is open, in simulated seconds, up to 100.
    pub seconds: f32,
    /// The number of moments that are drawn, from 2 to 64. Each costs as much as a picture. The default is 16.
    pub samples: u32,
    /// The camera as the shutter opens and as it closes. By default the camera holds still.
    pub cameras: Option<[Camera; 2]>,
}

impl Shutter {
    pub(crate) const DEFAULT_SAMPLES: u32 = 16;
    /// A sum of more would lose levels in half-precision floats.
    pub(crate) const SAMPLES: RangeInclusive<u32> = 2..=64;

    /// A shutter that is open for that many simulated seconds.
    pub fn new(seconds: f32) -> Self {
        Self { seconds, samples: Self::DEFAULT_SAMPLES, cameras: None }
    }

    /// Each moment to draw, as seconds from the middle, with its camera.
    pub(super) fn moments(shutter: Option<Self>, middle: Camera) -> Result<Vec<(f32, Camera)>> {
        let Some(Self { seconds, samples, cameras }) = shutter else { return Ok(vec![(0.0, middle)]) };
        check_range("shutter.seconds", seconds, 0.0..=100.0)?;
        check_range("shutter.samples", samples, Self::SAMPLES)?;
        let moment = |sample: u32| {
            let from_middle = (sample as f32 + 0.5) / samples as f32 - 0.5;
            let toward =
                |ends: [Camera; 2]| between(middle, ends[usize::from(from_middle > 0.0)], 2.0 * from_middle.abs());
            (from_middle * seconds, cameras.map_or(middle, toward))
        };
        Ok((0..samples).map(moment).collect())
    }
}

/// It blends rotations, because a roll jumps by half a turn where a camera passes straight over what it looks at.
fn between(from: Camera, to: Camera, share: f32) -> Camera {
    let shift = (to.position - from.position) * share;
    let fov = from.fov.lerp(to.fov, share);
    let moved = Camera { position: from.position + shift, look_at: from.look_at + shift, fov, ..from };
    moved.with_rotation(from.rotation().slerp(to.rotation(), share))
}
