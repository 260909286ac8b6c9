//! The constants and structs that the renderer shares with its shaders, which import them from `package::generated`.

use glam::{UVec3, Vec3, Vec4};

use super::models::{KEYS, LODS, MAX_JOINTS, MODELS};
use crate::gpu::{WgslStruct, WgslType, wgsl_struct};
use crate::scenario::limits;

/// The WGSL declarations of these Rust constants, each as a `u32`.
macro_rules! wgsl_constants {
    ($($name:ident),*) => { [$(format!("const {} = {}u;\n", stringify!($name), $name)),*].concat() };
}

/// Poses from one key pose to the next, for wings that move smoothly.
const POSES_PER_KEY: usize = 16;
pub(super) const POSES: usize = KEYS * POSES_PER_KEY;
/// Each model has a bin for each level of detail, then one for the creatures that are out of view.
pub(super) const BINS_PER_MODEL: usize = LODS + 1;
pub(super) const BINS: usize = MODELS.len() * BINS_PER_MODEL;
pub(super) const CULL_GROUP_SIZE: u32 = 128;

pub(super) const MAX_SPECIES: usize = limits::SPECIES;
const MAX_ACTORS: usize = limits::ACTORS;
/// The table of appearances holds the species, then the actors from this index on.
pub(super) const FIRST_ACTOR: usize = MAX_SPECIES;
pub(super) const APPEARANCES: usize = FIRST_ACTOR + MAX_ACTORS;

const APPEARANCE_BITS: u32 = APPEARANCES.next_power_of_two().ilog2();
const POSE_BITS: u32 = POSES.next_power_of_two().ilog2();
const _: () = assert!(APPEARANCE_BITS + POSE_BITS <= 16, "both must fit in the lower half of `Instance::packed`");
const _: () = assert!(BINS <= CULL_GROUP_SIZE as usize, "one thread of a workgroup counts each bin");

/// The ground's mesh is a disc of rings with this many vertices each.
pub(super) const GROUND_SECTORS: u32 = 256;
/// The same for the apron of sand around a rock, and the number of its rings of quads.
pub(super) const APRON_SECTORS: u32 = 48;
pub(super) const APRON_RINGS: u32 = 14;
/// Texels along a side of the sand's grain.
pub(super) const GRAIN_SIDE: u32 = 128;

pub(super) const MAX_RECEPTORS: usize = limits::RECEPTORS;
pub(super) const VERTICES_PER_RECEPTOR: u32 = 9;

pub(super) const SCENT_GROUP_SIZE: u32 = 64;
/// The buffer of maxima holds a bounding box, then each scent's peak density from this index on.
pub(super) const FIRST_PEAK: usize = 8;

impl WgslType for Vec4 {
    const NAME: &'static str = "vec4f";
}

impl WgslType for [Vec4; KEYS] {
    const NAME: &'static str = "array<vec4f, KEYS>";
}

wgsl_struct! {
    /// How a species or an actor is drawn.
    struct Appearance {
        color: Vec3,
        /// The length of its body.
        size: f32,
        accent: Vec3,
        /// An index into [`MODELS`].
        model: u32,
        /// Wingbeats or strides per second.
        beat_rate: f32,
        /// How many of every five beats it glides through.
        glide_beats: f32,
        /// How far above the floor its origin stays, in body lengths.
        clearance: f32,
        /// Radians that it rolls in the sharpest turn.
        max_bank: f32,
    }

    /// A [`Bone`](super::models::Bone), with its quaternions as vectors.
    struct BoneData {
        pivot: Vec3,
        parent: u32,
        keys: [Vec4; KEYS],
    }

    /// Moves a point of the model at rest to where a joint carries it.
    struct Pose {
        rotation: Vec4,
        translation: Vec4,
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
        /// The first instance of its bin.
        start: u32,
        /// An array of uniforms needs elements of a multiple of 16 bytes.
        padding_1: u32,
        padding_2: u32,
        padding_3: u32,
    }

    /// How a canvas's picture becomes its target's.
    struct Development {
        /// The number of pictures whose linear light the texture adds up, or 0 if it is one encoded picture.
        summed: u32,
        /// How far colors spread into empty pixels. It is 0 for an opaque picture.
        bleed: u32,
        /// 1 to darken the corners.
        vignette: f32,
        /// 1 if the target takes linear light.
        decode: u32,
    }

    /// One scent to mix into the color volume.
    struct ScentSource {
        color: Vec3,
        /// Its peak density counts as at least this, so that a dying scent fades from view.
        min_peak: f32,
        /// The size of the volume.
        cells: UVec3,
        /// Its place among the scents that are drawn.
        index: u32,
        /// Cells in a row of the volume's buffers, with the padding that a copy to a texture needs.
        row_length: u32,
    }
}

/// The bytes that `count` elements take in a WGSL array.
pub(super) fn array_bytes<T: encase::ShaderType>(count: usize) -> u64 {
    T::min_size().get() * count as u64
}

/// The name and the WGSL of each module.
pub(super) fn modules() -> [(&'static str, String); 5] {
    let creatures = [
        wgsl_constants!(KEYS, POSES_PER_KEY, POSES, MAX_JOINTS, LODS, BINS_PER_MODEL, BINS, CULL_GROUP_SIZE),
        wgsl_constants!(MAX_ACTORS, FIRST_ACTOR, APPEARANCES, APPEARANCE_BITS, POSE_BITS),
        Appearance::wgsl(),
        BoneData::wgsl(),
        Pose::wgsl(),
        Instance::wgsl(),
        DrawCommand::wgsl(),
    ];
    [
        ("generated::creatures", creatures.concat()),
        ("generated::ground", wgsl_constants!(GROUND_SECTORS, APRON_SECTORS, APRON_RINGS, GRAIN_SIDE)),
        ("generated::present", Development::wgsl()),
        ("generated::receptors", wgsl_constants!(MAX_SPECIES, MAX_RECEPTORS, VERTICES_PER_RECEPTOR)),
        ("generated::scent", wgsl_constants!(SCENT_GROUP_SIZE, FIRST_PEAK) + &ScentSource::wgsl()),
    ]
}
