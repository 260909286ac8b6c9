//! Checks a rule against the scenario around it: the names that it uses, and the `[params]` that it reads.

use super::error::{CheckError, CheckResult, Within, check_count, check_formula, check_known, invalid};
use super::values::check_schema;
use crate::formula::Scope;
use crate::rules::{self, CheckContext, KINDS, KeyType, Number, Range, Rule, Value};
use crate::scenario::limits;
use crate::scenario::types::definition::Scenario;
use crate::scenario::types::forms::{self, REAL, RECEPTOR_KEYS};
use crate::scenario::types::species::Species;

pub(crate) fn check_rule(scenario: &Scenario, species: &Species, rule: &Rule) -> CheckResult {
    let Some(kind) = rules::kind(&rule.kind) else {
        return check_known("kind of rule", &rule.kind, KINDS.iter().map(|kind| kind.name)).within("kind");
    };
    let scope = scenario.scope_of(species);
    let weight = if let Number::Param(text) = &rule.weight { Some(text) } else { None };
    for (key, formula) in [("weight", weight), ("if", rule.condition.as_ref()), ("speed", rule.speed.as_ref())] {
        formula.map_or(Ok(()), |text| check_formula(scope.formula(text))).within(key)?;
    }
    for (name, value) in &rule.keys {
        match kind.key(name) {
            Some(key) if key.holds == KeyType::Vector => check_vector(scenario, &scope, value),
            Some(key) => check_value(scenario, key.holds, value),
            None => invalid("is a field of `Rule`, not one of its kind's keys"),
        }
        .within(name.as_str())?;
    }
    let species_names: Vec<&str> = scenario.species_names().collect();
    let context = CheckContext { params: &scenario.params, species_names: &species_names };
    (kind.check)(rule, &context).or_else(|(key, message)| invalid(message).within(key))
}

fn check_vector(scenario: &Scenario, scope: &Scope<'_>, value: &Value) -> CheckResult {
    let (parts, axes) = (value.parts(), scenario.world.size.len());
    if parts.len() != axes {
        return invalid(format!("must have {axes} parts in this world, not {}", parts.len()));
    }
    parts.iter().enumerate().try_for_each(|(index, part)| match part {
        Number::Fixed(_) => Ok(()),
        Number::Param(text) => check_formula(scope.formula(text)).within(index),
    })
}

fn check_value(scenario: &Scenario, holds: KeyType, value: &Value) -> CheckResult {
    match (holds, value) {
        (KeyType::Number(_), Value::Number(_))
        | (KeyType::File | KeyType::Points, Value::Text(_))
        | (KeyType::Switch, Value::Switch(_)) => Ok(()),
        (KeyType::Number(range), Value::Text(name)) => param(scenario, name, range),
        (KeyType::Choice(words), Value::Text(word)) => check_known("choice", word, words.iter().copied()),
        (KeyType::Scent, Value::Text(name)) => scenario.check_scent_name(name),
        (KeyType::Path, Value::Text(name)) => scenario.check_path_name(name),
        (KeyType::Subject, Value::Text(name)) => {
            let actors = scenario.actors.iter().map(|actor| actor.name.as_str());
            check_known("actor or species", name, actors.chain(scenario.species_names()))
        }
        (KeyType::SpeciesList, Value::Names(names)) => names.iter().enumerate().try_for_each(|(index, name)| {
            check_known("species", name, scenario.species_names()).within(index)?;
            if names[..index].contains(name) { invalid(format!("lists `{name}` twice")) } else { Ok(()) }
        }),
        (KeyType::SpeciesList, _) => invalid("must be a list of species"),
        (KeyType::Receptors, Value::Receptors(receptors)) => receptors.iter().enumerate().try_for_each(|(index, r)| {
            let mut numbers = [&r.distance, &r.yaw, &r.pitch, &r.size].into_iter().zip(RECEPTOR_KEYS);
            numbers.try_for_each(|(value, (key, range, _))| number(scenario, value, range).within(key)).within(index)
        }),
        (KeyType::Numbers, Value::Numbers(numbers)) => {
            check_count(numbers.len(), limits::CUSTOM_PARAMS, "names")?;
            numbers.iter().try_for_each(|(name, value)| {
                identifier(name).and_then(|()| number(scenario, value, REAL)).within(name.as_str())
            })
        }
        _ => invalid("holds the wrong type of value"),
    }
}

fn number(scenario: &Scenario, number: &Number, range: Range) -> CheckResult {
    match number {
        Number::Fixed(_) => Ok(()),
        Number::Param(name) => param(scenario, name, range),
    }
}

fn param(scenario: &Scenario, name: &str, range: Range) -> CheckResult {
    let Some(&value) = scenario.params.get(name) else {
        return check_known("number in [params]", name, scenario.params.keys().map(String::as_str));
    };
    if matches!(range, Range::Whole(..)) && scenario.ramps.contains_key(name) {
        return invalid(format!("is `params.{name}`, which has keyframes, but this number cannot change in a run"));
    }
    check_schema(&mut value.into(), &forms::number(range))
        .map_err(|error| CheckError { message: format!("is `params.{name}`, which here {}", error.message), ..error })
}

/// The names in a custom rule's `params` become fields of a WGSL struct.
fn identifier(name: &str) -> CheckResult {
    let shaped = name.starts_with(|first: char| first.is_ascii_alphabetic())
        && name.len() <= limits::NAME_LENGTH
        && name.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_');
    if !shaped {
        return invalid("must be a WGSL name: a letter, then letters, digits and `_`");
    }
    match naga::front::wgsl::parse_str(&format!("struct Probe {{ {name}: f32 }}")) {
        Ok(_) => Ok(()),
        Err(_) => invalid("is a reserved word in WGSL; choose another name"),
    }
}
