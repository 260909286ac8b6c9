// The numbers of a species' rules. They sit in a buffer, so that changing one compiles nothing.

import package::sim::context::Context;
import package::sim::table::table;

fn four_numbers(context: Context, quad: u32) -> vec4f { return table[context.row].numbers[quad]; }

fn number(context: Context, index: u32) -> f32 { return table[context.row].numbers[index / 4u][index % 4u]; }
