//! Holds a tree of values against the schema: mends the harmless spellings, and explains the rest.
//!
//! The tree has no `nan` or `inf`; they stand in it as null.

use serde_json::Value as Json;

use super::fault::{Checked, Step, Within, fault, printable, suggest};
use super::limits::{LARGEST, SMALLEST};
use super::schema::{ONE_OR_LIST, SCHEMA};
use super::spelled::color;

pub(super) fn conform(value: &mut Json, schema: &Json) -> Checked {
    let words = words(schema);
    if !words.is_empty() {
        return word(value, &words);
    }
    if let Some(forms) = schema["anyOf"].as_array() {
        if schema[ONE_OR_LIST] == true && !value.is_array() {
            conform(value, &forms[0])?;
            *value = Json::Array(vec![value.take()]);
            return Ok(());
        }
        return match choose(value, forms)? {
            Some(form) => conform(value, form),
            None => refuse(value, schema),
        };
    }
    match (schema["type"].as_str(), &mut *value) {
        (Some("object"), Json::Object(_)) => table(value, schema),
        (Some("array"), Json::Array(entries)) => list(entries, schema),
        (Some("number" | "integer"), _) => number(value, schema),
        (Some("boolean"), Json::Bool(_)) => Ok(()),
        (Some("boolean"), Json::String(text)) if text.trim().to_lowercase().parse::<bool>().is_ok() => {
            *value = text.trim().eq_ignore_ascii_case("true").into();
            Ok(())
        }
        (Some("string"), Json::String(text)) if schema["format"].is_null() || color::parse(text).is_some() => Ok(()),
        _ => refuse(value, schema),
    }
}

/// Checks that a place, which the tree need not have yet, is spelled as the schema spells it.
pub(super) fn known_key(mut tree: &Json, place: &[Step]) -> Checked {
    let mut forms = vec![&*SCHEMA];
    for step in place {
        let fits = |form: &&Json| form["properties"]["kind"]["const"] == tree["kind"];
        let open = forms.into_iter().flat_map(|form| members(&form["anyOf"]).iter().chain([form])).filter(fits);
        let open: Vec<&Json> = open.collect();
        let inner = |form: &&'static Json| match step {
            Step::Key(key) => form["properties"].get(key).unwrap_or(&form["additionalProperties"]),
            Step::Index(_) => &form["items"],
        };
        forms = open.iter().map(inner).filter(|form| form.is_object()).collect();
        if let (Step::Key(key), []) = (step, forms.as_slice()) {
            if open.iter().any(|form| form["type"] == "array") {
                return fault(format!("there is no `{}`, because that list is empty", printable(key)));
            }
            return fault(format!("unknown key; {}", suggest(key, open.into_iter().flat_map(keys))));
        }
        tree = step.down(tree);
    }
    Ok(())
}

fn members(list: &Json) -> &[Json] {
    list.as_array().map_or(&[], Vec::as_slice)
}

/// The words that a schema allows, if it is a choice of words.
fn words(schema: &Json) -> Vec<&str> {
    let documented = members(&schema["oneOf"]).iter().map(|form| &form["const"]);
    members(&schema["enum"]).iter().chain(documented).chain([&schema["const"]]).filter_map(Json::as_str).collect()
}

fn word(value: &mut Json, words: &[&str]) -> Checked {
    let Some(text) = value.as_str() else {
        return fault(format!("must be one of `{}`, not {}", words.join("`, `"), show(value)));
    };
    let plain = text.trim().to_lowercase().replace(['-', ' '], "_");
    if !words.contains(&plain.as_str()) {
        return fault(format!("`{}` is unknown; {}", printable(text), suggest(text, words.iter().copied())));
    }
    *value = plain.into();
    Ok(())
}

/// The form that the writer meant.
fn choose<'a>(value: &mut Json, forms: &'a [Json]) -> Checked<Option<&'a Json>> {
    let of_type = |types: &[&str]| forms.iter().find(|form| types.iter().any(|name| form["type"] == *name));
    Ok(match value {
        Json::Object(table) if forms[0]["type"] == "object" => {
            let kinds: Vec<&str> = forms.iter().flat_map(|form| words(&form["properties"]["kind"])).collect();
            if kinds.is_empty() {
                let shared = |form: &&Json| table.keys().filter(|key| !form["properties"][key].is_null()).count();
                let alike = |form: &&Json| table.keys().any(|key| keys(form).any(|own| strsim::jaro(key, own) > 0.8));
                return Ok(forms.iter().rev().max_by_key(|form| (shared(form), alike(form))));
            }
            let Some(kind) = table.get_mut("kind") else {
                return match table.keys().find(|key| strsim::damerau_levenshtein(&printable(key), "kind") <= 1) {
                    Some(key) => fault("unknown key; did you mean `kind`?").within(key.as_str()),
                    None => fault(format!("needs a `kind`: one of `{}`", kinds.join("`, `"))),
                };
            };
            word(kind, &kinds).within("kind")?;
            forms.iter().find(|form| form["properties"]["kind"]["const"] == *kind)
        }
        Json::Array(_) => of_type(&["array"]),
        Json::String(text) if text.trim().parse::<f64>().is_err() => of_type(&["string"]),
        Json::String(_) | Json::Number(_) | Json::Null => of_type(&["number", "integer"]),
        _ => None,
    })
}

fn keys(schema: &Json) -> impl Iterator<Item = &str> {
    schema["properties"].as_object().into_iter().flat_map(|properties| properties.keys().map(String::as_str))
}

fn table(table: &mut Json, schema: &Json) -> Checked {
    for (key, value) in table.as_object_mut().into_iter().flatten() {
        match schema["properties"].get(key).unwrap_or(&schema["additionalProperties"]) {
            form @ Json::Object(_) => conform(value, form),
            _ => fault(format!("unknown key; {}", suggest(key, keys(schema)))),
        }
        .within(key.as_str())?;
    }
    match members(&schema["required"]).iter().filter_map(Json::as_str).find(|key| table.get(key).is_none()) {
        Some(key) => fault(format!("is missing; it takes {}", describe(&schema["properties"][key]))).within(key),
        None => Ok(()),
    }
}

fn list(entries: &mut [Json], schema: &Json) -> Checked {
    let (fewest, most) = (schema["minItems"].as_u64().unwrap_or(0), schema["maxItems"].as_u64().unwrap_or(u64::MAX));
    let count = entries.len() as u64;
    if count > most && fewest < 2 {
        return fault(format!("has {count} entries, past the limit of {most}"));
    }
    if !(fewest..=most).contains(&count) {
        return fault(format!("must be {}, not a list of {count}", describe(schema)));
    }
    entries.iter_mut().enumerate().try_for_each(|(index, entry)| conform(entry, &schema["items"]).within(index))
}

fn number(value: &mut Json, schema: &Json) -> Checked {
    if let Some(number) = value.as_str().and_then(parse_number) {
        *value = number;
    }
    let whole = schema["type"] == "integer";
    let low = schema["minimum"].as_f64().unwrap_or(-LARGEST);
    let high = schema["maximum"].as_f64().unwrap_or(u64::MAX as f64);
    // Past 2^53 a float is not the whole number that was typed.
    let exact = |number: f64| value.is_u64() || (number.fract() == 0.0 && number < 2f64.powi(53));
    match value.as_f64() {
        Some(number) if (low..=high).contains(&number) && (!whole || exact(number)) => {
            if whole && !value.is_u64() {
                *value = (number as u64).into();
            }
            Ok(())
        }
        _ => refuse(value, schema),
    }
}

pub(super) fn parse_number(text: &str) -> Option<Json> {
    let text = text.trim().replace('\u{2212}', "-");
    text.parse::<u64>().map(Json::from).or_else(|_| text.parse::<f64>().map(Json::from)).ok()
}

fn refuse(value: &Json, schema: &Json) -> Checked {
    let hint =
        if value.is_object() && schema["type"] == "array" { " (write its heading in double brackets)" } else { "" };
    fault(format!("must be {}, not {}{hint}", describe(schema), show(value)))
}

fn show(value: &Json) -> String {
    match value {
        Json::Null => "nan or inf".to_owned(),
        Json::Bool(flag) => flag.to_string(),
        Json::Number(number) => super::write::number(number).to_string(),
        Json::String(text) => format!("\"{}\"", printable(text)),
        Json::Array(_) => "a list".to_owned(),
        Json::Object(_) => "a table".to_owned(),
    }
}

/// What a schema allows, in words.
fn describe(schema: &Json) -> String {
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
