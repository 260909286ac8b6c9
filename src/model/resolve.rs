//! From a scenario to its model.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Vec3;

use super::life::Hunt;
use super::parts::{Actor, Emitter, Model, Path, Scent, Species, Start};
use super::query::{NeighborQuery, Selection, Target};
use super::resolve_life;
use super::resolve_rule::RuleResolver;
use super::rule::{Behavior, Goal};
use super::space::Space;
use crate::error::{Error, Result};
use crate::formula::Scope;
use crate::messages::index_of;
use crate::scenario::{self, Scenario, Spawn, limits};

impl Model {
    /// Validates the scenario and resolves it.
    pub fn new(scenario: &Scenario) -> Result<Self> {
        scenario.validate()?;
        let world = &scenario.world;
        let path = |path: &scenario::Path| Path {
            points: path.points.iter().map(|point| world.vector(point)).collect(),
            closed: path.closed,
        };
        let mut species =
            (0..scenario.species.len()).map(|index| species(scenario, index, None)).collect::<Result<Vec<_>>>()?;
        add_hunters(&mut species);
        let mut model = Self {
            seed: scenario.seed,
            steps_per_second: scenario.steps_per_second,
            space: Space::of(world),
            neighbor_budget: world.neighbor_budget,
            species,
            scents: scenario.scents.iter().map(|it| scent(it, scenario)).collect(),
            actors: scenario.actors.iter().map(|it| actor(scenario, it)).collect::<Result<_>>()?,
            paths: scenario.paths.iter().map(path).collect(),
            obstacles: scenario.solids()?,
            measures: scenario.measures.iter().map(|it| resolve_life::measure(scenario, it)).collect::<Result<_>>()?,
            point_sets: Vec::new(),
        };
        model.point_sets = point_sets(scenario, &model)?;
        model.find_needs(scenario)?;
        Ok(model)
    }

    /// This model for its own scenario with other values of the params. It checks nothing and reads no file again.
    pub fn with_params_of(&self, scenario: &Scenario) -> Result<Self> {
        let mut model = self.clone();
        for (index, old) in model.species.iter_mut().enumerate() {
            let needs = std::mem::take(&mut old.life.needs);
            *old = species(scenario, index, Some(old.census_rule))?;
            old.life.needs = needs;
        }
        add_hunters(&mut model.species);
        model.scents = scenario.scents.iter().map(|it| scent(it, scenario)).collect();
        model.actors = scenario.actors.iter().map(|it| actor(scenario, it)).collect::<Result<_>>()?;
        model.measures =
            scenario.measures.iter().map(|it| resolve_life::measure(scenario, it)).collect::<Result<_>>()?;
        Ok(model)
    }

    /// The index of the species of that name, or an error that lists the names.
    pub fn species_named(&self, name: &str) -> Result<usize> {
        index_of("species", name, self.species.iter().map(|species| &species.name))
    }

    pub fn scent_named(&self, name: &str) -> Result<usize> {
        index_of("scent", name, self.scents.iter().map(|scent| &scent.name))
    }

    pub fn actor_named(&self, name: &str) -> Result<usize> {
        index_of("actor", name, self.actors.iter().map(|actor| &actor.name))
    }
}

/// Its hunters and its needs are left for when all species are known.
fn species(scenario: &Scenario, index: usize, census_rule: Option<usize>) -> Result<Species> {
    let species = &scenario.species[index];
    let resolvers = || species.enabled_rules().map(|rule| RuleResolver { scenario, species: index, rule });
    let neighborhoods = resolvers().filter_map(|rule| rule.neighborhood().transpose()).collect::<Result<Vec<_>>>()?;
    let is_wider = |widest: usize, next: usize| neighborhoods[next].radius > neighborhoods[widest].radius;
    let widest = || (0..neighborhoods.len()).fold(0, |widest, next| if is_wider(widest, next) { next } else { widest });
    let census_rule = census_rule.unwrap_or_else(widest);
    let contents = |file: &str| scenario.files.get(file).cloned().unwrap_or_default();
    Ok(Species {
        name: species.name.clone(),
        count: species.count,
        capacity: species.capacity(),
        speed: species.speed,
        turn_rate: species.turn_rate,
        acceleration: species.acceleration,
        inertia: species.inertia,
        noise: species.noise,
        noise_shape: species.noise_shape,
        own_numbers: resolve_life::own_numbers(scenario, species)?,
        max_pitch: species.max_pitch,
        on_ground: species.ground,
        start: match &species.spawn {
            Spawn::Anywhere => Start::Anywhere,
            Spawn::Ball { center, radius } => Start::Ball { center: scenario.world.to_world(center), radius: *radius },
            Spawn::File(file) => Start::Table((contents(file), None)),
            Spawn::Table(table) => Start::Table((contents(&table.file), Some(table.clone()))),
        },
        emitters: emitters(scenario, &scenario.scope_of(species), &species.emit, &species.expressions)?,
        rules: resolvers().map(|rule| rule.resolve()).collect::<Result<_>>()?,
        hunters: Vec::new(),
        census: neighborhoods.get(census_rule).cloned(),
        census_rule,
        life: resolve_life::life(scenario, index)?,
        color_by: resolve_life::color_by(scenario, species)?,
    })
}

/// Prey do the looking, so each `catch` becomes a query of the prey's.
fn add_hunters(all: &mut [Species]) {
    for species in 0..all.len() {
        for (index, rule) in all[species].rules.clone().into_iter().enumerate() {
            let (Behavior::Pursue { catch: Some(radius), kills }, Some(query)) = (rule.behavior, rule.query) else {
                continue;
            };
            let Target::Species(prey) = query.target else { continue };
            // The nearest hunter may be one that is not hunting.
            let selection = if rule.condition.is_some() { Selection::All } else { Selection::One };
            let query = NeighborQuery { target: Target::Species(vec![species]), radius, selection, half_cosine: None };
            all[prey[0]].hunters.push(Hunt { query, species, rule: index, kills, condition: rule.condition });
        }
    }
}

fn point_sets(scenario: &Scenario, model: &Model) -> Result<Vec<(String, Arc<[Vec3]>)>> {
    let mut sets: Vec<(String, Arc<[Vec3]>)> = Vec::new();
    for behavior in model.behaviors() {
        let Behavior::Seek { goal: Goal::Points(file), .. } = behavior else { continue };
        if sets.iter().all(|(known, _)| known != file) {
            sets.push((file.clone(), scenario.points_of(file)?.into()));
        }
        if sets.iter().map(|(_, points)| points.len()).sum::<usize>() > limits::SEEK_POINTS {
            return Err(Error::input(format!("with {file}, the points are past the limit of {}", limits::SEEK_POINTS)));
        }
    }
    Ok(sets)
}

fn emitters(
    scenario: &Scenario,
    scope: &Scope<'_>,
    emits: &[scenario::Emit],
    expressions: &BTreeMap<String, String>,
) -> Result<Vec<Emitter>> {
    let emitter = |(index, (rate, formulas))| {
        let emit: &scenario::Emit = &emits[index];
        let conditions_before = emits[..index].iter().filter(|emit| emit.when.is_some()).count();
        Ok(Emitter {
            scent: index_of("scent", &emit.scent, scenario.scents.iter().map(|scent| &scent.name))?,
            rate,
            radius: emit.radius,
            gate: u32::from(emit.when.is_some()) << conditions_before,
            formulas,
        })
    };
    resolve_life::emitter_rates(scenario, scope, emits, expressions)?.into_iter().enumerate().map(emitter).collect()
}

fn scent(scent: &scenario::Scent, scenario: &Scenario) -> Scent {
    let (world, mut named) = (&scenario.world, scent.expressions.iter());
    Scent {
        name: scent.name.clone(),
        cell: scent.cell,
        cells: world.scent_cells(scent.cell),
        half_life: scent.half_life,
        fade: scent.fade,
        diffusion: scent.diffusion,
        wind: scent.wind.as_ref().map(|wind| world.vector(wind)),
        wind_changes: named.any(|(key, param)| key.starts_with("wind") && scenario.ramps.contains_key(param)),
        saturation: scent.saturation,
        regrow: scent.regrow,
        blocked: scent.blocked,
    }
}

fn actor(scenario: &Scenario, actor: &scenario::Actor) -> Result<Actor> {
    let path = |name: &str| index_of("path", name, scenario.paths.iter().map(|path| &path.name));
    let prey = |name: &str| index_of("species", name, scenario.species.iter().map(|species| &species.name));
    Ok(Actor {
        name: actor.name.clone(),
        position: scenario.world.vector(actor.position.as_deref().unwrap_or_default()),
        path: actor.path.as_deref().map(path).transpose()?,
        chase: actor.chase.as_deref().map(prey).transpose()?,
        speed: actor.speed,
        emitters: emitters(scenario, &scenario.scope_of_actors(), &actor.emit, &actor.expressions)?,
    })
}
