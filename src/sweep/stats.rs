//! What is worked out from a run's samples, besides the means of its metrics.

use std::str::FromStr;

use crate::{Error, Result};

/// A further column for each metric and measure. It parses from the name that `--stats` takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Stat {
    /// The mean square.
    M2,
    /// The mean fourth power.
    M4,
    /// The value at the last step.
    Final,
}

impl Stat {
    /// `m2`, `m4` or `final`, which its columns' names end in.
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::M2 => "m2",
            Self::M4 => "m4",
            Self::Final => "final",
        }
    }
}

impl FromStr for Stat {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let known =
            [Self::M2, Self::M4, Self::Final].into_iter().find(|it| it.name().eq_ignore_ascii_case(text.trim()));
        known.ok_or_else(|| Error::input(format!("unknown statistic `{}`; use m2, m4 or final", text.escape_debug())))
    }
}

/// The sums over one column's samples. They are added in the order of the steps, so packing changes no bit.
#[derive(Clone, Copy, Default)]
pub(super) struct Moments {
    samples: f64,
    sum: f64,
    squares: f64,
    fourth_powers: f64,
    last: Option<f64>,
}

impl Moments {
    /// A sample that is not finite stands for a step with no value, which the means leave out.
    pub fn add(&mut self, sample: f64) {
        self.last = Some(sample).filter(|sample| sample.is_finite());
        if self.last.is_some() {
            let square = sample * sample;
            self.samples += 1.0;
            self.sum += sample;
            self.squares += square;
            self.fourth_powers += square * square;
        }
    }

    pub fn mean(&self) -> Option<f64> {
        self.over_samples(self.sum)
    }

    pub fn get(&self, stat: Stat) -> Option<f64> {
        match stat {
            Stat::M2 => self.over_samples(self.squares),
            Stat::M4 => self.over_samples(self.fourth_powers),
            Stat::Final => self.last,
        }
    }

    fn over_samples(&self, sum: f64) -> Option<f64> {
        (self.samples > 0.0).then(|| sum / self.samples)
    }
}
