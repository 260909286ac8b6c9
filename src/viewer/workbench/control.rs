//! Which control a part of the JSON Schema gets.

use std::ops::RangeInclusive;
use std::sync::LazyLock;

use serde_json::Value as Json;

use crate::scenario::limits::LARGEST;
use crate::scenario::{json_schema, members, words};

pub(in crate::viewer) static SCHEMA: LazyLock<Json> = LazyLock::new(json_schema);

/// The kinds of control. Those that hold other values refer to their schemas.
#[derive(Clone, Debug, PartialEq)]
pub(in crate::viewer) enum Control<'a> {
    Flag,
    Number {
        range: RangeInclusive<f64>,
        whole: bool,
    },
    Choice(Vec<&'a str>),
    Color,
    Text,
    /// Two or three values in a row.
    Vector(&'a Json),
    List(&'a Json),
    /// A table with the keys of the schema's `properties`.
    Table,
    /// A table whose keys the user names.
    Named(&'a Json),
    /// A table whose `kind` decides which of these forms it has.
    Kinds(&'a [Json]),
    /// Any one of these forms.
    Either(&'a [Json]),
}

impl<'a> Control<'a> {
    /// `None` for a schema that no control can show.
    pub fn of(schema: &'a Json) -> Option<Self> {
        let (words, forms) = (words(schema), members(&schema["anyOf"]));
        Some(match (schema["type"].as_str(), forms) {
            _ if !words.is_empty() => Self::Choice(words),
            _ if is_formula(schema) => Self::Text,
            (_, [one, ..]) if schema["x-one-or-list"] == true => Self::List(one),
            (_, [first, ..]) if kind_of(first).is_some() => Self::Kinds(forms),
            (_, [_, ..]) => Self::Either(forms),
            (Some("boolean"), _) => Self::Flag,
            (Some(of @ ("number" | "integer")), _) => {
                let bound = |key: &str, widest: f64| schema[key].as_f64().unwrap_or(widest);
                Self::Number { range: bound("minimum", -LARGEST)..=bound("maximum", LARGEST), whole: of == "integer" }
            }
            (Some("string"), _) if schema["format"] == "color-hex" => Self::Color,
            (Some("string"), _) => Self::Text,
            (Some("array"), _) if matches!(schema["maxItems"].as_u64(), Some(2 | 3)) && is_number(&schema["items"]) => {
                Self::Vector(&schema["items"])
            }
            (Some("array"), _) => Self::List(schema.get("items")?),
            (Some("object"), _) if schema["properties"].is_object() => Self::Table,
            (Some("object"), _) => Self::Named(schema.get("additionalProperties").filter(|it| it.is_object())?),
            _ => return None,
        })
    }
}

fn is_number(schema: &Json) -> bool {
    schema["type"] == "number" || schema["type"] == "integer" || members(&schema["anyOf"]).iter().any(is_number)
}

pub(in crate::viewer) fn is_formula(schema: &Json) -> bool {
    schema["x-formula"] == true || schema["title"] == "a formula"
}

pub(in crate::viewer) fn is_param(schema: &Json) -> bool {
    schema["title"] == "a name in [params]"
}

/// The `kind` that a table of this form has.
pub(in crate::viewer) fn kind_of(form: &Json) -> Option<&str> {
    form["properties"]["kind"]["const"].as_str()
}

pub(in crate::viewer) fn is_required(schema: &Json, key: &str) -> bool {
    members(&schema["required"]).iter().any(|required| required == key)
}

/// The index of the form that a value has.
pub(in crate::viewer) fn form_of(forms: &[Json], value: &Json) -> usize {
    forms.iter().position(|form| fits(form, value)).unwrap_or(0)
}

fn fits(form: &Json, value: &Json) -> bool {
    match (Control::of(form), value) {
        (Some(Control::Choice(words)), Json::String(text)) => words.contains(&text.as_str()),
        (Some(Control::Table), Json::Object(keys)) => match kind_of(form) {
            Some(kind) => value["kind"] == kind,
            None => keys.keys().all(|key| form["properties"].get(key).is_some()),
        },
        (Some(Control::Either(forms) | Control::Kinds(forms)), _) => forms.iter().any(|form| fits(form, value)),
        (Some(Control::Flag), Json::Bool(_))
        | (Some(Control::Number { .. }), Json::Number(_))
        | (Some(Control::Text | Control::Color), Json::String(_))
        | (Some(Control::Vector(_) | Control::List(_)), Json::Array(_))
        | (Some(Control::Named(_)), Json::Object(_)) => true,
        _ => false,
    }
}

/// What a form is called in the menu that chooses between forms.
pub(in crate::viewer) fn form_title(form: &Json) -> String {
    let listed = |words: Vec<&str>| words.join(", ");
    match (form["title"].as_str(), Control::of(form)) {
        (Some(title), _) => title.to_owned(),
        (_, Some(Control::Choice(words))) => listed(words),
        (_, Some(Control::Table)) => listed(members(&form["required"]).iter().filter_map(Json::as_str).collect()),
        (_, Some(Control::Number { .. })) => "a number".into(),
        (_, Some(Control::Vector(_))) if form["maxItems"] == 2 => "two numbers".into(),
        (_, Some(Control::Vector(_) | Control::List(_))) => "a list".into(),
        (_, Some(Control::Flag)) => "yes or no".into(),
        (_, Some(Control::Color)) => "a color".into(),
        (_, Some(Control::Text)) => "text".into(),
        (_, Some(Control::Either(forms))) => forms.iter().map(form_title).collect::<Vec<_>>().join(", or "),
        (_, Some(Control::Named(_) | Control::Kinds(_)) | None) => "a table".into(),
    }
}
