//! Builders for a rule in the user's own WGSL.

use super::common::{builder, neighbor_setters, number, text};
use crate::rules::{Number, Rule, Value};

builder! {
    /// `custom`: a rule in your own WGSL. It sees no neighbors until it is given a [`radius`](Self::radius).
    Custom
}

impl Custom {
    /// `file` is the name of the WGSL in [`Scenario::files`](crate::Scenario::files).
    pub fn new(file: impl Into<String>) -> Self {
        Self(Rule::new("custom").with("file", text(file)))
    }

    /// Sets a number that the WGSL reads as `params.NAME`.
    pub fn param(self, name: impl Into<String>, value: impl Into<Number>) -> Self {
        Self(with_param(self.0, name.into(), value.into()))
    }

    /// Calls the WGSL's `neighbor` function for the agents that are closer than this.
    pub fn radius(self, radius: impl Into<Number>) -> CustomWithNeighbors {
        CustomWithNeighbors(self.0.with("radius", number(radius)))
    }
}

builder! {
    /// A [`Custom`] rule that has a radius, and so can select among its neighbors.
    CustomWithNeighbors
}

impl CustomWithNeighbors {
    /// Sets a number that the WGSL reads as `params.NAME`.
    pub fn param(self, name: impl Into<String>, value: impl Into<Number>) -> Self {
        Self(with_param(self.0, name.into(), value.into()))
    }

    neighbor_setters!();
}

fn with_param(mut rule: Rule, name: String, value: Number) -> Rule {
    let mut params = match rule.keys.remove("params") {
        Some(Value::Numbers(params)) => params,
        _ => Default::default(),
    };
    params.insert(name, value);
    rule.with("params", Value::Numbers(params))
}
