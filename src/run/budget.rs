//! Why a run's searches were not exact, and the warnings that say so.

use super::progress::Warning;
use crate::rules::source::RuleSource;
use crate::scenario::decode_text;
use crate::{Counters, Scenario};

/// What the warnings need to know of a scenario.
pub(crate) struct Budget {
    candidates: u32,
    /// The file and the line of each loop in a custom rule.
    loops: Vec<(String, usize)>,
}

impl Budget {
    pub fn of(scenario: &Scenario) -> Self {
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
        Self { candidates: scenario.world.neighbor_budget, loops }
    }

    /// A warning for each cause that the counters show.
    pub fn warnings(&self, counters: Counters) -> impl Iterator<Item = Warning> {
        let (budget, sampled) = (self.candidates, counters.over_budget + counters.inexact_counts > counters.cut_short);
        let cut = (counters.cut_short > 0).then(|| Warning::LoopsCut { budget, loops: self.loops.clone() });
        cut.into_iter().chain(sampled.then_some(Warning::OverBudget { budget }))
    }
}
