//! The memory of the search, and where its records are kept.

use super::grid::Grid;
use super::plan;
use crate::gpu::{Allocator, DeviceCaps, Scan, Shader, WgslStruct, wgsl_constants};
use crate::model::{IdRanges, Model};
use crate::sim::builder::Resources;

pub(super) const TEXEL_BYTES: u64 = 16;
/// A record with its quantized position.
const RECORD_BYTES: u64 = 20;
const RECORD_ROW_BITS: u32 = 12;
pub(in crate::sim) const RECORDS_IN_A_ROW: u32 = 1 << RECORD_ROW_BITS;

/// Where neighbor records are kept. The choice changes speed only.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Records {
    /// The choice for real GPUs.
    Buffer,
    /// The choice for software adapters, and for more agents than one binding holds.
    Texture,
}

/// The most records that one binding holds. Their quantized positions come in fours.
pub(in crate::sim) fn most_in_buffer(caps: &DeviceCaps) -> u64 {
    caps.largest_binding() / RECORD_BYTES / 4 * 4
}

impl Records {
    pub(in crate::sim) fn suiting(caps: &DeviceCaps, agents: u32) -> Self {
        if u64::from(agents) <= most_in_buffer(caps) && !caps.is_software { Self::Buffer } else { Self::Texture }
    }

    /// Gives a shader what the modules under `sim::search` import.
    pub(in crate::sim) fn configure(self, shader: Shader) -> Shader {
        shader
            .with_module("generated::grid", Grid::wgsl() + &wgsl_constants!(RECORD_ROW_BITS))
            .with_feature("RECORDS_IN_TEXTURE", self == Self::Texture)
    }
}

/// Which species are sorted: the searched ones, and those whose ids lie between theirs.
pub(in crate::sim) fn sorted_species(model: &Model, ids: &IdRanges) -> Vec<bool> {
    let species = 0..model.species.len();
    let mut sorted: Vec<bool> =
        species.clone().map(|index| model.queries().any(|(_, query)| query.searches(index))).collect();
    let is_among = |sorted: &[bool], index: usize| {
        species.clone().any(|other| sorted[other] && ids.spans[other].overlaps(ids.spans[index]))
    };
    while let Some(index) = species.clone().find(|&index| !sorted[index] && is_among(&sorted, index)) {
        sorted[index] = true;
    }
    sorted
}

/// What the sort writes. Every step rebuilds all of it.
pub(in crate::sim) struct Search {
    pub sorted: Vec<bool>,
    pub records: Records,
    pub(super) starts: Scan,
    pub(super) buckets: Scan,
    unordered: wgpu::Buffer,
    tags: wgpu::Buffer,
    /// The quantized positions, and then the records unless they are in a texture.
    pub(super) quantized: wgpu::Buffer,
    /// The records, and a copy of the quantized positions.
    pub(super) textures: Option<[wgpu::TextureView; 2]>,
    pub(super) agents: u32,
}

impl Search {
    pub fn new(allocator: &mut Allocator<'_>, model: &Model, ids: &IdRanges, records: Records) -> Self {
        let sorted = sorted_species(model, ids);
        let members = || (0..sorted.len()).filter(|&species| sorted[species]);
        let agents: u32 = members().map(|species| ids.counts[species]).sum();
        let cells: u32 = members().map(|species| plan::capacity(ids.counts[species])).sum();
        let id_end = members().map(|species| ids.spans[species].end).max().unwrap_or_default();
        let mut texture = |label, texels: u32| {
            // Rows are copied from a buffer, which takes multiples of 256 bytes.
            let size =
                [texels.next_multiple_of(16).clamp(16, RECORDS_IN_A_ROW), texels.div_ceil(RECORDS_IN_A_ROW).max(1), 1];
            let usage = wgpu::TextureUsages::STORAGE_BINDING | wgpu::TextureUsages::COPY_DST;
            let texture =
                allocator.texture(label, size, wgpu::TextureDimension::D2, wgpu::TextureFormat::Rgba32Uint, usage);
            texture.create_view(&wgpu::TextureViewDescriptor::default())
        };
        let textures = (records == Records::Texture)
            .then(|| [texture("records", agents), texture("quantized", agents.div_ceil(4))]);
        let quantized_bytes = match &textures {
            Some([_, quantized]) => u64::from(quantized.texture().width() * quantized.texture().height()) * TEXEL_BYTES,
            None => u64::from(agents.next_multiple_of(4)) * RECORD_BYTES,
        };
        Self {
            starts: Scan::new(allocator, "cell starts", cells + 1),
            buckets: Scan::new(allocator, "bucket starts", agents + 1),
            unordered: allocator.storage("unordered ids", u64::from(agents) * 4),
            tags: allocator.storage("tags", u64::from(id_end) * 8),
            quantized: allocator.storage("quantized", quantized_bytes),
            textures,
            agents,
            sorted,
            records,
        }
    }

    pub fn resources(&self) -> Resources<'_> {
        let buffers = [
            ("counts", self.starts.values()),
            ("starts", self.starts.values()),
            ("bucket_counts", self.buckets.values()),
            ("bucket_starts", self.buckets.values()),
            ("unordered", &self.unordered),
            ("tags", &self.tags),
            ("new_quantized", &self.quantized),
            ("quantized", &self.quantized),
        ];
        let mut resources = Vec::from(buffers.map(|(name, buffer)| (name, buffer.into())));
        if let Some([records, quantized]) = &self.textures {
            resources.extend([("new_records", records.into()), ("records", records.into())]);
            resources.push(("quantized_texels", quantized.into()));
        }
        resources
    }
}
