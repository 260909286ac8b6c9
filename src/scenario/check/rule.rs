//! Checks a rule against the scenario around it: the names that it uses, and its formulas.

use super::error::{CheckResult, Within, check_count, check_formula, check_known, invalid};
use crate::formula::Scope;
use crate::rules::shared::{KeyType, Rule, Value};
use crate::rules::{KINDS, kind_of};
use crate::scenario::limits;
use crate::scenario::types::definition::Scenario;
use crate::scenario::types::species::Species;

pub(super) fn check_rule(scenario: &Scenario, species: &Species, rule: &Rule) -> CheckResult {
    let Some(kind) = kind_of(rule) else {
        return check_known("kind of rule", &rule.kind, KINDS.iter().map(|kind| kind.name)).within("kind");
    };
    let scope = scenario.scope_of(species);
    for (key, formula) in
        [("weight", Some(&rule.weight)), ("if", rule.condition.as_ref()), ("speed", rule.speed.as_ref())]
    {
        check_formula(&scope, formula).within(key)?;
    }
    rule.keys.iter().try_for_each(|(name, value)| {
        match kind.key(name) {
            Some(key) if key.holds == KeyType::Vector => check_vector(scenario, &scope, value),
            Some(key) => check_value(scenario, key.holds, value),
            None => invalid("is a field of `Rule`, not one of its kind's keys"),
        }
        .within(name.as_str())
    })
}

fn check_vector(scenario: &Scenario, scope: &Scope<'_>, value: &Value) -> CheckResult {
    let (parts, axes) = (value.parts(), scenario.world.size.len());
    if parts.len() != axes {
        return invalid(format!("must have {axes} parts in this world, not {}", parts.len()));
    }
    parts.iter().enumerate().try_for_each(|(index, part)| check_formula(scope, Some(part)).within(index))
}

fn check_value(scenario: &Scenario, holds: KeyType, value: &Value) -> CheckResult {
    match (holds, value) {
        (KeyType::Number(_), Value::Number(_) | Value::Text(_))
        | (KeyType::Receptors, Value::Receptors(_))
        | (KeyType::File | KeyType::Points, Value::Text(_))
        | (KeyType::Switch, Value::Switch(_)) => Ok(()),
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
        (KeyType::Numbers, Value::Numbers(numbers)) => {
            check_count(numbers.len(), limits::CUSTOM_PARAMS, "names")?;
            numbers.keys().try_for_each(|name| identifier(name).within(name.as_str()))
        }
        _ => invalid("holds the wrong type of value"),
    }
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
