//! Trees of boxes, in which a search finds the nearest agents at any density.
//!
//! Cells suit one density. A murmuration has many: a straggler must look across the empty world, and then at only the
//! rim of a dense clump. So a large species that is searched for its `nearest` has room for a tree, which a step builds
//! after the sort if the survey finds the flock uneven. Otherwise these passes idle.

use crate::error::Result;
use crate::gpu::{Allocator, Dispatch, Groups, Scan, Shader, Tuning, WgslStruct, array_bytes, wgsl_struct};
use crate::sim::state::builder::{PassBuilder, Resources};

/// A species of up to this many times the budget is quicker to search without a tree. The few searches that its cells
/// do not suit then examine all of it, so that they are exact too.
pub(super) const BUDGETS_SEARCHED_WHOLE: u32 = 4;
/// Fewer agents than this get no tree at any budget.
pub(super) const FEWEST_AGENTS: u32 = 1024;
pub(super) const TREE_ROW_BITS: u32 = 12;
const LEAF_SIZE: u32 = 8;
/// The threads of a workgroup, and so the leaves that one bounds.
const CHUNK: u32 = 64;
const SAMPLES_A_GROUP: u32 = 8;
const CHUNK_BYTES: u64 = 32;
const KEY_BYTES: u64 = 16;

wgsl_struct! {
    struct Tree {
        /// Its species' row of the table.
        row: u32,
        is_level: u32,
        /// One agent in this many is a sample.
        stride: u32,
        first_bucket: u32,
        first_chunk: u32,
        first_texel: u32,
        /// The leaves that it has room for.
        leaves: u32,
        /// Each step sets these two.
        first_slot: u32,
        agents: u32,
    }
}

/// A software adapter runs even a thread that has nothing to do to its end, so there fewer threads do the work.
fn slots_a_thread(tuning: Tuning) -> u32 {
    if tuning == Tuning::Gpu { 1 } else { 8 }
}

pub(super) fn shader(tuning: Tuning) -> Shader {
    let module = format!("{}const SLOTS_A_THREAD = {}u;", Tree::wgsl(), slots_a_thread(tuning));
    Shader::new("sim::search::tree::build").with_module("generated::tree", module)
}

pub(super) const ENTRIES: &[&str] =
    &["take_samples", "rank_samples", "count_buckets", "scatter_keys", "order_keys", "bound_leaves", "bound_branches"];

/// Where the trees of all worlds are in their memory.
#[derive(Default)]
pub(super) struct Forest {
    trees: Vec<Tree>,
    buckets: u32,
    chunks: u32,
    texels: u32,
}

impl Forest {
    /// Makes room for a tree of that many agents. Returns its first texel, and the leaves that it can have.
    pub fn add(&mut self, row: usize, is_level: bool, agents: u32) -> (u32, u32) {
        let (first_texel, leaves) = (self.texels, agents.div_ceil(LEAF_SIZE).next_multiple_of(CHUNK));
        // This balances ranking the samples against ranking within the buckets.
        let stride = f64::from(agents).cbrt() as u32;
        self.trees.push(Tree {
            row: row as u32,
            is_level: is_level.into(),
            stride,
            first_bucket: self.buckets,
            first_chunk: self.chunks,
            first_texel,
            leaves,
            ..Tree::default()
        });
        self.buckets += leaves * LEAF_SIZE / stride + 1;
        self.chunks += leaves / CHUNK;
        // `first_box` of `tree/texels.wgsl` for level 0, and that level.
        self.texels += 3 * leaves + leaves / 3 + 96;
        (first_texel, leaves)
    }

    pub fn is_empty(&self) -> bool {
        self.trees.is_empty()
    }
}

pub(super) struct TreeBuffers {
    samples: wgpu::Buffer,
    splitters: wgpu::Buffer,
    buckets: Scan,
    chunks: wgpu::Buffer,
    texels: wgpu::TextureView,
}

impl TreeBuffers {
    pub fn new(allocator: &mut Allocator<'_>, forest: &Forest) -> Self {
        let size = [forest.texels.min(1 << TREE_ROW_BITS), forest.texels.div_ceil(1 << TREE_ROW_BITS), 1];
        let (format, usage) = (wgpu::TextureFormat::Rgba32Uint, wgpu::TextureUsages::STORAGE_BINDING);
        let texture = allocator.texture("trees", size, wgpu::TextureDimension::D2, format, usage);
        Self {
            samples: allocator.storage("samples", u64::from(forest.buckets) * KEY_BYTES),
            splitters: allocator.storage("splitters", u64::from(forest.buckets) * KEY_BYTES),
            buckets: Scan::new(allocator, forest.buckets + 1),
            chunks: allocator.storage("chunk bounds", u64::from(forest.chunks) * CHUNK_BYTES),
            texels: texture.create_view(&Default::default()),
        }
    }

    pub fn resources(&self) -> Resources<'_> {
        vec![("tree_texels", (&self.texels).into())]
    }

    pub fn passes(&self, builder: &mut PassBuilder<'_>, forest: &Forest, tuning: Tuning) -> Result<Vec<Dispatch>> {
        let trees = builder.kernels.constants("trees", &array_bytes(forest.trees.iter().copied()));
        let own = [
            ("trees", (&trees).into()),
            ("new_trees", (&trees).into()),
            ("samples", (&self.samples).into()),
            ("splitters", (&self.splitters).into()),
            ("bucket_counts", (&self.buckets.counts).into()),
            ("bucket_starts", (&self.buckets.starts).into()),
            ("chunks", (&self.chunks).into()),
            ("new_tree_texels", (&self.texels).into()),
        ];
        let most = |of: fn(&Tree) -> u32| forest.trees.iter().map(of).max().unwrap_or_default();
        let (leaves, samples) = (most(|tree| tree.leaves), most(|tree| tree.leaves * LEAF_SIZE / tree.stride));
        let scanning = self.buckets.dispatches(builder.kernels, forest.buckets + 1)?;
        let mut pass = |entry, threads| {
            builder.dispatch(&shader(tuning), entry, &own, Groups::layers(threads, forest.trees.len() as u32))
        };
        let counting = vec![
            pass("take_samples", samples)?,
            pass("rank_samples", samples.div_ceil(SAMPLES_A_GROUP) * CHUNK)?,
            pass("count_buckets", leaves * LEAF_SIZE / slots_a_thread(tuning))?,
        ];
        let ordering = vec![
            pass("scatter_keys", leaves * LEAF_SIZE / slots_a_thread(tuning))?,
            pass("order_keys", leaves * LEAF_SIZE / 4)?,
            pass("bound_leaves", leaves)?,
            pass("bound_branches", leaves / CHUNK)?,
        ];
        Ok([counting, scanning, ordering].concat())
    }
}
