//! How different two pictures look.

use driftwing::glam::{Mat3, Vec3};
use image::RgbaImage;

/// The eye averages over about this many pixels a side.
const PATCH: u32 = 3;

/// CIE76 color differences between patches. About 2.3 is just noticeable side by side.
#[derive(Debug)]
pub struct Difference {
    pub mean: f32,
    /// What 99% of the patches stay under.
    pub high: f32,
}

/// The CIELAB color of each patch, averaged in linear light.
fn patches(picture: &RgbaImage) -> Vec<Vec3> {
    let decode = |level: f32| if level <= 0.04045 { level / 12.92 } else { ((level + 0.055) / 1.055).powf(2.4) };
    let linear: Vec<f32> = (0..=255u8).map(|level| decode(f32::from(level) / 255.0)).collect();
    let xyz = Mat3::from_cols_array(&[0.4124, 0.2126, 0.0193, 0.3576, 0.7152, 0.1192, 0.1805, 0.0722, 0.9505]);
    let columns = picture.width() / PATCH;
    let patch = |index: u32| {
        let pixel =
            |i: u32| picture.get_pixel(index % columns * PATCH + i % PATCH, index / columns * PATCH + i / PATCH);
        let light = (0..PATCH * PATCH).map(|i| Vec3::from([0, 1, 2].map(|c| linear[usize::from(pixel(i)[c])])));
        let relative = xyz * light.sum::<Vec3>() / (xyz * Vec3::splat((PATCH * PATCH) as f32));
        let f = relative.map(|t| if t > 0.008856 { t.cbrt() } else { 7.787 * t + 16.0 / 116.0 });
        Vec3::new(116.0 * f.y - 16.0, 500.0 * (f.x - f.y), 200.0 * (f.y - f.z))
    };
    (0..columns * (picture.height() / PATCH)).map(patch).collect()
}

pub fn difference(a: &RgbaImage, b: &RgbaImage) -> Difference {
    assert_eq!(a.dimensions(), b.dimensions());
    let mut distances: Vec<f32> = patches(a).into_iter().zip(patches(b)).map(|(a, b)| a.distance(b)).collect();
    distances.sort_by(f32::total_cmp);
    Difference {
        mean: distances.iter().sum::<f32>() / distances.len() as f32,
        high: distances[distances.len() * 99 / 100],
    }
}
