//! Keys that are varied together.

use std::collections::HashMap;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::axis::{Axis, MAX_RUNS, normalized};
use crate::scenario::KeyTable;
use crate::{Diagnostic, Error, Result, Scenario};

const MAX_FILE_BYTES: u64 = 64 << 20;

/// Keys, and a row of values for each combination to try. This is what `--table` reads.
///
/// ```
/// use driftwing::Scenario;
/// use driftwing::sweep::{Combinations, Plan, Shard};
///
/// // Two sizes at one density.
/// let sizes = Combinations::new(["agents", "world.size"], [["100", "[5, 5]"], ["400", "[10, 10]"]])?;
/// let plan = Plan::builder(Scenario::built_in("vicsek")?, 20).table(sizes);
/// assert_eq!(plan.vary("species.particles.noise", [30, 120, 210]).build()?.runs(Shard::ALL).len(), 6);
/// # Ok::<(), driftwing::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Combinations {
    keys: Vec<String>,
    rows: Vec<Vec<String>>,
    /// The file that they came from, and each row's line.
    origin: Option<(String, Vec<usize>)>,
}

impl Combinations {
    /// Keys and values are those of an [`Axis`]. Each row needs a value for each key, and no two rows may be equal.
    pub fn new(
        keys: impl IntoIterator<Item: ToString>,
        rows: impl IntoIterator<Item: IntoIterator<Item: ToString>>,
    ) -> Result<Self> {
        let rows = rows.into_iter().map(texts).collect();
        Self { keys: texts(keys), rows, origin: None }.checked()
    }

    /// Reads a CSV of up to 64 MiB whose header names keys of that scenario.
    pub fn from_file(path: impl AsRef<Path>, scenario: &Scenario) -> Result<Self> {
        let (name, mut bytes) = (path.as_ref().display().to_string(), Vec::new());
        let in_file = |cause| Diagnostic { file: Some(name.clone()), ..cause };
        File::open(path)
            .and_then(|file| file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes))
            .map_err(|error| in_file(Diagnostic::new(format!("cannot read the table: {error}"))))?;
        if bytes.len() as u64 > MAX_FILE_BYTES {
            return Err(in_file(Diagnostic::new(format!("is past the limit of {} MiB", MAX_FILE_BYTES >> 20))).into());
        }
        let KeyTable { keys, rows } = KeyTable::read(scenario, &bytes, MAX_RUNS as usize).map_err(in_file)?;
        let (lines, rows) = rows.into_iter().unzip();
        Self { keys, rows, origin: Some((name, lines)) }.checked()
    }

    /// The keys.
    pub fn keys(&self) -> &[String] {
        &self.keys
    }

    /// For each combination, the value of each key.
    pub fn rows(&self) -> &[Vec<String>] {
        &self.rows
    }

    pub(super) fn of_axis(axis: &Axis) -> Self {
        let rows = axis.values.iter().map(|value| vec![value.clone()]).collect();
        Self { keys: vec![axis.key.clone()], rows, origin: None }
    }

    /// What messages call a row: by its line in a file, and otherwise counted from 1.
    fn row_number(&self, row: usize) -> usize {
        self.origin.as_ref().map_or(row + 1, |(_, lines)| lines[row])
    }

    /// Adds to an error in a run's scenario which row the run is of.
    pub(super) fn blame(&self, row: usize, mut error: Error) -> Error {
        if let Error::Input(cause) = &mut error {
            let table = self.origin.as_ref().map_or("the table", |(file, _)| file);
            cause.message += &format!(" (with row {} of {table})", self.row_number(row));
        }
        error
    }

    fn checked(self) -> Result<Self> {
        let refusal = |cause: String| match &self.origin {
            Some((file, _)) => Error::from(Diagnostic { file: Some(file.clone()), ..Diagnostic::new(cause) }),
            None => Error::input(format!("the table: {cause}")),
        };
        if self.keys.is_empty() || self.rows.is_empty() {
            return Err(refusal("it needs one or more keys, and one or more rows under them".to_owned()));
        }
        let mut seen = HashMap::new();
        for (row, values) in self.rows.iter().enumerate() {
            let number = self.row_number(row);
            if values.len() != self.keys.len() || values.iter().any(|value| value.contains(['\n', '\r'])) {
                return Err(refusal(format!("row {number} needs {} values, on one line", self.keys.len())));
            }
            if let Some(first) = seen.insert(Vec::from_iter(values.iter().map(|value| normalized(value))), number) {
                return Err(refusal(format!(
                    "row {number} repeats row {first}; to run a combination several times, raise the number of seeds"
                )));
            }
        }
        Ok(self)
    }
}

fn texts(values: impl IntoIterator<Item: ToString>) -> Vec<String> {
    values.into_iter().map(|value| value.to_string()).collect()
}
