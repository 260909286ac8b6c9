// A point's place along a Hilbert curve through the world, by Skilling's method. The curve never jumps, so any
// stretch of it has a compact box.

import package::sim::world::world;

// Bits for each axis.
const BITS = 20u;

// Puts two zeroes before each of ten bits.
fn spread_bits(ten: vec3u) -> u32 {
    var bits = (ten | (ten << vec3u(16u))) & vec3u(0x030000ffu);
    bits = (bits | (bits << vec3u(8u))) & vec3u(0x0300f00fu);
    bits = (bits | (bits << vec3u(4u))) & vec3u(0x030c30c3u);
    bits = (bits | (bits << vec3u(2u))) & vec3u(0x09249249u);
    return (bits.x << 2u) | (bits.y << 1u) | bits.z;
}

// Reflects or swaps the lower bits of the first axis and another, as that other's `bit` says.
fn turned(pair: vec2u, bit: u32) -> vec2u {
    let swapped = (pair.x ^ pair.y) & (bit - 1u);
    return pair ^ select(vec2u(swapped), vec2u(bit - 1u, 0u), (pair.y & bit) != 0u);
}

// The high and the low 30 bits. Agents that keep to the ground get a curve in their plane.
fn hilbert_key(position: vec3f, is_level: bool) -> vec2u {
    let size = world.high - world.low;
    let cells = f32(1u << BITS);
    let scaled = (position - world.low) * (cells / max(max(size.x, size.y), size.z));
    var axes = vec3u(clamp(scaled, vec3f(0.0), vec3f(cells - 1.0))).xzy;
    for (var bit = 1u << (BITS - 1u); bit > 1u; bit >>= 1u) {
        let second = turned(vec2u(turned(axes.xx, bit).x, axes.y), bit);
        let third = select(turned(vec2u(second.x, axes.z), bit), vec2u(second.x, 0u), is_level);
        axes = vec3u(third.x, second.y, third.y);
    }
    axes.y ^= axes.x;
    axes.z ^= axes.y;
    // Each bit is the parity of the last axis' bits above it.
    var parity = axes.z >> 1u;
    parity ^= parity >> 1u;
    parity ^= parity >> 2u;
    parity ^= parity >> 4u;
    parity ^= parity >> 8u;
    parity ^= parity >> 16u;
    axes ^= vec3u(parity);
    return vec2u(spread_bits(axes >> vec3u(10u)), spread_bits(axes & vec3u(1023u)));
}
