//! The table of the numbers that may differ between the worlds of a run. `table.wgsl` has its layout.

use super::compiled_world::CompiledWorld;
use super::search::{Grid, Grids};
use super::shaders::row_slots;
use super::species::SpeciesParams;
use super::world::table_rows;
use crate::gpu::{MesaFaults, Tuning, WgslStruct};

/// Few scenarios need more, so most share their compiled kernels.
const FEWEST_QUADS: usize = 16;

/// The room in a row for its rules' numbers, in fours.
pub(super) fn number_quads(world: &CompiledWorld) -> usize {
    let needed = world.species.iter().map(|species| species.numbers.len().div_ceil(4));
    needed.fold(FEWEST_QUADS, usize::max).next_power_of_two()
}

const LARGEST_UNIFORM: usize = 64 << 10;

fn row_bytes(world: &CompiledWorld) -> usize {
    SpeciesParams::default().bytes().len() + Grid::default().bytes().len() + 16 * number_quads(world)
}

/// The bytes of the table of one world, as an array whose length is a power of two.
fn uniform_bytes(world: &CompiledWorld) -> usize {
    row_slots(&world.model) * row_bytes(world)
}

/// Whether the numbers of each world are bound as uniforms, which a software adapter reads several times faster.
///
/// Real GPUs read them in the same way for any count of worlds, so that no compiler can round the two differently.
pub(super) fn numbers_in_uniforms(world: &CompiledWorld, worlds: u32, tuning: Tuning, mesa: MesaFaults) -> bool {
    tuning == Tuning::Software
        && worlds == 1
        && !mesa.rounds_uniforms_differently
        && uniform_bytes(world) <= LARGEST_UNIFORM
}

pub(super) fn table_bytes(worlds: &[CompiledWorld], grids: &Grids) -> Vec<u8> {
    let mut bytes = Vec::new();
    for (index, world) in worlds.iter().enumerate() {
        let quads = number_quads(world);
        for species in 0..table_rows(&world.model) as usize {
            bytes.extend(SpeciesParams::of(&world.model, species).bytes());
            bytes.extend(grids.coarse(index, species).bytes());
            let mut numbers = world.species.get(species).map_or(Vec::new(), |species| species.numbers.clone());
            numbers.resize(4 * quads, 0.0);
            bytes.extend(bytemuck::cast_slice(&numbers));
        }
    }
    bytes.resize(bytes.len().max(uniform_bytes(&worlds[0])), 0);
    bytes
}
