// A species' numbers, and what every kernel knows about speeds and headings.

import package::common::agent::{mark_fold, mark_unfold};
import package::generated::scenario::FLAT;
import package::generated::species::{REST_SPEED, SpeciesParams};
import package::sim::context::Context;
import package::sim::table::table;

// Bits of a mark that say which conditional emitters are on.
const FIRST_GATE_BIT = 10u;

// With the feature OWN_PARAMS, formulas give each agent some of these.
var<private> own_params: SpeciesParams;

fn params_of(context: Context) -> SpeciesParams {
    @if(OWN_PARAMS) return own_params;
    @if(!OWN_PARAMS) return table[context.row].params;
}

// The nearest heading that is no steeper than `max_pitch`. One that is straight up or down leans toward `ahead`.
fn within_pitch(context: Context, heading: vec3f, ahead: vec3f) -> vec3f {
    let steepest = params_of(context).steepest;
    if abs(heading.y) <= steepest { return heading; }
    let is_upright = dot(heading.xz, heading.xz) < 1e-12;
    let along = normalize(select(heading.xz, ahead.xz + vec2f(1e-6, 0.0), is_upright)) * sqrt(1.0 - steepest * steepest);
    return vec3f(along.x, sign(heading.y) * steepest, along.y);
}

fn speed_of(velocity: vec3f) -> f32 {
    let speed = length(velocity);
    return select(0.0, speed, speed > 2.0 * REST_SPEED);
}

fn pack_direction(direction: vec3f) -> u32 {
    let square = select(mark_fold(direction), direction.xz, FLAT);
    return pack2x16snorm(square);
}

fn unpack_direction(bits: u32) -> vec3f {
    let square = vec2f(bitcast<vec2i>(vec2u(bits << 16u, bits)) >> vec2u(16u)) * (1.0 / 32767.0);
    if FLAT { return vec3f(square.x, 0.0, square.y); }
    return mark_unfold(square);
}
