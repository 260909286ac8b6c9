//! From a scenario to its model.

use super::parts::{Actor, Emitter, Model, Path, Scent, Species, Start};
use super::query::{NeighborQuery, Selection, Target};
use super::resolve_rule::{RuleResolver, index_of};
use super::rule::Behavior;
use super::space::Space;
use crate::error::Result;
use crate::scenario::{self, Scenario, Spawn};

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
            (0..scenario.species.len()).map(|index| species(scenario, index)).collect::<Result<Vec<_>>>()?;
        add_hunters(&mut species);
        Ok(Self {
            seed: scenario.seed,
            steps_per_second: scenario.steps_per_second,
            space: Space::of(world),
            neighbor_budget: world.neighbor_budget,
            species,
            scents: scenario.scents.iter().map(|it| scent(it, world)).collect(),
            actors: scenario.actors.iter().map(|it| actor(scenario, it)).collect::<Result<_>>()?,
            paths: scenario.paths.iter().map(path).collect(),
            obstacles: scenario.solids()?,
        })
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

fn species(scenario: &Scenario, index: usize) -> Result<Species> {
    let species = &scenario.species[index];
    let resolvers = || species.enabled_rules().map(|rule| RuleResolver { scenario, species: index, rule });
    let neighborhoods = resolvers().filter_map(|rule| rule.neighborhood().transpose()).collect::<Result<Vec<_>>>()?;
    let contents = |file: &str| scenario.files.get(file).cloned().unwrap_or_default();
    Ok(Species {
        name: species.name.clone(),
        count: species.count,
        speed: species.speed,
        turn_rate: species.turn_rate,
        acceleration: species.acceleration,
        inertia: species.inertia,
        noise: species.noise,
        noise_shape: species.noise_shape,
        on_ground: species.ground,
        start: match &species.spawn {
            Spawn::Anywhere => Start::Anywhere,
            Spawn::Ball { center, radius } => Start::Ball { center: scenario.world.to_world(center), radius: *radius },
            Spawn::File(file) => Start::Table((contents(file), None)),
            Spawn::Table(table) => Start::Table((contents(&table.file), Some(table.clone()))),
        },
        emitters: emitters(scenario, &species.emit)?,
        rules: resolvers().map(|rule| rule.resolve()).collect::<Result<_>>()?,
        hunters: Vec::new(),
        census: neighborhoods
            .into_iter()
            .reduce(|widest, next| if next.radius > widest.radius { next } else { widest }),
    })
}

/// Prey do the looking, so each `catch` becomes a query of the prey's.
fn add_hunters(species: &mut [Species]) {
    for hunter in 0..species.len() {
        for rule in species[hunter].rules.clone() {
            let (Behavior::Pursue { catch: Some(radius) }, Some(query)) = (rule.behavior, rule.query) else { continue };
            let Target::Species(prey) = query.target else { continue };
            let target = Target::Species(vec![hunter]);
            species[prey[0]].hunters.push(NeighborQuery {
                target,
                radius,
                selection: Selection::One,
                half_cosine: None,
            });
        }
    }
}

fn emitters(scenario: &Scenario, emits: &[scenario::Emit]) -> Result<Vec<Emitter>> {
    let emitter = |(index, emit): (usize, &scenario::Emit)| {
        let conditions_before = emits[..index].iter().filter(|emit| emit.when.is_some()).count();
        Ok(Emitter {
            scent: index_of("scent", &emit.scent, scenario.scents.iter().map(|scent| &scent.name))?,
            rate: emit.rate,
            radius: emit.radius,
            gate: u32::from(emit.when.is_some()) << conditions_before,
        })
    };
    emits.iter().enumerate().map(emitter).collect()
}

fn scent(scent: &scenario::Scent, world: &scenario::World) -> Scent {
    Scent {
        name: scent.name.clone(),
        cell: scent.cell,
        cells: world.scent_cells(scent.cell),
        half_life: scent.half_life,
        fade: scent.fade,
        diffusion: scent.diffusion,
        wind: scent.wind.as_ref().map(|wind| world.vector(wind)),
        saturation: scent.saturation,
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
        emitters: emitters(scenario, &actor.emit)?,
    })
}
