//! The warnings that a simulation's counters call for.

use super::progress::Warning;
use crate::rules::source::RuleSource;
use crate::scenario::decode_text;
use crate::{Counters, Scenario};

/// A warning for each cause that the counters show.
pub(super) fn warnings(counters: Counters, scenario: &Scenario) -> impl Iterator<Item = Warning> {
    let budget = scenario.world.neighbor_budget;
    let is_sampled = counters.over_budget + counters.inexact_counts > counters.cut_short;
    let causes = [
        (counters.cut_short > 0).then(|| Warning::LoopsCut { budget, loops: loops(scenario) }),
        is_sampled.then_some(Warning::OverBudget { budget }),
        counters.not_finite.then_some(Warning::NotFinite),
        (counters.refused_births > 0).then_some(Warning::NoRoom),
    ];
    causes.into_iter().flatten()
}

/// The file and the line of each loop in a custom rule.
fn loops(scenario: &Scenario) -> Vec<(String, usize)> {
    let rules = scenario.species.iter().flat_map(|species| species.enabled_rules());
    let mut loops = Vec::new();
    for (file, bytes) in rules.filter_map(|rule| scenario.files.get_key_value(rule.wgsl_file()?)) {
        let text = decode_text(bytes);
        let Ok(source) = RuleSource::new(&text) else { continue };
        let keywords = source.tokens.iter().filter(|token| ["loop", "for", "while"].contains(&token.text));
        loops.extend(keywords.map(|token| (file.clone(), source.line_of(token))));
    }
    loops.sort();
    loops.dedup();
    loops
}
