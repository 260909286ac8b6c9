//! Checks formulas, the keys of a species' life, and measures.

use std::collections::BTreeMap;

use super::error::{CheckResult, Within, check_count, check_each, check_formula, check_known, invalid};
use super::names::check_unique;
use super::rule::check_rule;
use crate::formula::{Scope, is_built_in, is_name};
use crate::scenario::limits;
use crate::scenario::types::definition::Scenario;
use crate::scenario::types::life::{Initial, Reduced, Sense};
use crate::scenario::types::measure::Measure;
use crate::scenario::types::scent::Emit;
use crate::scenario::types::species::Species;

/// The keys of a species that hold a number or a formula.
pub(crate) const FORMULA_KEYS: [&str; 4] = ["noise", "turn_rate", "acceleration", "inertia"];

fn optional(scope: &Scope<'_>, key: &str, formula: Option<&String>) -> CheckResult {
    formula.map_or(Ok(()), |text| check_formula(scope.formula(text))).within(key)
}

fn statements(scope: &Scope<'_>, key: &str, list: &[String]) -> CheckResult {
    check_count(list.len(), limits::STATEMENTS, "statements").within(key)?;
    check_each(key, list, |text| check_formula(scope.statement(text)))
}

fn variable(scope: &Scope<'_>, name: &str) -> CheckResult {
    check_known("variable of this species", name, scope.variables.iter().copied())
}

fn only<'a>(mut given: impl Iterator<Item = Reduced<'a>>, keys: &str) -> CheckResult<Reduced<'a>> {
    match (given.next(), given.next()) {
        (Some(one), None) => Ok(one),
        (Some((one, ..)), Some((other, ..))) => invalid(format!("`{one}` and `{other}` cannot be combined")),
        (None, _) => invalid(format!("needs one of {keys}")),
    }
}

fn check_variable((name, initial): &(String, Initial)) -> CheckResult {
    match initial {
        _ if !is_name(name) => invalid("a variable's name is a letter, then letters, digits and `_`"),
        _ if is_built_in(name) || name == "species" => invalid("is a built-in name; choose another"),
        Initial::Uniform([low, high]) if low > high => invalid(format!("is [low, high], but {low} is above {high}")),
        Initial::Normal([_, deviation]) if *deviation < 0.0 => invalid("its standard deviation cannot be negative"),
        _ => check_count(name.chars().count(), limits::NAME_LENGTH, "characters"),
    }
}

fn check_emitters(scope: &Scope<'_>, emits: &[Emit], expressions: &BTreeMap<String, String>) -> CheckResult {
    let mut rates = (0..).map(|index| expressions.get(&format!("emit/{index}/rate")));
    check_each("emit", emits, |emit| {
        optional(scope, "rate", rates.next().flatten()).and(optional(scope, "if", emit.condition.as_ref()))
    })
}

impl Scenario {
    pub(crate) fn check_formulas(&self) -> CheckResult {
        check_each("actor", &self.actors, |it| check_emitters(&self.scope_of_actors(), &it.emit, &it.expressions))?;
        check_each("species", &self.species, |species| self.check_life(species))?;
        check_unique("measure", self.measures.iter().map(|measure| Some(&measure.name)))?;
        check_each("measure", &self.measures, |measure| self.check_measure(measure))?;
        self.check_keyframes()
    }

    /// What must hold between numbers is linear, so it holds all along if it does at each keyframe.
    fn check_keyframes(&self) -> CheckResult {
        self.ramps.values().flatten().try_for_each(|&[time, _]| {
            let then = self.with_ramped(&self.ramped_values(time));
            let checked = check_each("species", &then.species, |species| {
                let (slowest, fastest) = species.speed.limits();
                if slowest > fastest {
                    return invalid(format!("is [min, max], but {slowest} is above {fastest}")).within("speed");
                }
                check_each("rule", &species.rules, |rule| check_rule(&then, species, rule))
            });
            checked.map_err(|mut error| {
                error.message += &format!(" (at {time} s)");
                error
            })
        })
    }

    fn check_life(&self, species: &Species) -> CheckResult {
        let (scope, life) = (&self.scope_of(species), &species.life);
        check_count(life.vars.len(), limits::VARIABLES, "variables").within("vars")?;
        for (index, entry) in life.vars.iter().enumerate() {
            let is_repeated = life.vars[..index].iter().any(|(name, _)| *name == entry.0);
            let checked = if is_repeated { invalid("is declared twice") } else { check_variable(entry) };
            checked.within(entry.0.as_str()).within("vars")?;
        }
        if life.capacity.is_some_and(|capacity| capacity < species.count) {
            return invalid(format!("is below the {} that the species starts with", species.count)).within("capacity");
        }
        FORMULA_KEYS.iter().try_for_each(|key| optional(scope, key, species.expressions.get(*key)))?;
        check_emitters(scope, &species.emit, &species.expressions)?;
        check_each("sense", &life.sense, |sense| self.check_sense(species, sense))?;
        check_each("take", &life.take, |take| {
            self.check_scent_name(&take.scent).within("scent")?;
            take.into.iter().try_for_each(|name| variable(scope, name)).within("into")?;
            optional(scope, "rate", Some(&take.rate)).and(optional(scope, "if", take.condition.as_ref()))
        })?;
        statements(scope, "update", &life.update)?;
        optional(scope, "die", life.die.as_ref())?;
        if let Some(birth) = &life.birth {
            let lists = statements(scope, "parent", &birth.parent).and(statements(scope, "child", &birth.child));
            optional(scope, "if", Some(&birth.condition)).and(lists).within("birth")?;
        }
        if let Some(color_by) = &species.color_by {
            let range = match color_by.range {
                Some([first, last]) if first as f32 == last as f32 => invalid("needs two different numbers"),
                _ => Ok(()),
            };
            optional(scope, "value", Some(&color_by.value)).and(range.within("range")).within("color_by")?;
        }
        Ok(())
    }

    fn check_sense(&self, species: &Species, sense: &Sense) -> CheckResult {
        variable(&self.scope_of(species), &sense.into).within("into")?;
        check_each("of", &sense.of, |name| check_known("species", name, self.species_names()))?;
        let (key, _, formula) = only(sense.over.given(), "`sum`, `mean`, `min` and `max`")?;
        let is_sensed = |other: &&Species| {
            if sense.of.is_empty() { other.name == species.name } else { sense.of.contains(&other.name) }
        };
        let mut sensed = self.species.iter().filter(is_sensed);
        sensed.try_for_each(|other| check_formula(self.scope_of_neighbor(other).formula(formula))).within(key)
    }

    fn check_measure(&self, measure: &Measure) -> CheckResult {
        if ["step", "time"].contains(&measure.name.as_str()) {
            return invalid("is a column that every series has; choose another name").within("name");
        }
        match (&measure.scent, &measure.species) {
            (Some(_), Some(_)) => invalid("`scent` and `species` cannot be combined"),
            (None, None) => invalid("needs a `scent` or a `species`"),
            (Some(scent), None) => match measure.given().next() {
                Some((key, ..)) => invalid("does not apply; a scent's measure is its whole amount").within(key),
                None => self.check_scent_name(scent).within("scent"),
            },
            (None, Some(name)) => {
                check_known("species", name, self.species_names()).within("species")?;
                let (key, _, formula) = only(measure.given(), "`sum`, `mean`, `min`, `max` and `std`")?;
                let mut named = self.species.iter().filter(|species| species.name == *name);
                named.try_for_each(|species| check_formula(self.scope_of(species).formula(formula))).within(key)
            }
        }
    }
}
