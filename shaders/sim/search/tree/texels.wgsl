// How a tree lies in its texture, which costs the steering kernel no storage binding.
//
// The agents' slots come first, four to a texel, in the order of the Hilbert curve. Eight of them are a leaf. Then
// come the boxes: level 0 has one for each leaf, and each further level one for four of the level below.

import package::generated::grid::{Grid, TREE_ROW_BITS};
import package::sim::world::world;

var tree_texels: texture_storage_2d<rgba32uint, read>;

const LEAF_SIZE = 8u;
// A half width is a share of the world's diagonal, as a float of 5 bits each for its exponent and its fraction.
const DROPPED_BITS = 18u;
const SMALLEST_HALF = 96u << 5u;

struct Box {
    center: vec3f,
    half: vec3f,
}

fn tree_texel(index: u32) -> vec2u { return vec2u(index & ((1u << TREE_ROW_BITS) - 1u), index >> TREE_ROW_BITS); }

// The boxes of that level, in a tree of that many agents.
fn box_count(agents: u32, level: u32) -> u32 {
    return (agents + (LEAF_SIZE << (2u * level)) - 1u) >> (3u + 2u * level);
}

// The levels above one take a third of its room, and a few texels each for rounding.
fn first_box(first_texel: u32, leaves: u32, level: u32) -> u32 {
    return first_texel + 2u * leaves + (leaves >> (2u * level)) / 3u + 8u * (12u - level);
}

// It is rounded outward.
fn pack_box(low: vec3f, high: vec3f) -> vec4u {
    let center = 0.5 * (low + high);
    let half = max(high - center, center - low) * 1.00001 + 3e-7 * abs(center);
    let share = bitcast<vec3u>(clamp(half / world.diagonal, vec3f(1e-9), vec3f(1.0)));
    let bits = (share >> vec3u(DROPPED_BITS)) + 1u - SMALLEST_HALF;
    return vec4u(bitcast<vec3u>(center), bits.x | (bits.y << 10u) | (bits.z << 20u));
}

fn load_box(index: u32) -> Box {
    let texel = textureLoad(tree_texels, tree_texel(index));
    let bits = (vec3u(texel.w) >> vec3u(0u, 10u, 20u)) & vec3u(1023u);
    let share = bitcast<vec3f>((bits + SMALLEST_HALF) << vec3u(DROPPED_BITS));
    return Box(bitcast<vec3f>(texel.xyz), share * world.diagonal);
}

// The slots at four places along the curve. Places past the last agent repeat its slot.
fn load_slots(grid: Grid, quad: u32) -> vec4u { return textureLoad(tree_texels, tree_texel(grid.tree_texel + quad)); }

fn slot_at(grid: Grid, place: u32) -> u32 {
    let four = load_slots(grid, place / 4u);
    let two = select(four.xy, four.zw, (place & 2u) != 0u);
    return select(two.x, two.y, (place & 1u) != 0u);
}
