//! One varied key.

use std::collections::HashSet;
use std::str::FromStr;

use super::range;
use crate::scenario::{split_outside_brackets, unquote};
use crate::{Error, Result};

/// A key and the values to try for it.
///
/// It parses from the text that `--vary` takes: `KEY=A,B,C`, where a comma within brackets or quotes belongs to its
/// value. In place of a value may stand a range `A:B:STEP`, which holds B if a step lands on it.
///
/// ```
/// let axis: driftwing::sweep::Axis = "world.size=[10,10],[20,20]".parse()?;
/// assert_eq!(axis.values, ["[10,10]", "[20,20]"]);
/// let axis: driftwing::sweep::Axis = "params.share=0:0.3:0.1,1".parse()?;
/// assert_eq!(axis.values, ["0", "0.1", "0.2", "0.3", "1"]);
/// # Ok::<(), driftwing::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Axis {
    /// A key that [`Scenario::set`](crate::Scenario::set) takes, or `agents` for the total count.
    pub key: String,
    /// The values, as that method takes them.
    pub values: Vec<String>,
}

pub(super) const MAX_RUNS: u64 = 1_000_000;
const NEEDS_VALUES: &str = "it takes one or more values, on one line";

/// One spelling for each value, since `1` and `1.0` are the same.
pub(super) fn normalized(value: &str) -> String {
    value.parse::<f64>().map_or(value.to_owned(), |number| number.to_string())
}

impl Axis {
    /// Says what is wrong with the values, if anything.
    pub(super) fn check(&self) -> Result<(), String> {
        if self.values.is_empty() || self.values.iter().any(|value| value.contains(['\n', '\r'])) {
            return Err(NEEDS_VALUES.to_owned());
        }
        let mut seen = HashSet::new();
        let repeated = self.values.iter().find(|value| !seen.insert(normalized(value)));
        repeated.map_or(Ok(()), |value| Err(format!("it has {value} twice")))
    }
}

impl FromStr for Axis {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (key, list) =
            unquote(text).split_once('=').ok_or_else(|| Error::input("it takes KEY=A,B,C or KEY=A:B:STEP"))?;
        if list.contains(['\n', '\r']) {
            return Err(Error::input(NEEDS_VALUES));
        }
        let mut values = Vec::new();
        for value in split_outside_brackets(unquote(list)) {
            match range::expand(value, (MAX_RUNS as usize).saturating_sub(values.len())) {
                Some(range) => values.extend(range.map_err(Error::input)?),
                None => values.push(unquote(value).to_owned()),
            }
        }
        let axis = Self { key: key.trim().to_owned(), values };
        axis.check().map_err(Error::input)?;
        Ok(axis)
    }
}
