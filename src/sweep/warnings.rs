//! The warnings of a sweep's scenarios.

use super::plan::Plan;
use crate::Diagnostic;

impl Plan {
    /// The [warnings](crate::Scenario::warnings) of its scenarios, each once. Every row of the table and every value
    /// of every axis is tried, with the other keys at their first value.
    pub fn warnings(&self) -> Vec<Diagnostic> {
        let (mut runs, mut stride) = (vec![0], self.run_count);
        for count in self.loops.iter().map(|it| it.rows().len() as u64) {
            stride /= count;
            runs.extend((1..count).map(|value| value * stride));
        }
        let mut warnings: Vec<Diagnostic> = Vec::new();
        for warning in runs.into_iter().flat_map(|run| self.scenario(run)).flat_map(|scenario| scenario.warnings()) {
            if !warnings
                .iter()
                .any(|known| (&known.file, known.line, &known.key) == (&warning.file, warning.line, &warning.key))
            {
                warnings.push(warning);
            }
        }
        warnings
    }
}
