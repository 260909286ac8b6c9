//! From a rule as it was written to a typed one.

use std::collections::BTreeMap;

use super::query::{NeighborQuery, Selection, Target};
use super::rule::{Behavior, CustomRule, FollowScent, Rule};
use crate::error::{Error, Result};
use crate::scenario::{self, Scenario, Value, decode_text};

/// A radius that no world reaches, and whose square is still a float32.
const ANY_RANGE: f64 = 1e18;

/// The index of a name, or an error that lists the names.
pub(super) fn index_of<'a>(what: &str, name: &str, names: impl Iterator<Item = &'a String>) -> Result<usize> {
    let names: Vec<_> = names.map(String::as_str).collect();
    names.iter().position(|known| *known == name).ok_or_else(|| {
        let known = if names.is_empty() { "none".to_owned() } else { format!("`{}`", names.join("`, `")) };
        Error::input(format!("no {what} is called `{name}`; the scenario has {known}"))
    })
}

fn half_cosine(view: f64) -> f64 {
    if view >= 360.0 { -2.0 } else { (view / 2.0).to_radians().cos() }
}

/// One rule of a valid scenario.
pub(super) struct RuleResolver<'a> {
    pub scenario: &'a Scenario,
    pub species: usize,
    pub rule: &'a scenario::Rule,
}

impl RuleResolver<'_> {
    pub fn resolve(&self) -> Result<Rule> {
        let conditions = self.scenario.species[self.species].emit.iter().filter_map(|emit| emit.when.as_deref());
        let behavior = self.behavior()?;
        Ok(Rule {
            query: self.query(&behavior)?,
            behavior,
            weight: self.rule.weight.resolve(&self.scenario.params),
            priority: self.rule.priority,
            gates: conditions.enumerate().map(|(bit, name)| u32::from(name == self.rule.name()) << bit).sum(),
        })
    }

    fn behavior(&self) -> Result<Behavior> {
        let scenario = self.scenario;
        Ok(match self.rule.kind.as_str() {
            "separation" => Behavior::Separation { radius: self.number("radius")? },
            "alignment" => Behavior::Alignment,
            "cohesion" => Behavior::Cohesion { inner: self.number("inner")?, radius: self.number("radius")? },
            "centering" => Behavior::Centering,
            "regroup" => Behavior::Regroup { beyond: self.number("beyond")? },
            "contain" => Behavior::Contain { margin: self.number("margin")? },
            "flee" => Behavior::Flee { away: self.number("away")? },
            "pursue" => Behavior::Pursue { catch: self.optional("catch") },
            "follow_scent" => Behavior::FollowScent(FollowScent {
                scent: index_of("scent", self.text("scent")?, scenario.scents.iter().map(|scent| &scent.name))?,
                receptors: (self.rule)
                    .receptors(&scenario.params, scenario.species[self.species].ground || scenario.world.is_flat()),
                threshold: self.number("threshold")?,
                memory: self.number("memory")?,
                jitter: self.number("jitter")?,
                adds_angles: self.rule.text("response").is_some_and(|word| word.eq_ignore_ascii_case("any")),
            }),
            "wander" => Behavior::Wander { interval: self.number("interval")? },
            "avoid" => Behavior::Avoid { distance: self.number("distance")? },
            "follow_path" => Behavior::FollowPath {
                path: index_of("path", self.text("path")?, scenario.paths.iter().map(|path| &path.name))?,
                radius: self.number("radius")?,
            },
            "follow_leader" => Behavior::FollowLeader { distance: self.number("distance")? },
            "vicsek" => Behavior::Vicsek,
            "couzin" => Behavior::Couzin {
                repulsion: self.number("repulsion")?,
                orientation: self.number("orientation")?,
                half_cosine: half_cosine(self.number("view")?),
            },
            "custom" => Behavior::Custom(self.custom()?),
            other => return Err(Error::input(format!("no rule is called `{other}`"))),
        })
    }

    fn custom(&self) -> Result<CustomRule> {
        let file = self.text("file")?;
        let mut params = BTreeMap::from_iter(self.optional("radius").map(|radius| ("radius".to_owned(), radius)));
        if let Some(Value::Numbers(own)) = self.rule.keys.get("params") {
            params.extend(own.iter().map(|(name, number)| (name.clone(), number.resolve(&self.scenario.params))));
        }
        let source = decode_text(self.scenario.files.get(file).map_or(&[], |bytes| bytes));
        Ok(CustomRule { file: file.to_owned(), source: source.into(), params })
    }

    fn query(&self, behavior: &Behavior) -> Result<Option<NeighborQuery>> {
        Ok(match behavior {
            Behavior::Flee { .. } => Some(self.nearest_of("from")?),
            Behavior::Pursue { .. } => Some(self.nearest_of("target")?),
            Behavior::FollowLeader { .. } => Some(self.nearest_of("leader")?),
            Behavior::Regroup { .. } => {
                self.neighborhood()?.map(|it| NeighborQuery { selection: Selection::One, ..it })
            }
            // Its zone of repulsion has no blind angle, so the rule applies the cone itself.
            Behavior::Couzin { .. } => self.neighborhood()?.map(|it| NeighborQuery { half_cosine: None, ..it }),
            _ => self.neighborhood()?,
        })
    }

    /// The neighbors that its radius, `view`, `nearest` and `of` select, if it is a rule that has neighbors.
    pub fn neighborhood(&self) -> Result<Option<NeighborQuery>> {
        let radius = match self.behavior()? {
            Behavior::Couzin { .. } => self.optional("attraction"),
            Behavior::Separation { .. }
            | Behavior::Alignment
            | Behavior::Cohesion { .. }
            | Behavior::Centering
            | Behavior::Regroup { .. }
            | Behavior::Vicsek
            | Behavior::Custom(_) => self.optional("radius"),
            _ => None,
        };
        let Some(radius) = radius else { return Ok(None) };
        let mut species = match self.rule.keys.get("of") {
            Some(Value::Names(names)) => names.iter().map(|name| self.species_named(name)).collect::<Result<_>>()?,
            Some(Value::Text(name)) => vec![self.species_named(name)?],
            _ => vec![self.species],
        };
        species.sort_unstable();
        species.dedup();
        let selection = self.optional("nearest").map_or(Selection::All, |count| Selection::Nearest(count as u32));
        Ok(Some(NeighborQuery { target: Target::Species(species), radius, selection, half_cosine: self.cone() }))
    }

    /// The actor that this key names, or the nearest agent of the species that it names.
    fn nearest_of(&self, key: &str) -> Result<NeighborQuery> {
        let name = self.text(key)?;
        let target = match self.scenario.actors.iter().position(|actor| actor.name == name) {
            Some(actor) => Target::Actor(actor),
            None => Target::Species(vec![self.species_named(name)?]),
        };
        let radius = self.optional("radius").unwrap_or(ANY_RANGE);
        Ok(NeighborQuery { target, radius, selection: Selection::One, half_cosine: self.cone() })
    }

    /// Only a rule that states a `view` pays for testing it.
    fn cone(&self) -> Option<f64> {
        self.rule.keys.get("view").and(self.optional("view")).map(half_cosine)
    }

    fn species_named(&self, name: &str) -> Result<usize> {
        index_of("species", name, self.scenario.species.iter().map(|species| &species.name))
    }

    fn optional(&self, key: &str) -> Option<f64> {
        self.rule.number(key, &self.scenario.params)
    }

    fn number(&self, key: &str) -> Result<f64> {
        self.optional(key).ok_or_else(|| self.missing(key))
    }

    fn text(&self, key: &str) -> Result<&str> {
        self.rule.text(key).ok_or_else(|| self.missing(key))
    }

    fn missing(&self, key: &str) -> Error {
        Error::input(format!("a `{}` rule needs `{key}`", self.rule.kind))
    }
}
