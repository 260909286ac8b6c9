//! Conversions between sRGB and linear light.

pub(super) use crate::mesh::linear;

/// The red, green and blue of `0xrrggbb`.
pub(super) fn from_hex(hex: u32) -> [u8; 3] {
    [16, 8, 0].map(|shift| (hex >> shift) as u8)
}

/// Whether a shader writes linear light to this format, and so must not apply the sRGB curve itself.
pub(super) fn takes_linear(format: wgpu::TextureFormat) -> bool {
    use wgpu::TextureFormat::{Rg11b10Ufloat, Rgba16Float, Rgba32Float};
    format.is_srgb() || matches!(format, Rgba16Float | Rgba32Float | Rg11b10Ufloat)
}
