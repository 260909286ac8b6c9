//! All the passes of one scenario, bound to its numbers.

use std::collections::BTreeMap;

use super::builder::PassBuilder;
use super::metrics::{self, MetricPasses};
use super::obstacles::Obstacle;
use super::scent::{self, FieldPasses};
use super::search::{self, Records, SortPasses};
use super::shaders::scenario_shader;
use super::species::SpeciesParams;
use super::state::State;
use super::steering::SpeciesKernel;
use super::world::World;
use super::{actors, populate};
use crate::error::Result;
use crate::gpu::{Dispatch, Kernels, WgslStruct, array_bytes};
use crate::model::Model;
use crate::scenario::Scenario;

/// The linked WGSL of every kernel that the scenario can need. This takes no adapter.
#[doc(hidden)]
pub fn shader_sources(scenario: &Scenario, records: Records) -> Result<Vec<String>> {
    check_custom_rules(scenario)?;
    let model = &Model::new(scenario)?;
    let mut shaders: Vec<(_, &[&str])> = vec![
        (populate::shader(model), &["spawn_all", "fit_rows", "apply_edits"]),
        (scenario_shader(model, "columns"), &["write_positions", "write_velocities", "write_active"]),
        (actors::shader(model), &["move_actors"]),
        (metrics::shader(model), &["sum_motion", "find_center", "sum_rotation"]),
    ];
    shaders.extend(scent::kernels(model));
    shaders.extend(search::kernels(model, records));
    for species in 0..model.species.len() {
        shaders.push((SpeciesKernel::step(model, species, true, records)?.shader, &["step_agents"]));
        let census = SpeciesKernel::census(model, species, true, records)?;
        shaders.extend(census.map(|census| (census.shader, &["count_neighbors"][..])));
    }
    shaders.iter().map(|(shader, entries)| Ok(shader.link(entries)?.to_string())).collect()
}

/// Finds the mistakes in a scenario's custom rules, each with its file and line. This takes no adapter.
pub fn check_custom_rules(scenario: &Scenario) -> Result<()> {
    let model = &Model::new(scenario)?;
    (0..model.species.len()).try_for_each(|species| SpeciesKernel::step(model, species, true, Records::Buffer)?.check())
}

/// A scenario's numbers on the GPU. Tuning makes new ones, so work already encoded keeps the old.
pub(super) struct Constants {
    world: wgpu::Buffer,
    pub obstacles: wgpu::Buffer,
    waypoints: wgpu::Buffer,
    species: Vec<wgpu::Buffer>,
}

impl Constants {
    fn new(kernels: &Kernels, model: &Model, state: &State) -> Self {
        let points = model.paths.iter().flat_map(|path| &path.points);
        let waypoints: Vec<_> = points.map(|point| point.as_vec3().extend(0.0)).collect();
        let species = (0..model.species.len()).map(|index| SpeciesParams::of(model, &state.ids, index));
        Self {
            world: kernels.constants("world", &World::of(model).bytes()),
            obstacles: kernels.constants("obstacles", &array_bytes(model.obstacles.iter().map(Obstacle::of))),
            waypoints: kernels.constants("waypoints", bytemuck::cast_slice(&waypoints)),
            species: species.map(|species| kernels.constants("species", &species.bytes())).collect(),
        }
    }

    pub fn builder<'a>(&'a self, kernels: &'a mut Kernels, model: &'a Model, state: &'a State) -> PassBuilder<'a> {
        let buffers = [
            ("world", &self.world),
            ("obstacles", &self.obstacles),
            ("waypoints", &self.waypoints),
            ("clock", &state.clock),
            ("actors", &state.actors.states),
            ("counters", &state.counters.buffer),
        ];
        let mut shared = Vec::from(buffers.map(|(name, buffer)| (name, buffer.into())));
        shared.extend(state.agents.resources());
        shared.extend(state.search.resources());
        let of_species = self.species.iter().zip(&state.agents.memories);
        let of_species = of_species.map(|(params, memory)| vec![("species", params.into()), ("memory", memory.into())]);
        PassBuilder { kernels, model, ids: &state.ids, shared, of_species: of_species.collect() }
    }
}

pub(super) struct Passes {
    pub constants: Constants,
    pub actors: Option<Dispatch>,
    pub fields: Vec<FieldPasses>,
    pub sort: SortPasses,
    pub steering: Vec<Dispatch>,
    /// By species. They are made when first needed, as are the metrics.
    pub editors: BTreeMap<usize, Dispatch>,
    pub metrics: Option<MetricPasses>,
}

impl Passes {
    pub fn new(kernels: &mut Kernels, model: &Model, state: &State) -> Result<Self> {
        let constants = Constants::new(kernels, model, state);
        let builder = &mut constants.builder(kernels, model, state);
        let sort = SortPasses::new(builder, &state.search)?;
        let steering = |species| {
            let kernel = SpeciesKernel::step(model, species, state.search.sorted[species], state.search.records)?;
            kernel.pass(builder, &state.scent_views, &[("grids", (&sort.grids).into())])
        };
        let steering = (0..model.species.len()).map(steering).collect::<Result<_>>()?;
        let actors = state.actors.pass(builder)?;
        let fields = state.fields.iter().enumerate().map(|(scent, field)| FieldPasses::new(builder, scent, field));
        let fields = fields.collect::<Result<_>>()?;
        Ok(Self { constants, actors, fields, sort, steering, editors: BTreeMap::new(), metrics: None })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_module_imports_what_it_uses() {
        let everything = Scenario::from_file(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/simulation/everything.toml"));
        for records in [Records::Buffer, Records::Texture] {
            for wgsl in shader_sources(everything.as_ref().unwrap(), records).unwrap() {
                assert!(crate::gpu::validate(&wgsl).is_ok(), "{:?}", crate::gpu::validate(&wgsl).err());
            }
        }
    }
}
