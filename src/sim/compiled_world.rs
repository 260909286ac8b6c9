//! A scenario with its species' kernels generated, ready to run alone or packed with others.

use std::sync::Arc;

use super::obstacles::ObstacleLayout;
use super::scent::PhysicsPlan;
use super::steering::SpeciesKernels;
use crate::error::Result;
use crate::model::Model;
use crate::scenario::Scenario;

#[derive(Clone)]
pub(crate) struct CompiledWorld {
    pub(crate) scenario: Scenario,
    pub(super) model: Model,
    pub(super) species: Arc<[SpeciesKernels]>,
}

pub(super) fn models(worlds: &[CompiledWorld]) -> Vec<&Model> {
    worlds.iter().map(|world| &world.model).collect()
}

impl CompiledWorld {
    pub fn new(scenario: Scenario) -> Result<Self> {
        let model = Model::new(&scenario)?;
        let species =
            (0..model.species.len()).map(|index| SpeciesKernels::new(&model, index)).collect::<Result<_>>()?;
        Ok(Self { scenario, model, species })
    }

    /// The same world with another seed, which needs no second check.
    pub fn with_seed(mut self, seed: u64) -> Self {
        (self.scenario.seed, self.model.seed) = (seed, seed);
        self
    }

    /// What keeps the two from sharing their dispatches, if anything.
    pub fn difference_from(&self, other: &Self) -> Option<&'static str> {
        let (one, two) = (&self.model, &other.model);
        let emitted = |model: &Model| {
            let (species, actors) =
                (model.species.iter().map(|it| &it.emitters), model.actors.iter().map(|it| &it.emitters));
            species.chain(actors).map(|all| all.iter().map(|emitter| emitter.scent).collect()).collect::<Vec<Vec<_>>>()
        };
        let physics = |model: &Model| (0..model.scents.len()).map(|it| PhysicsPlan::of(model, it)).collect::<Vec<_>>();
        let searched = |model: &Model| model.queries().map(|(_, query)| query.target.clone()).collect::<Vec<_>>();
        let same_kernels = self.species.iter().zip(&*other.species).all(|(one, two)| one.is_same_code(two));
        let differences = [
            (one.space != two.space, "the world's boundaries"),
            (one.steps_per_second != two.steps_per_second, "the length of a step"),
            (ObstacleLayout::of(one) != ObstacleLayout::of(two), "the count of obstacles, or whether any is rotated"),
            (one.waypoints().count() != two.waypoints().count(), "the count of path points"),
            (emitted(one) != emitted(two), "who emits what"),
            (physics(one) != physics(two), "the passes that a scent's diffusion or wind takes"),
            (!same_kernels || searched(one) != searched(two), "the rules"),
        ];
        one.incompatible_change(two).or(differences.into_iter().find_map(|(differs, what)| differs.then_some(what)))
    }
}
