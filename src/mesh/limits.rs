//! The most that a mesh file may hold.

/// Bytes in a mesh file, and in each file that it names.
pub const FILE_BYTES: u64 = 256 << 20;
/// Files that one glTF file names.
pub const SIDE_FILES: usize = 64;
/// Nodes in a glTF file.
pub const NODES: usize = 65_536;
/// Numbers that are read from a glTF file's buffers, counted each time that they are used.
pub const NUMBERS: usize = 1 << 26;
/// Triangles in a glTF file's scene.
pub const TRIANGLES: usize = 2_000_000;
/// Triangles of a creature.
pub const CREATURE_TRIANGLES: usize = 250_000;
/// Vertices of a creature.
pub const CREATURE_VERTICES: usize = 250_000;
/// Base-color textures of a creature.
pub const TEXTURES: usize = 32;
/// Pixels along a side of a texture.
pub const TEXTURE_SIDE: u32 = 8192;
/// Frames that one clip is sampled at.
pub const CLIP_FRAMES: usize = 480;
/// A creature's vertices times its frames. A large model's clips are sampled at fewer frames.
pub const POSED_VERTICES: usize = 4_000_000;
