//! A scenario with its species' kernels generated, ready to run alone or packed with others.

use std::sync::Arc;

use crate::error::Result;
use crate::model::{Measure, Model};
use crate::scenario::Scenario;
use crate::sim::life::LifeKernels;
use crate::sim::scent::PhysicsPlan;
use crate::sim::state::obstacles::ObstacleLayout;
use crate::sim::state::world::table_rows;
use crate::sim::steering::{Numbers, SpeciesKernels};

#[derive(Clone)]
pub(crate) struct CompiledWorld {
    pub(crate) scenario: Scenario,
    /// A param that changes with time has its greatest value here.
    pub(crate) model: Model,
    pub(in crate::sim) species: Arc<[SpeciesKernels]>,
    pub(in crate::sim) life: Arc<LifeKernels>,
    /// What its kernels read of each row of the table.
    pub(crate) numbers: Vec<Vec<f32>>,
}

fn generate(model: &Model) -> Result<(Vec<SpeciesKernels>, LifeKernels, Vec<Vec<f32>>)> {
    let mut rows = Vec::from_iter((0..table_rows(model)).map(|_| Numbers::default()));
    let species = (0..model.species.len()).map(|index| SpeciesKernels::new(model, index, &mut rows[index]));
    let species = species.collect::<Result<Vec<_>>>()?;
    let life = LifeKernels::new(model, species.iter().map(|species| &species.record), &mut rows);
    Ok((species, life, rows.into_iter().map(|row| row.values).collect()))
}

pub(crate) fn models(worlds: &[CompiledWorld]) -> Vec<&Model> {
    worlds.iter().map(|world| &world.model).collect()
}

impl CompiledWorld {
    pub fn new(mut scenario: Scenario) -> Result<Self> {
        scenario.settle()?;
        let mut model = Model::new(&scenario)?;
        if !scenario.ramps.is_empty() {
            model = model.with_params_of(&scenario.with_ramped(&scenario.ramped_peaks()))?;
        }
        let (species, life, numbers) = generate(&model)?;
        Ok(Self { scenario, model, species: species.into(), life: life.into(), numbers })
    }

    /// The model and its numbers while the params that have keyframes have these values.
    pub(crate) fn with_ramped(&self, values: &[f64]) -> (Model, Vec<Vec<f32>>) {
        let model = (!values.is_empty()).then(|| self.model.with_params_of(&self.scenario.with_ramped(values)));
        // Whatever could fail is the same for all values, and has been done for the greatest.
        let changed = model.and_then(|model| model.and_then(|model| Ok((generate(&model)?.2, model))).ok());
        changed.map_or_else(|| (self.model.clone(), self.numbers.clone()), |(numbers, model)| (model, numbers))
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
        let kinds = |model: &Model| {
            let kind = |measure: &Measure| match *measure {
                Measure::Scent(scent) => (scent, None),
                Measure::Agents { species, reduction, .. } => (species, Some(reduction)),
            };
            let newcomers = model.species.iter().map(|it| it.life.birth.is_some() || it.life.inflow.is_some());
            (Vec::from_iter(model.measures.iter().map(kind)), Vec::from_iter(newcomers))
        };
        let differences = [
            (one.space != two.space, "the world's boundaries"),
            (one.steps_per_second != two.steps_per_second, "the length of a step"),
            (ObstacleLayout::of(one) != ObstacleLayout::of(two), "the count of obstacles, or whether any is rotated"),
            (one.waypoints().count() != two.waypoints().count(), "the count of path points"),
            (emitted(one) != emitted(two), "who emits what"),
            (physics(one) != physics(two), "the passes that a scent's diffusion or wind takes"),
            (!same_kernels || searched(one) != searched(two), "the rules"),
            (!self.life.is_same_code(&other.life) || kinds(one) != kinds(two), "the formulas or the measures"),
        ];
        one.incompatible_change(two).or(differences.into_iter().find_map(|(differs, what)| differs.then_some(what)))
    }
}
