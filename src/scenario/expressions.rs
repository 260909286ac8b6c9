//! Numbers that a file gives as a param's name or as a formula, and params that change with time.
//!
//! A field such as `Species::noise` holds a plain number. So the text that a file has in its place is kept beside it,
//! in the `expressions` of its species, scent or actor, and the keyframes of a param are kept in `Scenario::ramps`.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::{Map, Value as Json, json};

use super::check::error::{CheckError, CheckResult, Within, check_count, check_known, invalid};
use super::check::schema_text::members;
use super::check::values::{check_schema, choose_form};
use super::limits;
use super::types::definition::Scenario;
use super::types::forms::{FORMULA, PARAM};

/// The lists whose entries have `expressions`.
const OWNERS: [&str; 3] = ["species", "scent", "actor"];
/// Keys that decide how much memory or which kernels a run takes, or that are read only at its start.
const SETTLED_AT_THE_START: [&str; 7] = ["count", "density", "capacity", "cell", "initial", "size", "diffusion"];

/// Each param's values: one, or one for each of its keyframes.
type Values = BTreeMap<String, Vec<f64>>;

/// A param's value at that time.
fn value_at(keyframes: &[[f64; 2]], time: f64) -> f64 {
    let later = keyframes.partition_point(|[at, _]| *at <= time);
    match (later.checked_sub(1).map(|last| keyframes[last]), keyframes.get(later)) {
        (Some([start, from]), Some([end, to])) => from + (to - from) * ((time - start) / (end - start)),
        (Some([_, held]), None) | (None, Some(&[_, held])) => held,
        (None, None) => 0.0,
    }
}

/// A whole number stays one, for keys that take no other.
fn number(value: f64) -> Json {
    if value.fract() == 0.0 && (0.0..=limits::LARGEST).contains(&value) { (value as u64).into() } else { value.into() }
}

fn put(owner: &mut Json, key: &str, value: Json) {
    let (parent, last) =
        key.rsplit_once('/').map_or((String::new(), key), |(parent, last)| (format!("/{parent}"), last));
    match (owner.pointer_mut(&parent), last.parse::<usize>()) {
        (Some(Json::Object(table)), _) => drop(table.insert(last.to_owned(), value)),
        (Some(Json::Array(list)), Ok(index)) if index < list.len() => list[index] = value,
        _ => {}
    }
}

fn entries_mut<'a>(tree: &'a mut Json, list: &str) -> impl Iterator<Item = &'a mut Json> + use<'a> {
    tree.get_mut(list).and_then(Json::as_array_mut).into_iter().flatten()
}

fn take_key(table: &mut Json, key: &str) -> Map<String, Json> {
    match table.as_object_mut().and_then(|table| table.shift_remove(key)) {
        Some(Json::Object(inner)) => inner,
        _ => Map::new(),
    }
}

/// Turns the tree of a scenario's fields into that of its file.
fn to_file_form(tree: &mut Json) {
    for (name, keyframes) in take_key(tree, "ramps") {
        tree["params"][name] = json!({ "keyframes": keyframes });
    }
    for list in OWNERS {
        for owner in entries_mut(tree, list) {
            take_key(owner, "expressions").into_iter().for_each(|(key, text)| put(owner, &key, text));
            if !owner["density"].is_null() {
                take_key(owner, "count");
            }
        }
    }
}

/// Turns a file's tree, which has passed the schema, into that of the fields. Params get their values at time 0.
pub(super) fn to_field_form(tree: &mut Json, schema: &Json) -> CheckResult {
    let (mut values, mut ramps) = (Values::new(), Map::new());
    for (name, value) in tree.get_mut("params").and_then(Json::as_object_mut).into_iter().flatten() {
        let keyframes = Vec::<[f64; 2]>::deserialize(&value["keyframes"]).unwrap_or_default();
        if let Some(index) = keyframes.windows(2).position(|pair| pair[1][0] <= pair[0][0]) {
            let early = invalid(format!("must be later than the keyframe before it, at {}", keyframes[index][0]));
            return early.within(index + 1).within("keyframes").within(name.as_str()).within("params");
        }
        if !keyframes.is_empty() {
            ramps.insert(name.clone(), value["keyframes"].take());
            *value = value_at(&keyframes, 0.0).into();
        }
        values.insert(name.clone(), value.as_f64().into_iter().chain(keyframes.iter().map(|[_, it]| *it)).collect());
    }
    let keyframes = ramps.values().map(|keyframes| members(keyframes).len()).sum();
    check_count(keyframes, limits::PARAM_KEYFRAMES, "keyframes in all").within("params")?;
    tree["ramps"] = ramps.into();
    for list in OWNERS {
        for (index, owner) in entries_mut(tree, list).enumerate() {
            let mut found = Map::new();
            let schema = &schema["properties"][list]["items"];
            extract(owner, schema, "", &values, &mut found).within(index).within(list)?;
            owner["expressions"] = found.into();
        }
    }
    Ok(())
}

/// Moves the texts that stand for numbers to `found`, and leaves a param's value or 0 in their places.
fn extract(value: &mut Json, schema: &Json, key: &str, params: &Values, found: &mut Map<String, Json>) -> CheckResult {
    let forms = members(&schema["anyOf"]);
    let form = if forms.is_empty() { schema } else { choose_form(value, forms)?.unwrap_or(schema) };
    let inner = |segment: &str| if key.is_empty() { segment.to_owned() } else { format!("{key}/{segment}") };
    match value {
        Json::Object(table) => table.iter_mut().filter(|(name, _)| *name != "rule").try_for_each(|(name, value)| {
            let schema = form["properties"].get(name).unwrap_or(&form["additionalProperties"]);
            extract(value, schema, &inner(name), params, found).within(name.as_str())
        }),
        Json::Array(list) => list.iter_mut().enumerate().try_for_each(|(index, value)| {
            extract(value, &form["items"], &inner(&index.to_string()), params, found).within(index)
        }),
        Json::String(text) if form["title"] == PARAM || form["title"] == FORMULA => {
            let Some(number_form) = forms.iter().find(|form| form["type"] == "number" || form["type"] == "integer")
            else {
                return Ok(());
            };
            let held = params.get(text.as_str()).map_or(&[][..], Vec::as_slice);
            if form["title"] == PARAM {
                check_known("number in [params]", text, params.keys().map(String::as_str))?;
            }
            check_param(text, held, key, number_form)?;
            found.insert(key.to_owned(), text.as_str().into());
            *value = number(held.first().copied().unwrap_or_default());
            Ok(())
        }
        _ => Ok(()),
    }
}

fn check_param(name: &str, values: &[f64], key: &str, schema: &Json) -> CheckResult {
    let is_emitters_radius = key.starts_with("emit/") && key.ends_with("/radius");
    let is_settled = SETTLED_AT_THE_START.iter().any(|settled| key.split('/').next() == Some(settled));
    if values.len() > 1 && (is_settled || is_emitters_radius || schema["type"] == "integer") {
        return invalid(format!("is `params.{name}`, which has keyframes, but this number cannot change in a run"));
    }
    values.iter().try_for_each(|&value| {
        let in_context = |error: CheckError| format!("is `params.{name}`, which here {}", error.message);
        check_schema(&mut value.into(), schema).or_else(|error| invalid(in_context(error)))
    })
}

impl Scenario {
    /// The scenario as a tree of values, with the keys of a file.
    pub(super) fn tree(&self) -> Json {
        // Only a map with keys that are not text could fail, and there is none.
        let mut tree = serde_json::to_value(self).unwrap_or_default();
        to_file_form(&mut tree);
        tree
    }

    /// The values of the params that have keyframes, at that time.
    pub(crate) fn ramped_values(&self, time: f64) -> Vec<f64> {
        self.ramps.values().map(|keyframes| value_at(keyframes, time)).collect()
    }

    /// The greatest value of each param that has keyframes.
    pub(crate) fn ramped_peaks(&self) -> Vec<f64> {
        self.ramps
            .values()
            .map(|keyframes| keyframes.iter().map(|[_, value]| *value).fold(f64::MIN, f64::max))
            .collect()
    }

    /// A copy in which the params that have keyframes, and the numbers that name them, have these values.
    pub(crate) fn with_ramped(&self, values: &[f64]) -> Self {
        let mut scenario = self.clone();
        let ramped: BTreeMap<String, f64> = self.ramps.keys().cloned().zip(values.iter().copied()).collect();
        scenario.species.iter_mut().for_each(|it| substitute(&it.expressions.clone(), it, &ramped));
        scenario.scents.iter_mut().for_each(|it| substitute(&it.expressions.clone(), it, &ramped));
        scenario.params.extend(ramped);
        scenario
    }
}

fn substitute<T>(expressions: &BTreeMap<String, String>, owner: &mut T, params: &BTreeMap<String, f64>)
where
    T: serde::Serialize + serde::de::DeserializeOwned,
{
    let mut changes = expressions.iter().filter_map(|(key, text)| Some((key, *params.get(text)?))).peekable();
    if changes.peek().is_some() {
        let mut tree = serde_json::to_value(&*owner).unwrap_or_default();
        changes.for_each(|(key, value)| put(&mut tree, key, value.into()));
        // Each keyframe's value has been checked against the key, so this reads back.
        serde_json::from_value(tree).into_iter().for_each(|changed| *owner = changed);
    }
}
