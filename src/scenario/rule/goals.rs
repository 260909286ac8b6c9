//! Builders for the rules that head along a vector or for a point.

use super::common::{builder, number_setter, text};
use crate::rules::{Number, Rule, Value};

fn vector(parts: impl IntoIterator<Item = impl Into<Number>>) -> Value {
    let parts = Vec::from_iter(parts.into_iter().map(Into::into));
    // A file's vector reads as a list of names if all its parts are formulas, and this one must equal that.
    let formula = |part: &Number| if let Number::Param(text) = part { Some(text.clone()) } else { None };
    parts.iter().map(formula).collect::<Option<_>>().map_or_else(|| Value::Vector(parts.clone()), Value::Names)
}

builder! {
    /// `direction`: head along a vector.
    Direction
}

impl Direction {
    /// Each part is a number or a formula.
    pub fn new(parts: impl IntoIterator<Item = impl Into<Number>>) -> Self {
        Self(Rule::new("direction").with("vector", vector(parts)))
    }
}

builder! {
    /// `seek`: head for a point.
    Seek
}

impl Seek {
    /// Each part of the point is a number or a formula.
    pub fn point(parts: impl IntoIterator<Item = impl Into<Number>>) -> Self {
        Self(Rule::new("seek").with("point", vector(parts)))
    }

    /// Deals the points of a table or a picture out by id. `file` is a key of the scenario's `files`.
    pub fn points(file: impl Into<String>) -> Self {
        Self(Rule::new("seek").with("points", text(file)))
    }

    number_setter! {
        /// Slows within this distance, and comes to rest at the point.
        arrive
    }
}
