//! Reads a table whose header names a scenario's keys, and whose rows hold values for them.

use serde_json::Value as Json;

use super::decimal::Mark;
use super::table::{Table, cell_error, line_error, not_a_table};
use crate::error::Diagnostic;
use crate::scenario::edit::assign::check_key;
use crate::scenario::read::text::{decode_text, unquote};
use crate::scenario::types::definition::Scenario;

const MOST_COLUMNS: usize = 256;

pub(crate) struct KeyTable {
    pub keys: Vec<String>,
    /// Each row's line, and its values as [`Scenario::set`] takes them.
    pub rows: Vec<(usize, Vec<String>)>,
}

impl KeyTable {
    /// Reads up to `most_rows` rows. Besides the scenario's keys, a column may be `agents`.
    pub fn read(scenario: &Scenario, bytes: &[u8], most_rows: usize) -> Result<Self, Diagnostic> {
        let text = decode_text(bytes);
        if let Some(cause) = not_a_table(&text) {
            return Err(Diagnostic::new(cause));
        }
        let (mut table, keys) = find_header(&text, &scenario.tree())?;
        let mut rows = named_cells(&table, most_rows)?;
        table.mark = rows.iter().flat_map(|(_, cells)| cells).find_map(|cell| Mark::proven_by(cell));
        for (line, cells) in &mut rows {
            for (cell, key) in cells.iter_mut().zip(&keys) {
                *cell = value(&table, cell).map_err(|cause| cell_error(*line, key, &cause))?;
            }
        }
        Ok(Self { keys, rows })
    }
}

/// The key that a column's name means. Spreadsheets' users capitalize their headers.
fn key_named(tree: &Json, name: &str) -> Result<String, Diagnostic> {
    let checked = |key: String| match &*key {
        "agents" => Ok(key),
        _ => check_key(tree, &key).map(|()| key).map_err(|error| error.diagnostic(tree)),
    };
    let name = unquote(name.trim_matches(['\u{feff}', '\u{200b}']));
    checked(name.to_owned()).or_else(|error| checked(name.to_lowercase()).map_err(|_| error))
}

/// The table under the first line that holds nothing but keys, and those keys. It needs the columns that have names.
fn find_header<'a>(text: &'a str, tree: &Json) -> Result<(Table<'a>, Vec<String>), Diagnostic> {
    let rate = |names: &[String]| {
        let named = || names.iter().filter(|name| !name.is_empty());
        let valid = named().take(MOST_COLUMNS).filter(|name| key_named(tree, name).is_ok()).count();
        let dotted = named().filter(|name| name.starts_with(char::is_alphabetic) && name.contains('.')).count();
        let count = named().count();
        (count > MOST_COLUMNS || count > 0 && valid == count, (count > 0, valid, dotted))
    };
    let found = Table::find(text, rate).filter(|table| table.names.iter().any(|name| !name.is_empty()));
    let cause = "is empty or has no header; it needs a header that names keys, and a row for each combination";
    let mut table = found.ok_or_else(|| Diagnostic::new(cause))?;
    table.needed = (0..table.names.len()).filter(|&column| !table.names[column].is_empty()).collect();
    if table.needed.len() > MOST_COLUMNS {
        return Err(line_error(table.line, format!("has more columns than the limit of {MOST_COLUMNS}")));
    }
    let keys: Result<_, _> = table.needed.iter().map(|&column| key_named(tree, &table.names[column])).collect();
    let keys = keys.map_err(|cause| Diagnostic { line: Some(table.line), ..cause })?;
    Ok((table, keys))
}

/// The line of each row, and its cells in the named columns.
fn named_cells(table: &Table<'_>, most: usize) -> Result<Vec<(usize, Vec<String>)>, Diagnostic> {
    let mut rows = Vec::new();
    table.for_each_row(|row| {
        let cells = join_lists(row.cells, table.delimiter);
        if is_comment(&cells[0]) || cells == table.names {
            return Ok(());
        }
        // pandas and R number the rows in a first column that has no name.
        if let Some(stray) = (1..cells.len()).find(|at| !cells[*at].is_empty() && !table.needed.contains(at)) {
            let advice = "decimal commas need quotes or semicolons";
            return Err(row.error(&format!("has no key for its cell {}; {advice}", stray + 1)));
        }
        if cells.iter().any(|cell| cell.contains(['\n', '\r'])) {
            return Err(row.error("has a quote that is not closed on its line"));
        }
        if rows.len() == most {
            return Err(Diagnostic::new(format!("has more rows than the limit of {most}")));
        }
        rows.push((row.line, table.needed.iter().map(|&at| cells.get(at).cloned().unwrap_or_default()).collect()));
        Ok(())
    })?;
    Ok(rows)
}

/// Puts a list such as `[10, 20]` together again, if it was typed without quotes.
fn join_lists(cells: &[&str], delimiter: u8) -> Vec<String> {
    let (mut joined, mut depth) = (Vec::<String>::new(), 0);
    for &cell in cells {
        match joined.last_mut().filter(|_| depth > 0) {
            Some(open) => open.extend([char::from(delimiter)].into_iter().chain(cell.chars())),
            None => joined.push(cell.to_owned()),
        }
        depth += cell.matches(['[', '{', '(']).count() as isize - cell.matches([']', '}', ')']).count() as isize;
    }
    joined
}

/// Whether a row's first cell starts a comment. A color is a value, and a spreadsheet's #N/A and #DIV/0! are refused.
fn is_comment(cell: &str) -> bool {
    cell.strip_prefix('#').is_some_and(|rest| {
        let is_color = rest.len() == 6 && rest.chars().all(|digit| digit.is_ascii_hexdigit());
        !is_color && !rest.starts_with("N/A") && !rest.ends_with(['!', '?'])
    })
}

/// A cell as a value. A number gets one spelling, so that saving the table again does not make it another sweep's.
fn value(table: &Table<'_>, cell: &str) -> Result<String, String> {
    Ok(match table.parse::<f64>(cell)? {
        Some(number) => table.mark().parse::<u64>(cell).map_or_else(|| number.to_string(), |whole| whole.to_string()),
        None if ["true", "false"].iter().any(|word| cell.eq_ignore_ascii_case(word)) => cell.to_lowercase(),
        None => unquote(cell).to_owned(),
    })
}
