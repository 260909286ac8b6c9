// The numbers of a species' rules. They sit in a buffer, so that changing one compiles nothing.

import package::generated::kernel::NUMBER_QUADS;
import package::sim::context::Context;

var<uniform> numbers: array<vec4f, NUMBER_QUADS>;

fn four_numbers(context: Context, quad: u32) -> vec4f { return numbers[quad]; }

fn number(context: Context, index: u32) -> f32 { return four_numbers(context, index / 4u)[index % 4u]; }
