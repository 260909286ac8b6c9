//! The constants and structs that the creatures' shaders import from `package::generated::creatures`.

use glam::Vec3;

use crate::cast::Role;
use crate::gpu::{WgslStruct, wgsl_constants, wgsl_struct};
use crate::mesh::{self, LEVELS};
use crate::scenario::limits;

/// Each model has a bin for each level of detail, and then this one for the creatures that are out of view. Its
/// draw casts their shadows on the floor, and those of the levels that are no finer than its mesh.
pub(super) const HIDDEN_BIN: usize = LEVELS;
/// Nobody is sorted into a model's last bin. Its draw covers all of the others, for the flock's shadow map.
pub(super) const ALL_BIN: usize = LEVELS + 1;
pub(super) const BINS_PER_MODEL: usize = LEVELS + 2;
/// There is room for every built-in model beside those from files.
pub(super) const BINS: usize = (10 + limits::MODELS) * BINS_PER_MODEL;
pub(super) const CULL_GROUP_SIZE: u32 = 128;

const MAX_ACTORS: usize = limits::ACTORS;
/// The table of appearances holds the species, then the actors from this index on.
pub(super) const FIRST_ACTOR: usize = limits::SPECIES;
pub(super) const APPEARANCES: usize = FIRST_ACTOR + MAX_ACTORS;

const APPEARANCE_BITS: u32 = APPEARANCES.next_power_of_two().ilog2();
const FRAME_BITS: u32 = (2 * mesh::limits::CLIP_FRAMES).next_power_of_two().ilog2();
const _: () = assert!(APPEARANCE_BITS <= 16 && 2 * FRAME_BITS <= 24, "`instance.wgsl` has no room for more");
const _: () = assert!(BINS < 255, "a bin is stored in a byte, and 255 means none");

wgsl_struct! {
    /// A [`Role`], which explains most of the fields.
    struct Appearance {
        color: Vec3,
        size: f32,
        accent: Vec3,
        /// The first bin of its model.
        first_bin: u32,
        beat_rate: f32,
        pace_speed: f32,
        tempo_spread: f32,
        glide_beats: f32,
        rest_speed: f32,
        /// Above this height it keeps flying when it is still.
        hover_height: f32,
        stagger: f32,
        max_bank: f32,
        clearance: f32,
        standing: f32,
        reach: f32,
        /// Loops of the resting clip a second.
        rest_rate: f32,
        moving_frames: u32,
        resting_frames: u32,
        held_frames: u32,
        /// Simulated seconds since the last picture.
        elapsed: f32,
    }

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

impl Appearance {
    /// `model` is the index of the role's model among those that are drawn.
    pub(super) fn of(role: &Role, model: usize, elapsed: f32) -> Self {
        let (look, mesh) = (&role.appearance, &role.model.mesh);
        Self {
            color: look.color,
            size: look.size,
            accent: look.accent,
            first_bin: (model * BINS_PER_MODEL) as u32,
            beat_rate: role.beat_rate,
            pace_speed: role.pace_speed,
            tempo_spread: role.tempo_spread,
            glide_beats: role.glide_beats,
            rest_speed: role.rest_speed,
            hover_height: if role.hovers { look.size } else { f32::MAX },
            stagger: role.stagger,
            max_bank: look.max_bank,
            clearance: role.model.clearance,
            standing: role.model.standing,
            reach: role.model.reach,
            rest_rate: if mesh.resting.seconds > 0.0 { mesh.resting.seconds.recip() } else { 0.0 },
            moving_frames: mesh.moving.frames.len() as u32,
            resting_frames: mesh.resting.frames.len() as u32,
            held_frames: role.held_frames as u32,
            elapsed,
        }
    }
}

/// The module's WGSL.
pub(in crate::render) fn wgsl() -> String {
    let parts = [
        wgsl_constants!(HIDDEN_BIN, BINS, CULL_GROUP_SIZE),
        wgsl_constants!(MAX_ACTORS, FIRST_ACTOR, APPEARANCES, APPEARANCE_BITS, FRAME_BITS),
        Appearance::wgsl(),
        Instance::wgsl(),
        Extra::wgsl(),
        DrawCommand::wgsl(),
    ];
    parts.concat()
}
