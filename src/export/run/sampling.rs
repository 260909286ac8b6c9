//! The steps at which a run's series have a sample.

/// Sample number n is of step `origin + n * every`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Sampling {
    /// The end of the warm-up, or 0.
    pub origin: u64,
    pub every: u64,
}

impl Sampling {
    /// The number of that step's sample, if it has one.
    pub fn number_at(self, step: u64) -> Option<u64> {
        step.checked_sub(self.origin).filter(|since| since.is_multiple_of(self.every)).map(|since| since / self.every)
    }

    /// The number of the first sample at that step or later.
    pub fn first_from(self, step: u64) -> u64 {
        step.saturating_sub(self.origin).div_ceil(self.every)
    }

    /// The number of the first sample after that step.
    pub fn first_after(self, step: u64) -> u64 {
        self.first_from(step + 1)
    }

    pub fn step_of(self, number: u64) -> u64 {
        self.origin + number * self.every
    }
}
