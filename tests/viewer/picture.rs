//! Measures of what a window shows.

use image::{Rgb, RgbImage};

/// The share of pixels that differ visibly; 1 for pictures of different sizes.
pub fn changed(a: &RgbImage, b: &RgbImage) -> f64 {
    if a.dimensions() != b.dimensions() {
        return 1.0;
    }
    let differs = |(a, b): &(&Rgb<u8>, &Rgb<u8>)| (0..3).any(|channel| a[channel].abs_diff(b[channel]) > 8);
    a.pixels().zip(b.pixels()).filter(differs).count() as f64 / f64::from(a.width() * a.height())
}

/// The mean of each channel.
pub fn mean(picture: &RgbImage) -> [f64; 3] {
    let sum = |channel: usize| picture.pixels().map(|pixel| f64::from(pixel[channel])).sum::<f64>();
    [0, 1, 2].map(|channel| sum(channel) / f64::from(picture.width() * picture.height()))
}

pub fn part(picture: &RgbImage, [x, y, width, height]: [u32; 4]) -> RgbImage {
    image::imageops::crop_imm(picture, x, y, width, height).to_image()
}

/// The pixels that are magenta, as only the test scenes' creatures are.
pub fn creatures(picture: &RgbImage) -> Vec<[f64; 2]> {
    let magenta = |Rgb([red, green, blue]): Rgb<u8>| red.min(blue) > green.saturating_add(40);
    let pixels = picture.enumerate_pixels().filter(|(_, _, pixel)| magenta(**pixel));
    pixels.map(|(x, y, _)| [x.into(), y.into()]).collect()
}

/// The share of the creatures' pixels within `reach` of a point.
pub fn share_near(picture: &RgbImage, [x, y]: [f64; 2], reach: f64) -> f64 {
    let all = creatures(picture);
    all.iter().filter(|at| (at[0] - x).hypot(at[1] - y) < reach).count() as f64 / all.len().max(1) as f64
}

/// The middle of the creatures' pixels.
pub fn center(picture: &RgbImage) -> [f64; 2] {
    let all = creatures(picture);
    [0, 1].map(|axis| all.iter().map(|at| at[axis]).sum::<f64>() / all.len() as f64)
}
