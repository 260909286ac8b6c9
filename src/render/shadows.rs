//! The shadow maps, which the rocks and the creatures both draw into and read.

use wgpu::TextureFormat;

use super::passes::attachment;
use crate::gpu::Resource;

pub(super) struct ShadowMaps {
    /// The depth of the rocks along the light.
    pub rocks: wgpu::TextureView,
    /// Red is the fraction of the light that gets through the creatures. Alpha is the depth of the first of them.
    pub flock: wgpu::TextureView,
}

impl ShadowMaps {
    pub const ROCK_FORMAT: TextureFormat = TextureFormat::Depth32Float;
    pub const FLOCK_FORMAT: TextureFormat = TextureFormat::Rgba8Unorm;

    pub fn new(device: &wgpu::Device) -> Self {
        Self {
            rocks: attachment(device, "rock shadows", [2048; 2], Self::ROCK_FORMAT, 1),
            flock: attachment(device, "flock shadows", [1536; 2], Self::FLOCK_FORMAT, 1),
        }
    }

    /// The maps under their names in `shadows.wgsl`.
    pub fn resources(&self) -> [(&'static str, Resource<'_>); 2] {
        [("rock_shadow_map", (&self.rocks).into()), ("flock_shadow_map", (&self.flock).into())]
    }
}
