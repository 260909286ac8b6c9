//! A share of a sweep's runs.

use std::str::FromStr;

use crate::{Error, Result};

/// One of several disjoint shares of a sweep's runs, for one process or machine. It parses from `I/N`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    index: u64,
    count: u64,
}

impl Shard {
    /// Every run.
    pub const ALL: Self = Self { index: 0, count: 1 };

    /// Share `index` of `count`, with `index` counted from 0.
    pub fn new(index: u64, count: u64) -> Result<Self> {
        if index >= count {
            return Err(Error::input(format!("there is no shard {index} of {count}: shards count from 0")));
        }
        Ok(Self { index, count })
    }

    /// Whether a run is in this share. Shards take the runs in turn, so each gets some of the slow combinations.
    pub(super) fn contains(self, run: u64) -> bool {
        run % self.count == self.index
    }
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let parse =
            |(index, count): (&str, &str)| Self::new(index.trim().parse().ok()?, count.trim().parse().ok()?).ok();
        text.split_once('/').and_then(parse).ok_or_else(|| Error::input("it takes I/N, with I from 0 to N - 1"))
    }
}
