//! From a rule as it was written to a typed one.

use std::collections::BTreeMap;

use super::query::{NeighborQuery, Selection, Target, half_cosine};
use super::resolve_life::{formula, optional};
use super::rule::{Behavior, CustomRule, FollowScent, Goal, Rule};
use crate::error::{Error, Result};
use crate::formula::{Expression, Scope};
use crate::messages::index_of;
use crate::scenario::{self, Number, Scenario, Value, decode_text};

/// A radius that no world reaches, and whose square is still a float32.
const ANY_RANGE: f64 = 1e18;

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
            weight: self.expression(&self.rule.weight)?,
            condition: optional(&self.scope(), self.rule.condition.as_ref())?,
            speed: optional(&self.scope(), self.rule.speed.as_ref())?,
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
            "pursue" => Behavior::Pursue { catch: self.optional("catch"), kills: self.rule.is_on("kill") },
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
            "direction" => Behavior::Direction(self.vector("vector")?),
            "seek" => Behavior::Seek {
                goal: match self.rule.text("points") {
                    Some(file) => Goal::Points(file.to_owned()),
                    None => Goal::Point(self.vector("point")?),
                },
                arrive: self.optional("arrive"),
            },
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

    fn scope(&self) -> Scope<'_> {
        self.scenario.scope_of(&self.scenario.species[self.species])
    }

    fn expression(&self, number: &Number) -> Result<Expression> {
        match number {
            Number::Fixed(number) => Ok(Expression::Number(*number)),
            Number::Param(text) => formula(&self.scope(), text),
        }
    }

    /// A flat world's gets a third part of 0.
    fn vector(&self, key: &str) -> Result<[Expression; 3]> {
        let parts = self.rule.keys.get(key).ok_or_else(|| self.missing(key))?.parts();
        let part = |axis: usize| self.expression(parts.get(axis).unwrap_or(&Number::Fixed(0.0)));
        Ok([part(0)?, part(1)?, part(2)?])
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
