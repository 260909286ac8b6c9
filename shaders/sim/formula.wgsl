// What the WGSL that is printed from a formula calls.

import package::generated::scenario::FLAT;
import package::sim::math::PI;
import package::sim::species::speed_of;
import package::sim::tallies::note_not_finite;
import package::sim::world::{clock, world};

// The agent, neighbor or actor that a formula is about.
struct Subject {
    id: u32,
    // The steps that had been run when it appeared.
    born: u32,
    // How many have had its id before it.
    generation: u32,
    catches: f32,
    position: vec3f,
    speed: f32,
    velocity: vec3f,
    distance: f32,
    variables: array<vec4f, 4>,
}

fn subject_at(id: u32, position: vec3f, velocity: vec3f) -> Subject {
    let speed = speed_of(velocity);
    return Subject(id, 0u, 0u, 0.0, position, speed, select(velocity, vec3f(0.0), speed == 0.0), 0.0, array<vec4f, 4>());
}

// A step's formulas all see the time of its start. The feature AFTER_STEP is for those that look at its result.
fn now() -> f32 {
    @if(AFTER_STEP) return clock.end_time;
    @if(!AFTER_STEP) return clock.time;
}

fn age_of(subject: Subject) -> f32 {
    @if(AFTER_STEP) let steps = clock.step.x;
    @if(!AFTER_STEP) let steps = clock.step.x - 1u;
    // A newborn's statements run in the step that it is born in.
    return f32(select(steps - subject.born, 0u, subject.born == clock.step.x)) / world.steps_per_second;
}

fn to_scenario(v: vec3f) -> vec3f { return select(v, vec3f(v.x, -v.z, 0.0), FLAT); }

fn from_scenario(v: vec3f) -> vec3f { return select(v, vec3f(v.x, 0.0, -v.y), FLAT); }

// A compiler may assume that arithmetic is finite, but it must keep a test of the bits.
fn is_finite(value: f32) -> bool { return (bitcast<u32>(value) & 0x7fffffffu) < 0x7f800000u; }

fn is_true(value: f32) -> bool { return is_finite(value) & (value != 0.0); }

// Whether the result of a whole formula is finite. If not, the run will warn.
fn is_usable(value: f32) -> bool {
    if !is_finite(value) { note_not_finite(); }
    return is_finite(value);
}

fn holds(value: f32) -> bool { return is_usable(value) & (value != 0.0); }

fn or_else(value: f32, fallback: f32) -> f32 { return select(fallback, value, is_usable(value)); }

// WGSL leaves a function undefined outside its domain, so those cases are spelled out in bits.
fn or_bits(is_outside: bool, bits: u32, value: f32) -> f32 {
    return bitcast<f32>(select(bitcast<u32>(value), bits, is_outside));
}

const NOT_A_NUMBER = 0x7fc00000u;
const INFINITY = 0x7f800000u;
const MINUS_INFINITY = 0xff800000u;

fn root(x: f32) -> f32 { return or_bits(x < 0.0, NOT_A_NUMBER, sqrt(x)); }

fn logarithm(x: f32) -> f32 { return or_bits(x <= 0.0, select(NOT_A_NUMBER, MINUS_INFINITY, x == 0.0), log(x)); }

fn exponential(x: f32) -> f32 { return or_bits(x > 88.72, INFINITY, exp(x)); }

fn power(base: f32, exponent: f32) -> f32 {
    if exponent == 0.0 { return 1.0; }
    // The usual ones are exact this way.
    if exponent == 1.0 || exponent == 2.0 { return base * select(1.0, base, exponent == 2.0); }
    if base == 0.0 { return or_bits(exponent < 0.0, INFINITY, 0.0); }
    let is_odd = fract(0.5 * exponent) == 0.5;
    let value = pow(abs(base), exponent) * select(1.0, -1.0, base < 0.0 && is_odd);
    return or_bits(base < 0.0 && fract(exponent) != 0.0, NOT_A_NUMBER, value);
}

// A GPU's quotient can be a hair off a whole number, which would leave a whole divisor over.
fn remainder(dividend: f32, divisor: f32) -> f32 {
    let size = abs(divisor);
    var rest = abs(dividend) - size * floor(abs(dividend) / size);
    rest += select(0.0, size, rest < 0.0);
    rest -= select(0.0, size, rest >= size);
    return or_bits(divisor == 0.0, NOT_A_NUMBER, select(rest, -rest, dividend < 0.0));
}

// WGSL's `sin` and `cos` are accurate only within half a turn of 0.
fn within_a_turn(angle: f32) -> f32 { return angle - 2.0 * PI * round(angle / (2.0 * PI)); }
