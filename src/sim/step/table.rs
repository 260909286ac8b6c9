//! The table of the numbers that may differ between the worlds of a run. `table.wgsl` has its layout.

use super::compiled_world::CompiledWorld;
use crate::formula::Scalar;
use crate::gpu::{MesaFaults, Tuning, WgslStruct};
use crate::model::Model;
use crate::sim::search::{Grid, Grids};
use crate::sim::state::shaders::row_slots;
use crate::sim::state::species::SpeciesParams;

/// Few scenarios need more, so most share their compiled kernels.
const FEWEST_QUADS: usize = 16;

/// The room in a row for its rules' numbers, in fours.
pub(crate) fn number_quads(numbers: &[Vec<Scalar>]) -> usize {
    let needed = numbers.iter().map(|row| row.len().div_ceil(4));
    needed.fold(FEWEST_QUADS, usize::max).next_power_of_two()
}

const LARGEST_UNIFORM: usize = 64 << 10;

fn row_bytes(numbers: &[Vec<Scalar>]) -> usize {
    SpeciesParams::default().bytes().len() + Grid::default().bytes().len() + 16 * number_quads(numbers)
}

/// The bytes of the table of one world, as an array whose length is a power of two.
fn uniform_bytes(model: &Model, numbers: &[Vec<Scalar>]) -> usize {
    row_slots(model) * row_bytes(numbers)
}

/// Whether the numbers of each world are bound as uniforms, which a software adapter reads several times faster.
///
/// Real GPUs read them in the same way for any count of worlds, so that no compiler can round the two differently.
pub(crate) fn numbers_in_uniforms(world: &CompiledWorld, worlds: u32, tuning: Tuning, mesa: MesaFaults) -> bool {
    tuning == Tuning::Software
        && worlds == 1
        && !mesa.rounds_uniforms_differently
        && uniform_bytes(&world.model, &world.numbers) <= LARGEST_UNIFORM
}

pub(super) fn table_bytes(worlds: &[CompiledWorld], grids: &Grids) -> Vec<u8> {
    let (first, quads) = (&worlds[0], number_quads(&worlds[0].numbers));
    let mut bytes = Vec::with_capacity(worlds.len() * first.numbers.len() * row_bytes(&first.numbers));
    for (index, CompiledWorld { model, numbers, .. }) in worlds.iter().enumerate() {
        for (species, row) in numbers.iter().enumerate() {
            bytes.extend(SpeciesParams::of(model, species).bytes());
            bytes.extend(grids.coarse(index, species).bytes());
            row.iter().for_each(|number| bytes.extend((model.value(number) as f32).to_le_bytes()));
            bytes.resize(bytes.len() + 16 * quads - 4 * row.len(), 0);
        }
    }
    bytes.resize(bytes.len().max(uniform_bytes(&first.model, &first.numbers)), 0);
    bytes
}
