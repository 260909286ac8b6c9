//! Reads from a schema what it allows, for checks and their messages.

use serde_json::Value as Json;

use super::location::Segment;
use crate::scenario::limits::{LARGEST, SMALLEST};

/// The entries of a list, or none for any other value.
pub(crate) fn members(list: &Json) -> &[Json] {
    list.as_array().map_or(&[], Vec::as_slice)
}

/// The words that a schema allows, if it is a choice of words.
pub(crate) fn words(schema: &Json) -> Vec<&str> {
    let documented = members(&schema["oneOf"]).iter().map(|form| &form["const"]);
    members(&schema["enum"]).iter().chain(documented).chain([&schema["const"]]).filter_map(Json::as_str).collect()
}

/// The keys of a table's schema.
pub(crate) fn keys(schema: &Json) -> impl Iterator<Item = &str> {
    schema["properties"].as_object().into_iter().flat_map(|properties| properties.keys().map(String::as_str))
}

/// A schema and its alternatives. Of those of a rule, only the one for the kind that `value` has is among them.
pub(crate) fn forms_for<'a>(schema: &'a Json, value: &Json) -> impl Iterator<Item = &'a Json> {
    let fits = |form: &&Json| form["properties"]["kind"].get("const").is_none_or(|kind| *kind == value["kind"]);
    members(&schema["anyOf"]).iter().chain([schema]).filter(fits)
}

/// The schema of a key of a table or of an entry of a list, if it allows that.
pub(crate) fn inner_form<'a>(form: &'a Json, segment: &Segment) -> Option<&'a Json> {
    let inner = match segment {
        Segment::Key(key) => form["properties"].get(key).unwrap_or(&form["additionalProperties"]),
        Segment::Index(_) => &form["items"],
    };
    inner.is_object().then_some(inner)
}

/// What a schema allows, in words.
pub(crate) fn describe(schema: &Json) -> String {
    let words = words(schema);
    if !words.is_empty() {
        return format!("one of `{}`", words.join("`, `"));
    }
    if let Some(forms) = schema["anyOf"].as_array() {
        let mut forms: Vec<String> = forms.iter().map(describe).collect();
        forms.dedup();
        return forms.join(", or ");
    }
    let bound =
        |key: &str| schema[key].as_f64().map(|n| if n.abs() < LARGEST { format!("{n}") } else { format!("{n:e}") });
    let (low, high) = (bound("minimum").unwrap_or_default(), bound("maximum").unwrap_or(u64::MAX.to_string()));
    match schema["type"].as_str().unwrap_or_default() {
        "number" if schema["minimum"] == SMALLEST => format!("a finite number greater than 0 (from {low} to {high})"),
        "number" => format!("a finite number from {low} to {high}"),
        "integer" => format!("a whole number from {low} to {high}"),
        "boolean" => "true or false".to_owned(),
        "object" => "a table".to_owned(),
        "array" => match (schema["minItems"].as_u64().unwrap_or(0), schema["maxItems"].as_u64()) {
            (2, Some(3)) => "a list of 2 numbers in a flat world or 3 in a box".to_owned(),
            (fewest, Some(most)) if fewest == most => format!("a list of {most} numbers"),
            (0, _) => "a list".to_owned(),
            _ => "a list of one or more".to_owned(),
        },
        _ if schema["format"].is_string() => "a color such as \"#ff8800\"".to_owned(),
        _ => schema["title"].as_str().unwrap_or("text in quotes").to_owned(),
    }
}
