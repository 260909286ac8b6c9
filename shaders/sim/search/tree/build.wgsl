// Building the trees, a layer of workgroups for each. src/sim/search/tree.rs has the order of these kernels.
//
// A sample sort puts the agents in the curve's order: the sorted samples split it into buckets, which are about
// equally full at any density, and each agent then ranks itself in its bucket. Ties go by slot, so the order repeats.

import package::common::dispatch::{GROUP_SIZE, Thread, group_index, thread_index};
import package::generated::tree::{SLOTS_A_THREAD, Tree};
import package::sim::search::records::{load_record, record_position};
import package::sim::search::sorted::starts;
import package::sim::search::tree::hilbert::hilbert_key;
import package::sim::search::tree::texels::{LEAF_SIZE, box_count, first_box, pack_box, tree_texel};
import package::sim::table::table;

var<storage> trees: array<Tree>;
var<storage, read_write> new_trees: array<Tree>;
// A key and a slot each, first as they were taken and then sorted.
var<storage, read_write> samples: array<vec4u>;
var<storage, read_write> splitters: array<vec4u>;
var<storage, read_write> bucket_counts: array<atomic<u32>>;
var<storage> bucket_starts: array<u32>;
// The sort into cells is done with these two. The first takes each slot's short key, and later each place's slot.
var<storage, read_write> unordered: array<u32>;
// By bucket: an agent's short key, and its slot.
var<storage, read_write> tickets: array<vec2u>;
// The box of each workgroup's leaves.
var<storage, read_write> chunks: array<Bounds>;
var new_tree_texels: texture_storage_2d<rgba32uint, write>;

struct Bounds {
    low: vec3f,
    high: vec3f,
}

const FOUR = vec4u(0u, 1u, 2u, 3u);
// The level whose boxes hold a workgroup's leaves.
const CHUNK_LEVEL = 3u;
const_assert GROUP_SIZE == 1u << (2u * CHUNK_LEVEL);

var<workgroup> ranks: array<atomic<u32>, 8>;
var<workgroup> leaf_bounds: array<Bounds, GROUP_SIZE>;

fn sample_count(tree: Tree) -> u32 { return tree.agents / tree.stride; }

fn keyed(tree: Tree, slot: u32) -> vec4u {
    return vec4u(hilbert_key(record_position(load_record(slot)), tree.is_level != 0u), slot, 0u);
}

fn is_before(a: vec4u, b: vec4u) -> bool {
    return select(select(a.z < b.z, a.y < b.y, a.y != b.y), a.x < b.x, a.x != b.x);
}

// Also notes where the tree's agents are. One that this step does not use gets none, so the later kernels idle.
@compute @workgroup_size(GROUP_SIZE)
fn take_samples(thread: Thread) {
    var tree = new_trees[thread.id.z];
    let grid = table[tree.row].grid;
    tree.first_slot = starts[grid.first_cell];
    tree.agents = select(0u, starts[grid.end_cell] - tree.first_slot, grid.uses_tree != 0u);
    let index = thread_index(thread);
    if index == 0u {
        new_trees[thread.id.z].first_slot = tree.first_slot;
        new_trees[thread.id.z].agents = tree.agents;
    }
    if index >= sample_count(tree) { return; }
    // The place within a stride varies, in case the agents stand on a lattice.
    let place = index * tree.stride + ((index * 0x9e3779b9u) >> 16u) % tree.stride;
    samples[tree.first_bucket + index] = keyed(tree, tree.first_slot + place);
}

// For each of four keys, whether the other is before it. The rows are their high words, low words and slots.
fn count_before(other: vec4u, four: array<vec4u, 3>) -> vec4u {
    let by_low = select(vec4u(other.z) < four[2], vec4u(other.y) < four[1], vec4u(other.y) != four[1]);
    return vec4u(select(by_low, vec4u(other.x) < four[0], vec4u(other.x) != four[0]));
}

fn four_samples(tree: Tree, first: u32) -> array<vec4u, 3> {
    let at = tree.first_bucket + min(first + FOUR, vec4u(sample_count(tree)));
    let four = array(samples[at.x], samples[at.y], samples[at.z], samples[at.w]);
    return array(
        vec4u(four[0].x, four[1].x, four[2].x, four[3].x),
        vec4u(four[0].y, four[1].y, four[2].y, four[3].y),
        vec4u(four[0].z, four[1].z, four[2].z, four[3].z),
    );
}

fn add_ranks(first: u32, counts: vec4u) {
    atomicAdd(&ranks[first], counts.x);
    atomicAdd(&ranks[first + 1u], counts.y);
    atomicAdd(&ranks[first + 2u], counts.z);
    atomicAdd(&ranks[first + 3u], counts.w);
}

// A workgroup ranks eight samples, so that each load serves eight comparisons.
@compute @workgroup_size(GROUP_SIZE)
fn rank_samples(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let tree = trees[group.z];
    let first = 8u * group_index(group);
    let count = sample_count(tree);
    if first < count {
        let own = array(four_samples(tree, first), four_samples(tree, first + 4u));
        var before = array<vec4u, 2>();
        for (var index = lane; index < count; index += GROUP_SIZE) {
            let other = samples[tree.first_bucket + index];
            before[0] += count_before(other, own[0]);
            before[1] += count_before(other, own[1]);
        }
        add_ranks(0u, before[0]);
        add_ranks(4u, before[1]);
    }
    workgroupBarrier();
    if lane < 8u && first + lane < count {
        splitters[tree.first_bucket + atomicLoad(&ranks[lane])] = samples[tree.first_bucket + first + lane];
    }
}

// The slots that a thread works on: the first, and the one after the last.
fn own_slots(tree: Tree, thread: Thread) -> vec2u {
    return tree.first_slot + min((thread_index(thread) + vec2u(0u, 1u)) * SLOTS_A_THREAD, vec2u(tree.agents));
}

fn bucket_bits(tree: Tree) -> u32 { return firstLeadingBit(sample_count(tree) | 1u) + 1u; }

// The curve's order in one word: the bucket, then how far the key is from the bucket's start. That distance is a float,
// which sorts as its bits do. Rounding it can only loosen a few boxes.
fn short_key(tree: Tree, bucket: u32, key: vec2u) -> u32 {
    var start = vec2u(0u);
    if bucket > tree.first_bucket { start = splitters[bucket - 1u].xy; }
    let along = f32(key.x - start.x - u32(key.y < start.y)) * 1073741824.0 + f32((key.y - start.y) & 0x3fffffffu);
    // It is under 2 to the 61st, so six bits hold its exponent.
    let fraction = (bitcast<u32>(along + 1.0) - bitcast<u32>(1.0f)) << 3u;
    return ((bucket - tree.first_bucket) << (32u - bucket_bits(tree))) | (fraction >> bucket_bits(tree));
}

fn bucket_of(tree: Tree, key: u32) -> u32 { return tree.first_bucket + (key >> (32u - bucket_bits(tree))); }

fn count_slot(tree: Tree, slot: u32) {
    let own = keyed(tree, slot);
    var range = tree.first_bucket + vec2u(0u, sample_count(tree));
    while range.x < range.y {
        let middle = (range.x + range.y) / 2u;
        range = select(vec2u(middle + 1u, range.y), vec2u(range.x, middle), is_before(own, splitters[middle]));
    }
    unordered[slot] = short_key(tree, range.x, own.xy);
    atomicAdd(&bucket_counts[range.x], 1u);
}

@compute @workgroup_size(GROUP_SIZE)
fn count_buckets(thread: Thread) {
    let tree = trees[thread.id.z];
    for (var slots = own_slots(tree, thread); slots.x < slots.y; slots.x++) { count_slot(tree, slots.x); }
}

// The scan runs over all trees, but each works among its own slots.
fn bucket_start(tree: Tree, bucket: u32) -> u32 {
    return tree.first_slot + bucket_starts[bucket] - bucket_starts[tree.first_bucket];
}

fn scatter_slot(tree: Tree, slot: u32) {
    let key = unordered[slot];
    let bucket = bucket_of(tree, key);
    tickets[bucket_start(tree, bucket) + atomicAdd(&bucket_counts[bucket], 1u)] = vec2u(key, slot);
}

@compute @workgroup_size(GROUP_SIZE)
fn scatter_keys(thread: Thread) {
    let tree = trees[thread.id.z];
    for (var slots = own_slots(tree, thread); slots.x < slots.y; slots.x++) { scatter_slot(tree, slots.x); }
}

// A thread ranks four places, so that each load serves four comparisons. It also zeroes a bucket's count.
@compute @workgroup_size(GROUP_SIZE)
fn order_keys(thread: Thread) {
    let tree = trees[thread.id.z];
    let quad = thread_index(thread);
    if 4u * quad >= tree.agents { return; }
    if quad <= sample_count(tree) { atomicStore(&bucket_counts[tree.first_bucket + quad], 0u); }
    let places = tree.first_slot + min(4u * quad + FOUR, vec4u(tree.agents - 1u));
    let own = array(tickets[places.x], tickets[places.y], tickets[places.z], tickets[places.w]);
    let keys = vec4u(own[0].x, own[1].x, own[2].x, own[3].x);
    let slots = vec4u(own[0].y, own[1].y, own[2].y, own[3].y);
    let first = bucket_start(tree, bucket_of(tree, keys.x));
    let end = bucket_start(tree, bucket_of(tree, keys.w) + 1u);
    var ranked = vec4u(first);
    for (var index = first; index < end; index++) {
        let other = tickets[index];
        ranked += vec4u(select(vec4u(other.y) < slots, vec4u(other.x) < keys, vec4u(other.x) != keys));
    }
    unordered[ranked.x] = slots.x;
    unordered[ranked.y] = slots.y;
    unordered[ranked.z] = slots.z;
    unordered[ranked.w] = slots.w;
}

fn joined(a: Bounds, b: Bounds) -> Bounds { return Bounds(min(a.low, b.low), max(a.high, b.high)); }

fn store_box(tree: Tree, level: u32, index: u32, bounds: Bounds) {
    let texel = tree_texel(first_box(tree.first_texel, tree.leaves, level) + index);
    if index < box_count(tree.agents, level) {
        textureStore(new_tree_texels, texel, pack_box(bounds.low, bounds.high));
    }
}

// Stores four slots, and returns their box.
fn store_slots(tree: Tree, quad: u32) -> Bounds {
    let at = tree.first_slot + min(4u * quad + FOUR, vec4u(tree.agents - 1u));
    let slots = vec4u(unordered[at.x], unordered[at.y], unordered[at.z], unordered[at.w]);
    textureStore(new_tree_texels, tree_texel(tree.first_texel + quad), slots);
    let a = record_position(load_record(slots.x));
    let b = record_position(load_record(slots.y));
    let c = record_position(load_record(slots.z));
    let d = record_position(load_record(slots.w));
    return Bounds(min(min(a, b), min(c, d)), max(max(a, b), max(c, d)));
}

// A thread for each leaf. The first threads of a workgroup then join its leaves, up to `CHUNK_LEVEL`.
@compute @workgroup_size(GROUP_SIZE)
fn bound_leaves(thread: Thread, @builtin(local_invocation_index) lane: u32) {
    let tree = trees[thread.id.z];
    let leaf = thread_index(thread);
    let chunk = leaf / GROUP_SIZE;
    let is_used = chunk < box_count(tree.agents, CHUNK_LEVEL);
    if is_used {
        let bounds = joined(store_slots(tree, 2u * leaf), store_slots(tree, 2u * leaf + 1u));
        leaf_bounds[lane] = bounds;
        store_box(tree, 0u, leaf, bounds);
    }
    workgroupBarrier();
    if !is_used || lane > 20u { return; }
    let level = 1u + u32(lane >= 16u) + u32(lane == 20u);
    let index = select(select(lane, lane - 16u, level == 2u), 0u, level == 3u);
    let first = index << (2u * level);
    var bounds = leaf_bounds[first];
    for (var other = 1u; other < 1u << (2u * level); other++) { bounds = joined(bounds, leaf_bounds[first + other]); }
    store_box(tree, level, chunk * (GROUP_SIZE >> (2u * level)) + index, bounds);
    if level == CHUNK_LEVEL { chunks[tree.first_chunk + chunk] = bounds; }
}

// A thread for each box above `CHUNK_LEVEL`, up to the first level that has four at most.
@compute @workgroup_size(GROUP_SIZE)
fn bound_branches(thread: Thread) {
    let tree = trees[thread.id.z];
    var index = thread_index(thread);
    var level = CHUNK_LEVEL + 1u;
    for (; box_count(tree.agents, level - 1u) > 4u && index >= box_count(tree.agents, level); level++) {
        index -= box_count(tree.agents, level);
    }
    if box_count(tree.agents, level - 1u) <= 4u { return; }
    let range = vec2u(index, index + 1u) << vec2u(2u * (level - CHUNK_LEVEL));
    let end = min(range.y, box_count(tree.agents, CHUNK_LEVEL));
    var bounds = chunks[tree.first_chunk + range.x];
    for (var chunk = range.x + 1u; chunk < end; chunk++) { bounds = joined(bounds, chunks[tree.first_chunk + chunk]); }
    store_box(tree, level, index, bounds);
}
