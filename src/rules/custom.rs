//! The rule `custom`.

use std::collections::BTreeMap;

use super::shared::{
    Binder, CustomRule, Input, Key, KeyType, Kind, NEAREST, OF, RADIUS, Rule, VIEW, Value, builder, kind,
    neighbor_setters,
};
use crate::error::Result;
use crate::formula::Number;

kind!(Custom, "custom", "A rule in your own WGSL.");

const FILE: Key = Key::required("file", KeyType::File, "The rule's WGSL, relative to the scenario.");
const PARAMS: Key =
    Key::required("params", KeyType::Numbers, "Numbers that the WGSL reads as `params.NAME`.").optional();
/// The keys that select among the neighbors within the radius.
pub(crate) const SELECTORS: [Key; 3] = [VIEW, NEAREST, OF];

pub(crate) const KIND: Kind = Kind {
    keys: &[FILE, PARAMS, RADIUS.optional(), VIEW, NEAREST, OF],
    check: |rule, _| match SELECTORS.iter().find(|key| rule.has(key)) {
        Some(key) if !rule.has(&RADIUS) => Err((key.name, "selects neighbors, so it needs a `radius`".into())),
        _ => Ok(()),
    },
    bind,
    memory_words: 4,
    ..Custom::NAMED
};

impl Custom {
    /// `file` is the name of the WGSL in [`Scenario::files`](crate::Scenario::files). It sees no neighbors until it is
    /// given a [`radius`](Self::radius).
    pub fn new(file: impl Into<String>) -> Self {
        Self(KIND.rule().with_text(&FILE, file))
    }

    /// Sets a number that the WGSL reads as `params.NAME`.
    pub fn param(self, name: impl Into<String>, value: impl Into<Number>) -> Self {
        let mut params =
            if let Some(Value::Numbers(params)) = self.0.get(&PARAMS) { params.clone() } else { BTreeMap::new() };
        params.insert(name.into(), value.into());
        Self(self.0.with_value(&PARAMS, Value::Numbers(params)))
    }

    /// Calls the WGSL's `neighbor` function for the agents that are closer than this.
    pub fn radius(self, radius: impl Into<Number>) -> CustomWithNeighbors {
        CustomWithNeighbors(self.0.with_number(&RADIUS, radius))
    }
}

builder! {
    /// A [`Custom`] rule that has a radius, and so can select among its neighbors.
    CustomWithNeighbors
}

impl CustomWithNeighbors {
    /// Sets a number that the WGSL reads as `params.NAME`.
    pub fn param(self, name: impl Into<String>, value: impl Into<Number>) -> Self {
        Self(Custom(self.0).param(name, value).0)
    }

    neighbor_setters!();
}

fn bind(rule: &mut Binder<'_>) -> Result<()> {
    let mut params = BTreeMap::from_iter(rule.given(&RADIUS).map(|radius| (RADIUS.name.to_owned(), radius)));
    if let Some(Value::Numbers(own)) = rule.rule.get(&PARAMS) {
        params.extend(own.iter().map(|(name, number)| (name.clone(), rule.scenario.scalar(number))));
    }
    // The inputs are numbered, so that no name of the user's reaches the engine's modules.
    for (index, number) in params.values().enumerate() {
        rule.input(format!("p{index}"), Input::Number(number.clone()));
    }
    let (file, params) = (rule.text(&FILE)?, params.into_keys().collect());
    rule.behavior.custom = Some(CustomRule { file: file.to_owned(), source: rule.scenario.text_of(file), params });
    if rule.rule.has(&RADIUS) { rule.see_neighbors(&RADIUS) } else { Ok(()) }
}

impl Rule {
    /// The file of a `custom` rule.
    pub(crate) fn wgsl_file(&self) -> Option<&str> {
        self.text(&FILE).filter(|_| KIND.is_kind_of(self))
    }
}
