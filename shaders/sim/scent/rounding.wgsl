// Adding a change that is too small for float32, such as one step of a half-life of days.
//
// Rounding to nearest would drop it, or inflate it, in the same way in every step. So it is rounded up or down by a
// threshold that runs evenly from 0 to 1 over the steps, and the mean comes out right with nothing more to store.

import package::sim::world::clock;

// One over the golden ratio, in 32 bits. Its multiples fill a circle more evenly than any other number's.
const GOLDEN_TURN = 0x9e3779b9u;
const LAST_BIT = 1.0 / 8388608.0;
// Below this a density's last bit is too small for float32.
const FAINTEST = 1e-30;

// The sum, with no bias where the density is above `plain_up_to`.
fn unbiased_sum(density: vec4f, change: vec4f, plain_up_to: vec4f) -> vec4f {
    let threshold = f32((clock.step.x * GOLDEN_TURN) >> 8u) / 16777216.0;
    let power = max(bitcast<vec4f>(bitcast<vec4u>(density) & vec4u(0x7f800000u)), vec4f(FAINTEST));
    let whole_bits = floor(change / (power * LAST_BIT) + threshold) * (power * LAST_BIT);
    return density + select(change, whole_bits, density > max(plain_up_to, vec4f(FAINTEST)));
}
