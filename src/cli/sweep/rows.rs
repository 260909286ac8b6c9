//! A sweep's CSV: the rows that it writes, and knowing them again.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use csv::StringRecord;

use super::plan::{Axis, Plan};
use crate::export::table::{self, MEASURES};
use crate::{Diagnostic, Result};

/// Rows by run and species.
pub(super) type Rows = BTreeMap<(u64, usize), StringRecord>;

pub(super) fn header(plan: &Plan) -> StringRecord {
    let keys = plan.axes.iter().map(|axis| table::text_cell(&axis.key));
    keys.chain(["seed", "species"].into_iter().chain(MEASURES).chain(["sweep"]).map(String::from)).collect()
}

pub(super) fn row(plan: &Plan, run: u64, species: usize, means: [f64; MEASURES.len()]) -> StringRecord {
    let values = plan.values(run).into_iter().map(Axis::cell);
    let labels = [plan.seed(run).to_string(), table::text_cell(&plan.base.species[species].name)];
    values.chain(labels).chain(means.map(|mean| mean.to_string())).chain([plan.name.clone()]).collect()
}

pub(super) fn to_bytes<'a>(rows: impl IntoIterator<Item = &'a StringRecord>) -> Vec<u8> {
    let mut bytes = Vec::new();
    table::write_rows(&mut bytes, rows).expect("rows of one length, written to memory");
    bytes
}

/// The whole rows in a file of this sweep, and how many bytes they and the header take.
pub(super) fn parse(plan: &Plan, path: &Path, contents: &[u8]) -> Result<(Rows, u64)> {
    let foreign = |line: Option<u64>, sign: &str| Diagnostic {
        file: Some(path.display().to_string()),
        line: line.map(|line| line as usize),
        ..Diagnostic::new(format!("this file is from a different sweep, or was edited ({sign}); it is left as it is"))
    };
    let header = header(plan);
    let header_line = to_bytes([&header]);
    if contents.len() < header_line.len() && header_line.starts_with(contents) {
        return Ok((Rows::new(), 0));
    }
    let whole = contents.iter().rposition(|&byte| byte == b'\n').map_or(0, |last| last + 1);
    let mut reader = csv::Reader::from_reader(&contents[..whole]);
    if reader.headers().ok() != Some(&header) {
        return Err(foreign(None, "it has other columns").into());
    }
    let index = Index::new(plan);
    let mut rows = Rows::new();
    for row in reader.into_records() {
        let row = row.map_err(|error| foreign(error.position().map(csv::Position::line), "a row does not fit"))?;
        let line = row.position().map(csv::Position::line);
        let place = index.place(&row).ok_or_else(|| foreign(line, "another scenario, --vary, --seeds or --steps"))?;
        rows.entry(place).or_insert(row);
    }
    Ok((rows, whole as u64))
}

/// Finds a row's run and species from its cells.
struct Index<'a> {
    plan: &'a Plan,
    axes: Vec<HashMap<String, u64>>,
    species: HashMap<String, usize>,
}

impl<'a> Index<'a> {
    fn new(plan: &'a Plan) -> Self {
        let cells = |axis: &Axis| axis.values.iter().map(|value| Axis::cell(value)).zip(0..).collect();
        let species = plan.base.species.iter().map(|species| table::text_cell(&species.name)).zip(0..).collect();
        Self { plan, axes: plan.axes.iter().map(cells).collect(), species }
    }

    fn place(&self, row: &StringRecord) -> Option<(u64, usize)> {
        let mut cells = row.iter();
        let mut combination = 0;
        for axis in &self.axes {
            combination = combination * axis.len() as u64 + axis.get(cells.next()?)?;
        }
        let repeat = cells.next()?.parse::<u64>().ok()?.checked_sub(self.plan.base.seed)?;
        let species = *self.species.get(cells.next()?)?;
        let belongs = repeat < self.plan.seeds && cells.next_back()? == self.plan.name;
        belongs.then(|| (combination * self.plan.seeds + repeat, species))
    }
}
