//! The tunable numbers of one species' kernels. They sit in a buffer, so that changing one compiles nothing.

#[derive(Default)]
pub(in crate::sim) struct Numbers {
    pub values: Vec<f32>,
}

impl Numbers {
    /// Adds a number, and returns the WGSL that reads it where a `context` is in scope.
    pub fn add(&mut self, number: f64) -> String {
        self.values.push(number as f32);
        format!("package::sim::steering::numbers::number(context, {}u)", self.values.len() - 1)
    }

    /// Adds numbers in fours, and returns the index of the first four.
    pub fn add_quads(&mut self, quads: impl IntoIterator<Item = [f64; 4]>) -> usize {
        let first = self.values.len().div_ceil(4);
        self.values.resize(4 * first, 0.0);
        self.values.extend(quads.into_iter().flatten().map(|number| number as f32));
        first
    }
}
