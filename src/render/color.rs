//! Conversions between sRGB and linear light.

use glam::Vec3;

/// An sRGB color as linear light.
pub(super) fn linear(color: [u8; 3]) -> Vec3 {
    let decode = |level: f32| if level <= 0.04045 { level / 12.92 } else { ((level + 0.055) / 1.055).powf(2.4) };
    color.map(|level| decode(f32::from(level) / 255.0)).into()
}

/// The red, green and blue of `0xrrggbb`.
pub(super) fn from_hex(hex: u32) -> [u8; 3] {
    [16, 8, 0].map(|shift| (hex >> shift) as u8)
}

/// Whether a shader writes linear light to this format, and so must not apply the sRGB curve itself.
pub(super) fn takes_linear(format: wgpu::TextureFormat) -> bool {
    use wgpu::TextureFormat::{Rg11b10Ufloat, Rgba16Float, Rgba32Float};
    format.is_srgb() || matches!(format, Rgba16Float | Rgba32Float | Rg11b10Ufloat)
}
