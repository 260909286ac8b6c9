//! The text of a sweep's CSV: writing its rows, and finding out which runs a file holds.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use csv::StringRecord;

use super::axis::Axis;
use super::plan::Plan;
use crate::export::table::{MEASURES, encode_rows, text_cell};
use crate::sim::Means;
use crate::{Diagnostic, Result};

/// Rows by run and species. They stay text, so that merging changes no byte of them.
pub(super) type Records = BTreeMap<(u64, usize), StringRecord>;

/// The columns between the varied keys and the metrics.
const LABELS: [&str; 2] = ["seed", "species"];

pub(super) fn header(plan: &Plan) -> StringRecord {
    let keys = plan.axes().iter().map(|axis| text_cell(&axis.key));
    keys.chain(LABELS.into_iter().chain(MEASURES).chain(["sweep"]).map(String::from)).collect()
}

pub(super) fn record(plan: &Plan, run: u64, species: usize, means: Means) -> StringRecord {
    let values = plan.values(run).into_iter().map(value_cell);
    let labels = [plan.seed(run).to_string(), text_cell(&plan.base().species[species].name)];
    values.chain(labels).chain(means.to_array().map(|mean| mean.to_string())).chain([plan.name().to_owned()]).collect()
}

/// A varied value as its column shows it. A negative number is not a formula, so it gets no apostrophe.
fn value_cell(value: &str) -> String {
    if value.parse::<f64>().is_ok() { value.to_owned() } else { text_cell(value) }
}

/// A row's metrics, if they are all numbers.
pub(super) fn means(plan: &Plan, record: &StringRecord) -> Option<Means> {
    let cells = record.iter().skip(plan.axes().len() + LABELS.len()).take(MEASURES.len());
    let numbers: Vec<f64> = cells.map(|cell| cell.parse().ok()).collect::<Option<_>>()?;
    numbers.try_into().ok().map(Means::from_array)
}

/// Whether the run has a row for every species.
pub(super) fn has_run(plan: &Plan, records: &Records, run: u64) -> bool {
    (0..plan.base().species.len()).all(|species| records.contains_key(&(run, species)))
}

pub(super) fn to_bytes<'a>(records: impl IntoIterator<Item = &'a StringRecord>) -> Vec<u8> {
    let mut bytes = Vec::new();
    encode_rows(&mut bytes, records).expect("rows of one length can always be written to memory");
    bytes
}

/// The complete rows in a file of this sweep, and how many bytes they and the header take.
pub(super) fn parse(plan: &Plan, path: &Path, contents: &[u8]) -> Result<(Records, u64)> {
    let refusal = |line: Option<u64>, cause: &str| Diagnostic {
        file: Some(path.display().to_string()),
        line: line.map(|line| line as usize),
        ..Diagnostic::new(format!("this file is from a different sweep, or was edited ({cause}); it is left as it is"))
    };
    let header = header(plan);
    let header_line = to_bytes([&header]);
    if contents.len() < header_line.len() && header_line.starts_with(contents) {
        return Ok((Records::new(), 0));
    }
    let complete = contents.iter().rposition(|&byte| byte == b'\n').map_or(0, |last| last + 1);
    let mut reader = csv::Reader::from_reader(&contents[..complete]);
    if reader.headers().ok() != Some(&header) {
        return Err(refusal(None, "it has other columns").into());
    }
    let [vary, seeds, steps] = ["vary", "seeds", "steps"].map(|setting| plan.naming().of(setting));
    let other_settings = format!("another scenario, {vary}, {seeds} or {steps}");
    let index = RowIndex::new(plan);
    let mut records = Records::new();
    for record in reader.into_records() {
        let record =
            record.map_err(|error| refusal(error.position().map(csv::Position::line), "a row does not fit"))?;
        let line = record.position().map(csv::Position::line);
        let key = index.run_and_species(&record).ok_or_else(|| refusal(line, &other_settings))?;
        records.entry(key).or_insert(record);
    }
    Ok((records, complete as u64))
}

/// Finds a row's run and species from its cells.
struct RowIndex<'a> {
    plan: &'a Plan,
    axes: Vec<HashMap<String, u64>>,
    species: HashMap<String, usize>,
}

impl<'a> RowIndex<'a> {
    fn new(plan: &'a Plan) -> Self {
        let cells = |axis: &Axis| axis.values.iter().map(|value| value_cell(value)).zip(0..).collect();
        let species = plan.base().species.iter().map(|species| text_cell(&species.name)).zip(0..).collect();
        Self { plan, axes: plan.axes().iter().map(cells).collect(), species }
    }

    fn run_and_species(&self, record: &StringRecord) -> Option<(u64, usize)> {
        let mut cells = record.iter();
        let mut combination = 0;
        for axis in &self.axes {
            combination = combination * axis.len() as u64 + axis.get(cells.next()?)?;
        }
        let repeat = cells.next()?.parse::<u64>().ok()?.checked_sub(self.plan.base().seed)?;
        let species = *self.species.get(cells.next()?)?;
        let belongs = repeat < self.plan.seeds() && cells.next_back()? == self.plan.name();
        belongs.then(|| (combination * self.plan.seeds() + repeat, species))
    }
}
