//! Finds the header and the delimiter of a table, and reads its cells.

use std::str::FromStr;

use csv::StringRecord;

use super::decimal::Mark;
use super::delimited::{DELIMITERS, cells, header_cells, not_a_table, reader};
use crate::error::Diagnostic;
use crate::messages::{printable, suggest};
use crate::scenario::limits::LARGEST;
use crate::scenario::read::text::line_at;

/// The header must end within this many bytes, and this many lines that are not blank.
const HEADER_BYTES: usize = 1 << 18;
const HEADER_LINES: usize = 1000;

pub(super) struct Table<'a> {
    text: &'a str,
    /// Where the line after the header starts.
    body: usize,
    delimiter: u8,
    names: Vec<String>,
    /// The columns of the names that the caller needs, in its order.
    needed: Vec<usize>,
    /// The decimal mark, unless every cell could be read with either.
    mark: Option<Mark>,
}

pub(super) struct Row<'a> {
    table: &'a Table<'a>,
    cells: &'a [&'a str],
    offset: usize,
}

impl<'a> Table<'a> {
    /// The table under the first line that names all of `needed`.
    pub fn find(text: &'a str, needed: &[&str]) -> Result<Self, Diagnostic> {
        let mut end = 0;
        let lines = text.split_inclusive('\n').map(|line| {
            end += line.len();
            (line, end)
        });
        let lines = lines.take_while(|&(_, end)| end <= HEADER_BYTES);
        let mut closest: Option<(usize, Vec<&str>)> = None;
        for (line, body) in lines.filter(|(line, _)| !line.trim().is_empty()).take(HEADER_LINES) {
            for delimiter in DELIMITERS.into_iter().filter(|&delimiter| line.contains(char::from(delimiter))) {
                let names: Vec<String> = header_cells(line, delimiter).iter().map(|cell| column_name(cell)).collect();
                let missing: Vec<&str> =
                    needed.iter().copied().filter(|name| !names.iter().any(|n| n == name)).collect();
                if missing.is_empty() {
                    return Self { text, body, delimiter, names, needed: Vec::new(), mark: None }
                        .locate_columns(needed);
                }
                if missing.len() < closest.as_ref().map_or(needed.len(), |(_, fewest)| fewest.len()) {
                    closest = Some((body - 1, missing));
                }
            }
        }
        let all = needed.join(", ");
        if let Some(cause) = not_a_table(text) {
            return Err(Diagnostic::new(format!("{cause}, with the columns {all}")));
        }
        Err(match closest {
            Some((offset, missing)) => Diagnostic {
                line: Some(line_at(text, offset)),
                ..Diagnostic::new(format!(
                    "the header has no column `{}`; this world needs {all}",
                    missing.join("`, `")
                ))
            },
            None => Diagnostic::new(format!("no header line names the columns {all}")),
        })
    }

    /// Finds the columns of `needed`, and the decimal mark that their cells use.
    fn locate_columns(mut self, needed: &[&str]) -> Result<Self, Diagnostic> {
        // R's `write.table` numbers the rows in a first column that the header leaves out.
        let mut first_width = 0;
        self.records(|cells, _| {
            first_width = cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1);
            false
        });
        let rows = &self.text[self.body..];
        let quoted_number =
            rows.strip_prefix('"').and_then(|row| row.split_once('"')).map(|(cell, _)| cell.parse::<u64>());
        if first_width == self.names.len() + 1 && matches!(quoted_number, Some(Ok(_))) {
            self.names.insert(0, String::new());
        }
        for name in needed {
            self.needed.extend(self.column(name)?);
        }
        let mut mark = None;
        self.records(|cells, _| {
            mark = self.needed.iter().find_map(|&column| Mark::proven_by(cells.get(column)?));
            mark.is_none()
        });
        Ok(Self { mark, ..self })
    }

    pub fn column(&self, name: &str) -> Result<Option<usize>, Diagnostic> {
        let mut columns = (0..self.names.len()).filter(|&column| self.names[column] == name);
        match (columns.next(), columns.next()) {
            (Some(first), Some(second)) => Err(Diagnostic {
                line: Some(line_at(self.text, self.body - 1)),
                ..Diagnostic::new(format!("columns {} and {} are both named `{name}`", first + 1, second + 1))
            }),
            (first, _) => Ok(first),
        }
    }

    /// The column that the user calls by this name, if there is one besides those that are needed.
    pub fn further_column(&self, name: &str) -> Result<Option<usize>, Diagnostic> {
        Ok(self.column(&column_name(name))?.filter(|column| !self.needed.contains(column)))
    }

    /// The column that the user calls by this name.
    pub fn named_column(&self, name: &str) -> Result<usize, Diagnostic> {
        self.column(&column_name(name))?.ok_or_else(|| {
            let advice = suggest(name, self.names.iter().map(String::as_str));
            Diagnostic::new(format!("the header has no column `{}`; {advice}", printable(name)))
        })
    }

    pub fn for_each_row(&self, mut visit: impl FnMut(&Row<'_>) -> Result<(), Diagnostic>) -> Result<(), Diagnostic> {
        let mut result = Ok(());
        self.records(|cells, offset| {
            let row = Row { table: self, cells, offset };
            if !row.is_ignored() {
                result = row.check_shape().and_then(|()| visit(&row));
            }
            result.is_ok()
        });
        result
    }

    /// Calls `visit` with each row that is not blank and its byte offset, until it returns false.
    fn records(&self, mut visit: impl FnMut(&[&str], usize) -> bool) {
        let mut reader = reader(&self.text[self.body..], self.delimiter);
        let mut record = StringRecord::new();
        // Text in memory, read with rows of any length, gives no errors.
        while reader.read_record(&mut record).unwrap_or(false) {
            let cells = cells(&record, self.delimiter);
            let offset = self.body + record.position().map_or(0, |position| position.byte() as usize);
            if cells.iter().any(|cell| !cell.is_empty()) && !visit(&cells, offset) {
                break;
            }
        }
    }
}

impl Row<'_> {
    pub fn needed(&self) -> &[usize] {
        &self.table.needed
    }

    pub fn text(&self, column: usize) -> &str {
        self.cells.get(column).copied().unwrap_or_default()
    }

    /// A cell that need not be a number, nor have the table's decimal mark.
    pub fn loose_number(&self, column: usize) -> Option<f64> {
        let cell = self.text(column);
        Mark::proven_by(cell).unwrap_or(self.mark()).parse(cell)
    }

    /// A number in a column that had no say in the table's decimal mark, and so may prove one itself.
    pub fn further_number(&self, column: usize) -> Result<f32, Diagnostic> {
        let proven =
            self.loose_number(column).filter(|it| Mark::proven_by(self.text(column)).is_some() && it.abs() <= LARGEST);
        proven.map_or_else(|| self.number(column), |number| Ok(number as f32))
    }

    /// Where no cell proves a mark, the delimiter's own convention holds for cells that use its mark.
    fn mark(&self) -> Mark {
        self.table.mark.unwrap_or(if self.table.delimiter == b';' { Mark::Comma } else { Mark::Point })
    }

    pub fn number<T: FromStr + Into<f64> + Copy>(&self, column: usize) -> Result<T, Diagnostic> {
        let (cell, mark) = (self.text(column), self.mark());
        let grouping = if mark == Mark::Point { ',' } else { '.' };
        let unsure = self.table.mark.is_none() && cell.contains(grouping);
        let cause = match mark.parse::<T>(cell) {
            Some(number) if number.into().abs() <= LARGEST && !unsure => return Ok(number),
            Some(_) if unsure => {
                "is ambiguous: its mark could be a decimal mark or group thousands; add a decimal place"
            }
            Some(_) => "must be a finite number from -1e12 to 1e12",
            None if cell.is_empty() => return Err(self.error_at(column, "is empty")),
            None if Mark::proven_by(cell).is_some() => "has another decimal mark than the numbers before it",
            None => "is not a number",
        };
        Err(self.error_at(column, &format!("`{}` {cause}", printable(cell))))
    }

    pub fn error_at(&self, column: usize, cause: &str) -> Diagnostic {
        let (line, name) = (self.line(), printable(&self.table.names[column]));
        Diagnostic { line: Some(line), ..Diagnostic::new(format!("row {line}, column `{name}`: {cause}")) }
    }

    pub fn line(&self) -> usize {
        // The reader's position is before the line breaks that it skips.
        let rest = self.table.text.as_bytes().get(self.offset..).unwrap_or_default();
        line_at(self.table.text, self.offset + rest.iter().take_while(|byte| b"\r\n".contains(byte)).count())
    }

    /// Whether it is a comment, an end-of-file character (Ctrl-Z), or a repeated header where files were joined.
    fn is_ignored(&self) -> bool {
        let is_name = |&column: &usize| {
            self.text(column).contains(['x', 'y', 'z', 'X', 'Y', 'Z'])
                && column_name(self.text(column)) == self.table.names[column]
        };
        // A spreadsheet's #N/A and a label such as `# 2` start with # too, but they stand in full rows.
        let is_full = self.cells.iter().filter(|cell| !cell.is_empty()).count() >= self.needed().len();
        let has_number = self.needed().iter().any(|&column| self.text(column).starts_with(char::is_numeric));
        let is_comment =
            self.text(0).starts_with('#') && (!is_full || !has_number && self.text(0).split(' ').next() == Some("#"));
        is_comment || self.cells == ["\u{1a}"] || self.needed().iter().all(is_name)
    }

    /// A row with too many cells has had its numbers shifted, most often by decimal commas.
    fn check_shape(&self) -> Result<(), Diagnostic> {
        let (width, line) = (self.table.names.len(), || self.line());
        let cause = if self.cells.iter().skip(width).any(|cell| !cell.is_empty()) {
            format!("has {} cells under {width} names; decimal commas need quotes or semicolons", self.cells.len())
        } else if self.has_unclosed_quote() {
            "has a quote that is never closed".to_owned()
        } else {
            return Ok(());
        };
        Err(Diagnostic { line: Some(line()), ..Diagnostic::new(format!("row {} {cause}", line())) })
    }

    /// Whether a cell holds what looks like whole rows, which a stray quote would hide.
    fn has_unclosed_quote(&self) -> bool {
        let delimiters = |line: &str| line.bytes().filter(|&byte| byte == self.table.delimiter).count();
        let is_row = |line: &str| delimiters(line) + 1 >= self.table.names.len() && line.contains(char::is_numeric);
        self.cells.iter().any(|cell| cell.contains('\n') && cell.lines().skip(1).any(is_row))
    }
}

/// Reduces names such as `# X`, `v_x` and `vx (m/s)` to `x` and `vx`.
fn column_name(cell: &str) -> String {
    let name = cell.split(['(', '[']).next().unwrap_or_default();
    name.chars()
        .filter(|letter| !letter.is_whitespace() && !"#_\"'\u{feff}\u{200b}".contains(*letter))
        .collect::<String>()
        .to_lowercase()
}
