//! The constants and structs that the creatures' shaders import from `package::generated::creatures`.

use crate::gpu::{WgslStruct, wgsl_constants, wgsl_struct};
use crate::mesh::{self, LEVELS};
use crate::scenario::limits;
use crate::sim::appearances::APPEARANCES;

/// Each model has a bin for each level of detail, and then this one for the creatures that are out of view. Its
/// draw casts their shadows on the floor, and those of the levels that are no finer than its mesh.
pub(super) const HIDDEN_BIN: usize = LEVELS;
/// Nobody is sorted into a model's last bin. Its draw covers all of the others, for the flock's shadow map.
pub(super) const ALL_BIN: usize = LEVELS + 1;
pub(super) const BINS_PER_MODEL: usize = LEVELS + 2;
/// There is room for every built-in model beside those from files.
pub(super) const BINS: usize = (10 + limits::MODELS) * BINS_PER_MODEL;
pub(super) const CULL_GROUP_SIZE: u32 = 128;

const APPEARANCE_BITS: u32 = APPEARANCES.next_power_of_two().ilog2();
const FRAME_BITS: u32 = (2 * mesh::limits::CLIP_FRAMES).next_power_of_two().ilog2();
const _: () = assert!(APPEARANCE_BITS <= 16 && 2 * FRAME_BITS <= 24, "`instance.wgsl` has no room for more");
const _: () = assert!(BINS < 255, "a bin is stored in a byte, and 255 means none");

wgsl_struct! {
    /// One creature as it is drawn.
    struct Instance {
        x: f32,
        y: f32,
        z: f32,
        /// A quaternion, with 16 bits for each component.
        rotation_xy: u32,
        rotation_zw: u32,
        /// `instance.wgsl` packs and unpacks this.
        packed: u32,
    }

    /// Four arrays that share a buffer, because culling has no storage binding to spare.
    struct Extra {
        /// By creature: its bin (8 bits), then its rank among its workgroup's creatures in that bin.
        bin_rank: u32,
        /// By creature: the loops that it has lost by moving under its top speed. This lasts from picture to picture.
        drift: f32,
        /// By instance: two frames, and how far it is from one to the other.
        pose: u32,
        /// By instance: the sRGB color of its `color_by`, or 0.
        color: u32,
    }

    /// The five arguments of an indexed indirect draw, then the creatures that it covers.
    struct DrawCommand {
        indices: u32,
        batches: u32,
        first_index: u32,
        base_vertex: u32,
        first_batch: u32,
        /// Creatures in each batch.
        copies: u32,
        /// The first instance that it draws.
        first: u32,
        /// The number of instances that it draws.
        count: u32,
        /// The first instance of its own bin.
        start: u32,
        /// The number of bins before its own that it also draws.
        covers: u32,
        /// An array of uniforms needs elements of a multiple of 16 bytes.
        padding_1: u32,
        padding_2: u32,
    }
}

/// The module's WGSL.
pub(in crate::render) fn wgsl() -> String {
    let parts = [
        wgsl_constants!(HIDDEN_BIN, BINS, CULL_GROUP_SIZE, APPEARANCE_BITS, FRAME_BITS),
        Instance::wgsl(),
        Extra::wgsl(),
        DrawCommand::wgsl(),
    ];
    parts.concat()
}
