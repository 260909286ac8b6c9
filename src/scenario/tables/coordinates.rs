//! Tables of coordinates, whose header must name certain columns and may name others.

use super::decimal::Mark;
use super::table::{Row, Table, line_error, not_a_table};
use crate::error::Diagnostic;
use crate::messages::{printable, suggest};

pub(super) struct Coordinates<'a>(Table<'a>);

impl<'a> Coordinates<'a> {
    /// The table under the first line that names all of `needed`.
    pub fn find(text: &'a str, needed: &[&str]) -> Result<Self, Diagnostic> {
        let missing = |cells: &[String]| -> Vec<&str> {
            let names: Vec<String> = cells.iter().map(|cell| column_name(cell)).collect();
            needed.iter().copied().filter(|name| !names.iter().any(|it| it == name)).collect()
        };
        let table = Table::find(text, |cells| {
            let found = needed.len() - missing(cells).len();
            (found == needed.len(), found)
        });
        let all = needed.join(", ");
        Err(match (table.map(|table| (missing(&table.names), table)), not_a_table(text)) {
            (Some((missing, table)), _) if missing.is_empty() => return Self::locate_columns(table, needed),
            (_, Some(cause)) => Diagnostic::new(format!("{cause}, with the columns {all}")),
            (Some((missing, table)), _) if missing.len() < needed.len() => {
                let missing = missing.join("`, `");
                line_error(table.line, format!("the header has no column `{missing}`; this world needs {all}"))
            }
            _ => Diagnostic::new(format!("no header line names the columns {all}")),
        })
    }

    /// Finds the columns of `needed`, and the decimal mark that their cells use.
    fn locate_columns(mut table: Table<'a>, needed: &[&str]) -> Result<Self, Diagnostic> {
        table.names.iter_mut().for_each(|name| *name = column_name(name));
        // R's `write.table` numbers the rows in a first column that the header leaves out.
        let last_column = table.find_map(|row| row.cells.iter().rposition(|cell| !cell.is_empty()));
        let quoted = table.body.strip_prefix('"').and_then(|row| row.split_once('"'));
        if last_column == Some(table.names.len()) && quoted.is_some_and(|(cell, _)| cell.parse::<u64>().is_ok()) {
            table.names.insert(0, String::new());
        }
        let mut found = Self(table);
        found.0.needed = needed.iter().filter_map(|name| found.column(name).transpose()).collect::<Result<_, _>>()?;
        found.0.mark = found.0.find_map(|row| row.needed().iter().find_map(|&it| Mark::proven_by(row.text(it))));
        Ok(found)
    }

    pub fn column(&self, name: &str) -> Result<Option<usize>, Diagnostic> {
        let mut columns = (0..self.0.names.len()).filter(|&column| self.0.names[column] == name);
        match (columns.next(), columns.next()) {
            (Some(one), Some(other)) => {
                Err(line_error(self.0.line, format!("columns {} and {} are both named `{name}`", one + 1, other + 1)))
            }
            (first, _) => Ok(first),
        }
    }

    /// The column that the user calls by this name, if there is one besides those that are needed.
    pub fn further_column(&self, name: &str) -> Result<Option<usize>, Diagnostic> {
        Ok(self.column(&column_name(name))?.filter(|column| !self.0.needed.contains(column)))
    }

    /// The column that the user calls by this name.
    pub fn named_column(&self, name: &str) -> Result<usize, Diagnostic> {
        self.column(&column_name(name))?.ok_or_else(|| {
            let advice = suggest(name, self.0.names.iter().map(String::as_str));
            Diagnostic::new(format!("the header has no column `{}`; {advice}", printable(name)))
        })
    }

    pub fn for_each_row(&self, mut visit: impl FnMut(&Row<'_>) -> Result<(), Diagnostic>) -> Result<(), Diagnostic> {
        self.0.for_each_row(|row| if is_ignored(row) { Ok(()) } else { check_shape(row).and_then(|()| visit(row)) })
    }
}

/// Whether it is a comment, or a repeated header where files were joined.
fn is_ignored(row: &Row<'_>) -> bool {
    let is_name = |&column: &usize| {
        row.text(column).contains(['x', 'y', 'z', 'X', 'Y', 'Z'])
            && column_name(row.text(column)) == row.table.names[column]
    };
    // A spreadsheet's #N/A and a label such as `# 2` start with # too, but they stand in full rows.
    let is_full = row.cells.iter().filter(|cell| !cell.is_empty()).count() >= row.needed().len();
    let has_number = row.needed().iter().any(|&column| row.text(column).starts_with(char::is_numeric));
    let is_comment =
        row.text(0).starts_with('#') && (!is_full || !has_number && row.text(0).split(' ').next() == Some("#"));
    is_comment || row.needed().iter().all(is_name)
}

/// Too many cells mean shifted numbers, most often by decimal commas. A stray quote hides whole rows in one cell.
fn check_shape(row: &Row<'_>) -> Result<(), Diagnostic> {
    let (count, width) = (row.cells.len(), row.table.names.len());
    let is_row =
        |line: &str| line.split(char::from(row.table.delimiter)).count() >= width && line.contains(char::is_numeric);
    if row.cells.iter().skip(width).any(|cell| !cell.is_empty()) {
        Err(row.error(&format!("has {count} cells under {width} names; decimal commas need quotes or semicolons")))
    } else if row.cells.iter().any(|cell| cell.contains('\n') && cell.lines().skip(1).any(is_row)) {
        Err(row.error("has a quote that is never closed"))
    } else {
        Ok(())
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
