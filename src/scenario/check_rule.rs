//! Checks a rule against the scenario around it: the names that it uses, and the `[params]` that it reads.

use super::check::at_most;
use super::conform::conform;
use super::fault::{Checked, Fault, Within, fault, known};
use super::schema::{self, REAL, RECEPTOR_KEYS};
use super::{Number, Rule, Scenario, Value, limits};
use crate::rules::{self, KINDS, KeyType, Range};

pub(super) fn check(scenario: &Scenario, rule: &Rule) -> Checked {
    let Some(kind) = rules::kind(&rule.kind) else {
        return known("kind of rule", &rule.kind, KINDS.iter().map(|kind| kind.name)).within("kind");
    };
    number(scenario, &rule.weight, REAL).within("weight")?;
    for (name, value) in &rule.keys {
        match kind.key(name) {
            Some(key) => check_value(scenario, key.holds, value),
            None => fault("is a field of `Rule`, not one of its kind's keys"),
        }
        .within(name.as_str())?;
    }
    let hunts_actor = rule.text("target").is_some_and(|target| scenario.species_names().all(|name| name != target));
    if hunts_actor && rule.keys.contains_key("catch") {
        return fault("only agents can be caught, and the target is an actor").within("catch");
    }
    (kind.check)(rule, &scenario.params).or_else(|(key, message)| fault(message).within(key))
}

fn check_value(scenario: &Scenario, holds: KeyType, value: &Value) -> Checked {
    match (holds, value) {
        (KeyType::Number(_), Value::Number(_)) | (KeyType::File, Value::Text(_)) => Ok(()),
        (KeyType::Number(range), Value::Text(name)) => param(scenario, name, range),
        (KeyType::Choice(words), Value::Text(word)) => known("choice", word, words.iter().copied()),
        (KeyType::Scent, Value::Text(name)) => scenario.known_scent(name),
        (KeyType::Path, Value::Text(name)) => scenario.known_path(name),
        (KeyType::Subject, Value::Text(name)) => {
            let actors = scenario.actors.iter().map(|actor| actor.name.as_str());
            known("actor or species", name, actors.chain(scenario.species_names()))
        }
        (KeyType::SpeciesList, Value::Names(names)) => names.iter().enumerate().try_for_each(|(index, name)| {
            known("species", name, scenario.species_names()).within(index)?;
            if names[..index].contains(name) { fault(format!("lists `{name}` twice")) } else { Ok(()) }
        }),
        (KeyType::SpeciesList, _) => fault("must be a list of species"),
        (KeyType::Receptors, Value::Receptors(receptors)) => receptors.iter().enumerate().try_for_each(|(index, r)| {
            let mut numbers = [&r.distance, &r.yaw, &r.pitch, &r.size].into_iter().zip(RECEPTOR_KEYS);
            numbers.try_for_each(|(value, (key, range, _))| number(scenario, value, range).within(key)).within(index)
        }),
        (KeyType::Numbers, Value::Numbers(numbers)) => {
            at_most(numbers.len(), limits::CUSTOM_PARAMS, "names")?;
            numbers.iter().try_for_each(|(name, value)| {
                identifier(name).and_then(|()| number(scenario, value, REAL)).within(name.as_str())
            })
        }
        _ => fault("holds the wrong type of value"),
    }
}

fn number(scenario: &Scenario, number: &Number, range: Range) -> Checked {
    match number {
        Number::Fixed(_) => Ok(()),
        Number::Param(name) => param(scenario, name, range),
    }
}

fn param(scenario: &Scenario, name: &str, range: Range) -> Checked {
    let Some(&value) = scenario.params.get(name) else {
        return known("number in [params]", name, scenario.params.keys().map(String::as_str));
    };
    conform(&mut value.into(), &schema::number(range))
        .map_err(|fault| Fault { message: format!("is `params.{name}`, which here {}", fault.message), ..fault })
}

/// The names of a custom rule's `params` become WGSL.
fn identifier(name: &str) -> Checked {
    let shaped = name.starts_with(|first: char| first.is_ascii_alphabetic())
        && name.len() <= limits::NAME_LENGTH
        && name.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_');
    if !shaped {
        return fault("must be a WGSL name: a letter, then letters, digits and `_`");
    }
    match naga::front::wgsl::parse_str(&format!("struct Probe {{ {name}: f32 }}")) {
        Ok(_) => Ok(()),
        Err(_) => fault("is a reserved word in WGSL; choose another name"),
    }
}
