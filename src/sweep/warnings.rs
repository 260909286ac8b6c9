//! The warnings of a sweep's scenarios.

use super::plan::Plan;
use crate::Diagnostic;

impl Plan {
    /// The [warnings](crate::Scenario::warnings) of its scenarios, each once. Every value of every axis is tried, with
    /// the other axes at their first value.
    pub fn warnings(&self) -> Vec<Diagnostic> {
        let (mut runs, mut stride) = (vec![0], self.run_count());
        for axis in self.axes() {
            stride /= axis.values.len() as u64;
            runs.extend((1..axis.values.len() as u64).map(|value| value * stride));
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
