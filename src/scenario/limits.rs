//! The most that a scenario may hold. An adapter may allow fewer agents and scent cells.

/// The newest scenario format that this version reads.
pub const FORMAT: u32 = 1;
/// Bytes in a scenario file.
pub const SCENARIO_BYTES: u64 = 1 << 20;
/// Bytes in a spawn file.
pub const SPAWN_BYTES: u64 = 2 << 30;
/// Bytes in a custom rule's WGSL file.
pub const SHADER_BYTES: u64 = 1 << 20;
/// Bytes in a PNG or JPEG file of the scenery.
pub const IMAGE_BYTES: u64 = 128 << 20;
/// Levels of lists and tables inside each other.
pub const NESTING: usize = 16;
/// Characters in a name.
pub const NAME_LENGTH: usize = 128;
/// The magnitude of any number, so that its square is finite in float32.
pub const LARGEST: f64 = 1e12;
/// The least value of a number that must be positive.
pub const SMALLEST: f64 = 1e-6;
/// Agents of all species.
pub const AGENTS: u32 = 1 << 30;
/// Species.
pub const SPECIES: usize = 64;
/// Rules of one species.
pub const RULES: usize = 32;
/// Receptors of one rule.
pub const RECEPTORS: usize = 16;
/// Entries in the `emit` of one species or actor.
pub const EMITS: usize = 16;
/// Entries with a `when` in the `emit` of one species.
pub const CONDITIONAL_EMITS: usize = 6;
/// Actors.
pub const ACTORS: usize = 256;
/// Obstacles.
pub const OBSTACLES: usize = 1024;
/// Points of all paths.
pub const PATH_POINTS: usize = 4096;
/// Scents.
pub const SCENTS: usize = 64;
/// Cells of all scents.
pub const SCENT_CELLS: u64 = 1 << 28;
/// Names in `[params]`.
pub const PARAMS: usize = 1024;
/// Names in the `params` of one custom rule.
pub const CUSTOM_PARAMS: usize = 32;
/// The value of `neighbor_budget`.
pub const NEIGHBOR_BUDGET: u32 = 1 << 24;
/// Keyframes of the camera.
pub const KEYFRAMES: usize = 4096;
/// Steps of `warm_up`.
pub const WARM_UP: u32 = 100_000;
