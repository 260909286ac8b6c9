//! The numbers that one species' kernels read. They sit in a buffer, so that changing one compiles nothing.

use crate::formula::Scalar;

#[derive(Default)]
pub(in crate::sim) struct Numbers {
    pub scalars: Vec<Scalar>,
}

impl Numbers {
    /// Adds a number, and returns the WGSL that reads it where a `context` is in scope.
    pub fn add(&mut self, number: impl Into<Scalar>) -> String {
        self.scalars.push(number.into());
        format!("package::sim::steering::numbers::number(context, {}u)", self.scalars.len() - 1)
    }

    /// Adds numbers in fours, and returns the index of the first four.
    pub fn add_quads(&mut self, quads: &[[Scalar; 4]]) -> usize {
        let first = self.scalars.len().div_ceil(4);
        self.scalars.resize(4 * first, Scalar::Fixed(0.0));
        self.scalars.extend_from_slice(quads.as_flattened());
        first
    }
}
