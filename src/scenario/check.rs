//! Checks the parts of a scenario against each other, once each value has passed the schema.

use std::collections::BTreeSet;

use super::conform::{conform, parse_number};
use super::fault::{Checked, Within, each, fault, known, printable};
use super::schema::SCHEMA;
use super::{Actor, Emit, Obstacle, Rule, Scenario, Shape, Spawn, Species, check_rule, limits};
use crate::Result;

impl Scenario {
    /// Checks everything but the contents of the files that it names.
    pub fn validate(&self) -> Result<()> {
        let mut tree = self.tree();
        let checked = conform(&mut tree, &SCHEMA).and_then(|()| self.check()).and_then(|()| self.check_files());
        Ok(checked.map_err(|fault| fault.diagnostic(&tree))?)
    }

    pub(super) fn check(&self) -> Checked {
        let axes = self.world.size.len();
        if ![1, axes].contains(&self.world.boundary.len()) {
            return fault(format!("takes one value, or one for each of the {axes} axes"))
                .within("boundary")
                .within("world");
        }
        self.check_names()?;
        self.check_totals()?;
        each("scent", &self.scents, |scent| self.vector("wind", scent.wind.as_deref()))?;
        each("path", &self.paths, |path| each("points", &path.points, |point| self.axes(point)))?;
        each("actor", &self.actors, |actor| self.check_actor(actor))?;
        each("obstacle", &self.obstacles, |obstacle| self.check_obstacle(obstacle))?;
        each("species", &self.species, |species| self.check_species(species))?;
        self.check_camera().within("camera")?;
        match self.scenery.sky.len() {
            0 | 1 | 6 => Ok(()),
            _ => fault("takes one panorama or six faces").within("sky").within("scenery"),
        }
    }

    fn check_names(&self) -> Checked {
        at_most(self.params.len(), limits::PARAMS, "names").within("params")?;
        for name in self.params.keys() {
            let numeric = if parse_number(name).is_some() { fault("a name cannot be a number") } else { Ok(()) };
            check_name(name).and(numeric).within(name.as_str()).within("params")?;
        }
        unique("scent", self.scents.iter().map(|scent| Some(&scent.name)))?;
        unique("path", self.paths.iter().map(|path| Some(&path.name)))?;
        unique("obstacle", self.obstacles.iter().map(|obstacle| obstacle.name.as_ref()))?;
        unique("actor", self.actors.iter().map(|actor| Some(&actor.name)))?;
        unique("species", self.species.iter().map(|species| Some(&species.name)))?;
        each("actor", &self.actors, |actor| match self.species_names().any(|name| name == actor.name) {
            true => fault("a species has this name too, so a rule could mean either").within("name"),
            false => Ok(()),
        })
    }

    fn check_totals(&self) -> Checked {
        let (agents, limit) = (self.total_agents(), limits::AGENTS);
        if agents > limit.into() {
            return fault(format!("{agents} agents in all are past the limit of {limit}")).within("species");
        }
        let points = self.paths.iter().map(|path| path.points.len()).sum();
        at_most(points, limits::PATH_POINTS, "points in all").within("path")?;
        let cells_of = |cell: f64| self.world.scent_cells(cell).map(f64::from).iter().product::<f64>();
        let mut room = limits::SCENT_CELLS as f64;
        each("scent", &self.scents, |scent| {
            let cells = cells_of(scent.cell);
            if cells <= room {
                room -= cells;
                return Ok(());
            }
            let preferred = (-6..=12).flat_map(|power| [1, 2, 3, 5].map(|digit| format!("{digit}e{power}")));
            let fits = preferred.filter_map(|cell| cell.parse().ok()).find(|&cell| cells_of(cell) <= room);
            let advice = fits.map_or(String::new(), |cell: f64| format!("; a cell of {cell} would fit"));
            let limit = limits::SCENT_CELLS;
            fault(format!("makes {cells:.3e} cells, past the limit of {limit} for all scents{advice}")).within("cell")
        })
    }

    pub(super) fn species_names(&self) -> impl Iterator<Item = &str> + Clone {
        self.species.iter().map(|species| species.name.as_str())
    }

    pub(super) fn known_scent(&self, name: &str) -> Checked {
        known("scent", name, self.scents.iter().map(|scent| scent.name.as_str()))
    }

    pub(super) fn known_path(&self, name: &str) -> Checked {
        known("path", name, self.paths.iter().map(|path| path.name.as_str()))
    }

    fn axes(&self, vector: &[f64]) -> Checked {
        let (axes, world) = if self.world.is_flat() { (2, "a flat world") } else { (3, "a box") };
        match vector.len() {
            count if count == axes => Ok(()),
            count => fault(format!("must have {axes} numbers in {world}, not {count}")),
        }
    }

    fn vector(&self, key: &str, vector: Option<&[f64]>) -> Checked {
        vector.map_or(Ok(()), |vector| self.axes(vector)).within(key)
    }

    fn inside(&self, point: &[f64]) -> Checked {
        self.axes(point)?;
        for (axis, (&number, name)) in point.iter().zip(["x", "y", "z"]).enumerate() {
            let (low, high) = self.world.span(axis);
            if !(low..=high).contains(&number) {
                return fault(format!("is outside the world, where {name} runs from {low} to {high}"));
            }
        }
        Ok(())
    }

    fn check_actor(&self, actor: &Actor) -> Checked {
        match (&actor.position, &actor.path) {
            (Some(position), None) => self.inside(position).within("position")?,
            (None, Some(path)) => self.known_path(path).within("path")?,
            (None, None) => return fault("needs a `position` or a `path`"),
            (Some(_), Some(_)) => return fault("an actor takes a `position` or a `path`, not both").within("position"),
        }
        if let Some(prey) = &actor.chase {
            known("species", prey, self.species_names()).within("chase")?;
        }
        each("emit", &actor.emit, |emit| match emit.when {
            Some(_) => fault("names a rule, and an actor has none").within("when"),
            None => self.known_scent(&emit.scent).within("scent"),
        })
    }

    fn check_obstacle(&self, obstacle: &Obstacle) -> Checked {
        let (shape, needed): (_, &[_]) = match obstacle.shape {
            Shape::Sphere => ("sphere", &["radius"]),
            Shape::Box => ("box", &["size"]),
            Shape::Cylinder if self.world.is_flat() && obstacle.height.is_none() => ("cylinder", &["radius"]),
            Shape::Cylinder => ("cylinder", &["radius", "height"]),
        };
        let given = [obstacle.radius.is_some(), obstacle.size.is_some(), obstacle.height.is_some()];
        for (key, given) in ["radius", "size", "height"].into_iter().zip(given) {
            if given != needed.contains(&key) {
                let problem = if given { "does not apply" } else { "is missing" };
                return fault(format!("{problem}; a {shape} takes `{}`", needed.join("` and `"))).within(key);
            }
        }
        self.vector("center", Some(&obstacle.center))?;
        self.vector("size", obstacle.size.as_deref())
    }

    fn check_species(&self, species: &Species) -> Checked {
        let (slowest, fastest) = species.speed.limits();
        if slowest > fastest {
            return fault(format!("is [min, max], but {slowest} is above {fastest}")).within("speed");
        }
        if let Spawn::Ball { center, .. } = &species.spawn {
            self.inside(center).within("center").within("spawn")?;
        }
        unique("rule", species.rules.iter().map(|rule| rule.name.as_ref()))?;
        each("rule", &species.rules, |rule| check_rule::check(self, rule))?;
        let conditional = species.emit.iter().filter(|emit| emit.when.is_some()).count();
        at_most(conditional, limits::CONDITIONAL_EMITS, "entries with a `when`").within("emit")?;
        each("emit", &species.emit, |emit| self.check_emit(emit, &species.rules))
    }

    fn check_emit(&self, emit: &Emit, rules: &[Rule]) -> Checked {
        self.known_scent(&emit.scent).within("scent")?;
        let Some(when) = &emit.when else { return Ok(()) };
        match rules.iter().filter(|rule| rule.name() == when).count() {
            0 | 1 => known("rule of this species", when, rules.iter().map(Rule::name)),
            _ => fault(format!("several rules are called `{when}`; give one a `name`")),
        }
        .within("when")
    }

    fn check_camera(&self) -> Checked {
        const SAME_POINT: &str = "is the camera's own position, so it gives no direction";
        if self.camera.position.is_some() && self.camera.position == self.camera.look_at {
            return fault(SAME_POINT).within("look_at");
        }
        let mut last = f64::NEG_INFINITY;
        each("keyframe", &self.camera.keyframes, |keyframe| {
            if keyframe.time <= last {
                return fault(format!("must be later than the keyframe before it, at {last}")).within("time");
            }
            last = keyframe.time;
            if keyframe.position == keyframe.look_at { fault(SAME_POINT).within("look_at") } else { Ok(()) }
        })
    }
}

pub(super) fn at_most(count: usize, limit: usize, what: &str) -> Checked {
    if count > limit { fault(format!("has {count} {what}, past the limit of {limit}")) } else { Ok(()) }
}

fn check_name(name: &str) -> Checked {
    if name.is_empty() || name != name.trim() || name.chars().any(char::is_control) {
        return fault("a name cannot be empty, start or end with a space, or hold a control character");
    }
    at_most(name.chars().count(), limits::NAME_LENGTH, "characters")
}

fn unique<'a>(key: &str, names: impl Iterator<Item = Option<&'a String>>) -> Checked {
    let mut seen = BTreeSet::new();
    each(key, &names.collect::<Vec<_>>(), |name| {
        match *name {
            Some(name) if !seen.insert(name) => {
                fault(format!("`{}` is used twice; each {key} needs a unique name", printable(name)))
            }
            Some(name) => check_name(name),
            None => Ok(()),
        }
        .within("name")
    })
}
