//! A scenario's slots: what each one allows, and finding one by its key or by its field.

use std::collections::HashMap;

use serde_json::Value as Json;

use super::walk::{Change, walk};
use crate::formula::{Numeric, Params, Scalar, Written};
use crate::scenario::check::error::{CheckError, CheckResult, check_known, invalid};
use crate::scenario::check::location::{Segment, key_of};
use crate::scenario::check::schema::SCHEMA;
use crate::scenario::check::schema_text::{forms_for, inner_form};
use crate::scenario::check::values::check_schema;
use crate::scenario::edit::find_key::find_key;
use crate::scenario::types::definition::Scenario;

pub(crate) struct Slot {
    pub location: Vec<Segment>,
    /// The key that `set` takes for it.
    pub key: String,
    pub holds: Holds,
    pub change: Change,
    /// The schema of a plain number there.
    pub allows: &'static Json,
}

#[derive(Clone, PartialEq)]
pub(crate) enum Holds {
    Number,
    /// The slot of the param that it names.
    Param(usize),
    UnknownParam(String),
    Formula,
}

pub(crate) struct Slots {
    pub all: Vec<Slot>,
    by_key: HashMap<String, usize>,
    by_address: HashMap<usize, usize>,
}

fn address(number: &dyn Numeric) -> usize {
    std::ptr::from_ref(number).addr()
}

/// The schema of the number at a location. `tree` tells the kinds of the rules on the way.
fn number_at(schema: &'static Json, tree: &Json, location: &[Segment]) -> Option<&'static Json> {
    let mut forms = forms_for(schema, tree);
    let Some((segment, rest)) = location.split_first() else {
        return forms.find(|form| form["type"] == "number" || form["type"] == "integer");
    };
    forms.find_map(|form| number_at(inner_form(form, segment)?, segment.child_of(tree), rest))
}

fn slot_of_param(params: &Params, name: &str) -> Option<usize> {
    params.keys().position(|known| known == name)
}

impl Slots {
    /// The slots, and their values at the start of a run. The scenario is left as it is.
    pub fn of(scenario: &mut Scenario) -> (Self, Vec<f64>) {
        let (tree, params) = (scenario.tree(), scenario.params.clone());
        let (mut all, mut values, mut by_address) = (Vec::new(), Vec::new(), HashMap::new());
        walk(scenario, &mut |location, number, change| {
            let param = |name: &str| slot_of_param(&params, name).map(Holds::Param);
            let holds = match number.written() {
                Written::Fixed(_) => Holds::Number,
                Written::Param(name) => param(name).unwrap_or_else(|| Holds::UnknownParam(name.to_owned())),
                Written::Formula(text) => param(text).unwrap_or(Holds::Formula),
            };
            if change == Change::Live {
                by_address.insert(address(number), all.len());
            }
            let allows = number_at(&SCHEMA, &tree, location).unwrap_or(&Json::Null);
            all.push(Slot { location: location.to_vec(), key: key_of(&tree, location), holds, change, allows });
            values.push(number.written().at(&params, 0.0).unwrap_or_default());
        });
        let by_key = all.iter().enumerate().map(|(index, slot)| (slot.key.clone(), index)).collect();
        (Self { all, by_key, by_address }, values)
    }

    /// A field of the very scenario that the slots were made of, as a number that follows its slot or its param's.
    pub fn scalar(&self, params: &Params, number: &dyn Numeric) -> Scalar {
        match number.written() {
            Written::Fixed(value) => self.by_address.get(&address(number)).map_or(value.into(), |&at| Scalar::Slot(at)),
            Written::Param(name) | Written::Formula(name) => {
                slot_of_param(params, name).map_or(0.0.into(), Scalar::Slot)
            }
        }
    }

    /// The slot that a key means, however it is spelled.
    pub fn find(&self, scenario: &Scenario, key: &str) -> Option<usize> {
        self.by_key.get(key).copied().or_else(|| {
            let location = find_key(&scenario.tree(), key, 0).ok()?;
            self.all.iter().position(|slot| slot.location == location)
        })
    }

    /// A slot, and all that name it as their param.
    pub fn users(&self, slot: usize) -> impl Iterator<Item = &Slot> {
        self.all.iter().filter(move |user| user.holds == Holds::Param(slot)).chain([&self.all[slot]])
    }

    /// What it takes to put a plain number there.
    pub fn change(&self, slot: usize) -> Change {
        let least = if self.all[slot].holds == Holds::Number { Change::Live } else { Change::Rebuild };
        self.users(slot).map(|user| user.change).fold(least, Change::max)
    }

    /// Whether the number is within the range of the slot, and of all that name it.
    pub fn allows(&self, slot: usize, number: f64) -> bool {
        self.users(slot).all(|user| check_schema(&mut number.into(), user.allows).is_ok())
    }

    /// Writes a slot's field in the scenario.
    pub fn write(scenario: &mut Scenario, slot: usize, number: f64) {
        let mut indices = 0..;
        walk(scenario, &mut |_, field, _| {
            if indices.next() == Some(slot) {
                field.write(number);
            }
        });
    }

    /// Checks that each key which names a param allows all of that param's values.
    pub fn check_params(&self, params: &Params) -> CheckResult {
        let check = |slot: &Slot| match &slot.holds {
            Holds::UnknownParam(name) => check_known("number in [params]", name, params.keys().map(String::as_str)),
            Holds::Param(index) => params.iter().skip(*index).take(1).try_for_each(|(name, param)| {
                if slot.change != Change::Live && !param.keyframes().is_empty() {
                    return invalid(format!(
                        "is `params.{name}`, which has keyframes, but this number cannot change in a run"
                    ));
                }
                let check = |value: f64, when: &str| {
                    let checked = check_schema(&mut value.into(), slot.allows);
                    checked.or_else(|error| invalid(format!("is `params.{name}`, which here {}{when}", error.message)))
                };
                check(param.at(0.0), "")?;
                param.keyframes().iter().try_for_each(|[time, value]| check(*value, &format!(" (at {time} s)")))
            }),
            Holds::Number | Holds::Formula => Ok(()),
        };
        self.all
            .iter()
            .try_for_each(|slot| check(slot).map_err(|error| CheckError { location: slot.location.clone(), ..error }))
    }
}
