//! Reads a table whose header names a scenario's keys, and whose rows hold values for them.

use serde_json::Value as Json;

use super::decimal::Mark;
use super::delimited::{DELIMITERS, cells, header_cells, not_a_table, reader};
use crate::error::Diagnostic;
use crate::messages::printable;
use crate::scenario::edit::assign::check_key;
use crate::scenario::read::text::{decode_text, unquote};
use crate::scenario::types::definition::Scenario;

/// The header must be among this many lines that are not blank.
const HEADER_LINES: usize = 100;
const MOST_COLUMNS: usize = 256;

pub(crate) struct KeyTable {
    pub keys: Vec<String>,
    /// Each row's line, and its values as [`Scenario::set`] takes them.
    pub rows: Vec<(usize, Vec<String>)>,
}

struct Header {
    line: usize,
    /// Where the next line starts.
    body: usize,
    delimiter: u8,
    /// As they are written. A column may have no name.
    names: Vec<String>,
    keys: Vec<Result<String, Diagnostic>>,
}

fn error_at(line: usize, cause: String) -> Diagnostic {
    Diagnostic { line: Some(line), ..Diagnostic::new(cause) }
}

impl KeyTable {
    /// Reads up to `most_rows` rows. Besides the scenario's keys, a column may be `agents`.
    pub fn read(scenario: &Scenario, bytes: &[u8], most_rows: usize) -> Result<Self, Diagnostic> {
        let text = decode_text(bytes);
        if let Some(cause) = not_a_table(&text) {
            return Err(Diagnostic::new(cause));
        }
        let header = Header::find(&text, &scenario.tree())?;
        let located = |cause| Diagnostic { line: Some(header.line), ..cause };
        let keys = header.keys.iter().cloned().collect::<Result<Vec<_>, _>>().map_err(located)?;
        let mut rows = header.rows(&text, most_rows)?;
        let proven = rows.iter().flat_map(|(_, cells)| cells).find_map(|cell| Mark::proven_by(cell));
        for (line, cells) in &mut rows {
            for (cell, key) in cells.iter_mut().zip(&keys) {
                let refusal = |cause| error_at(*line, format!("row {line}, column `{}`: {cause}", printable(key)));
                *cell = value(cell, proven, header.delimiter).map_err(refusal)?;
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

impl Header {
    /// The first line that holds nothing but keys. Failing that, the line that is most like one.
    fn find(text: &str, tree: &Json) -> Result<Self, Diagnostic> {
        let mut body = 0;
        let lines = text.split_inclusive('\n').zip(1..).map(|(contents, line)| {
            body += contents.len();
            (contents, line, body)
        });
        let mut closest: Option<((usize, usize), Self)> = None;
        for (contents, line, body) in lines.filter(|(contents, ..)| !contents.trim().is_empty()).take(HEADER_LINES) {
            for delimiter in DELIMITERS.into_iter().filter(|&it| it == b',' || contents.contains(char::from(it))) {
                let names = header_cells(contents, delimiter);
                let named: Vec<&String> = names.iter().filter(|name| !name.is_empty()).collect();
                if named.len() > MOST_COLUMNS {
                    return Err(error_at(line, format!("has more columns than the limit of {MOST_COLUMNS}")));
                }
                let keys: Vec<_> = named.iter().map(|name| key_named(tree, name)).collect();
                let is_dotted = |name: &&&String| name.starts_with(char::is_alphabetic) && name.contains('.');
                let likeness = (keys.iter().flatten().count(), named.iter().filter(is_dotted).count());
                let header = Self { line, body, delimiter, names, keys };
                match likeness.0 {
                    _ if header.keys.is_empty() => {}
                    valid if valid == header.keys.len() => return Ok(header),
                    _ if closest.as_ref().is_some_and(|(best, _)| *best >= likeness) => {}
                    _ => closest = Some((likeness, header)),
                }
            }
        }
        let empty = || Diagnostic::new("is empty; it needs a header that names keys, and a row for each combination");
        closest.map(|(_, header)| header).ok_or_else(empty)
    }

    /// The line of each row, and its cells in the named columns.
    fn rows(&self, text: &str, most: usize) -> Result<Vec<(usize, Vec<String>)>, Diagnostic> {
        let (body, mut rows) = (&text[self.body..], Vec::new());
        // Text in memory, read with rows of any length, gives no errors.
        for record in reader(body, self.delimiter).into_records().flatten() {
            // The reader's position is before the line breaks that it skips.
            let line = record.position().map_or(self.line, |position| {
                let breaks = body.as_bytes()[position.byte() as usize..].iter().take_while(|it| b"\r\n".contains(it));
                self.line + position.line() as usize + breaks.filter(|&&byte| byte == b'\n').count()
            });
            let mut cells = join_lists(cells(&record, self.delimiter), self.delimiter);
            if is_decoration(&cells) || cells == self.names {
                continue;
            }
            let is_named = |column: usize| self.names.get(column).is_some_and(|name| !name.is_empty());
            // pandas and R number the rows in a first column that has no name.
            if let Some(stray) = (1..cells.len()).find(|&column| !is_named(column) && !cells[column].is_empty()) {
                let cause = "decimal commas need quotes or semicolons";
                return Err(error_at(line, format!("row {line} has no key for its cell {}; {cause}", stray + 1)));
            }
            if cells.iter().any(|cell| cell.contains(['\n', '\r'])) {
                return Err(error_at(line, format!("row {line} has a quote that is not closed on its line")));
            }
            if rows.len() == most {
                return Err(Diagnostic::new(format!("has more rows than the limit of {most}")));
            }
            cells.resize(self.names.len(), String::new());
            rows.push((line, cells.into_iter().zip(0..).filter(|it| is_named(it.1)).map(|it| it.0).collect()));
        }
        Ok(rows)
    }
}

/// Puts a list such as `[10, 20]` together again, if it was typed without quotes.
fn join_lists(cells: Vec<&str>, delimiter: u8) -> Vec<String> {
    let (mut joined, mut depth) = (Vec::<String>::new(), 0);
    for cell in cells {
        match joined.last_mut().filter(|_| depth > 0) {
            Some(open) => open.extend([char::from(delimiter)].into_iter().chain(cell.chars())),
            None => joined.push(cell.to_owned()),
        }
        depth += cell.matches(['[', '{', '(']).count() as isize - cell.matches([']', '}', ')']).count() as isize;
    }
    joined
}

/// Whether a row is blank, a comment, a rule under the header, or an end-of-file character (Ctrl-Z).
fn is_decoration(cells: &[String]) -> bool {
    let is_comment = cells.first().and_then(|first| first.strip_prefix('#')).is_some_and(|rest| {
        let is_color = rest.len() == 6 && rest.chars().all(|digit| digit.is_ascii_hexdigit());
        // A spreadsheet's #N/A and #DIV/0! must be refused, not skipped.
        !is_color && !rest.starts_with("N/A") && !rest.ends_with(['!', '?'])
    });
    let is_rule = |cell: &String| cell.len() >= 3 && cell.chars().all(|letter| "-=:".contains(letter));
    is_comment || cells.iter().all(|cell| cell.is_empty() || cell == "\u{1a}" || is_rule(cell))
}

/// A cell as a value. A number gets one spelling, so that saving the table again does not make it another sweep's.
fn value(cell: &str, proven: Option<Mark>, delimiter: u8) -> Result<String, String> {
    let mark = proven.unwrap_or(if delimiter == b';' { Mark::Comma } else { Mark::Point });
    let is_unsure = proven.is_none() && cell.contains(if mark == Mark::Point { ',' } else { '.' });
    let cause = match (mark.parse::<u64>(cell), mark.parse::<f64>(cell)) {
        _ if cell.is_empty() => return Err("is empty".to_owned()),
        (_, Some(_)) if is_unsure => {
            "is ambiguous: its mark could be a decimal mark or group thousands; add a decimal place"
        }
        (Some(whole), _) => return Ok(whole.to_string()),
        (None, Some(number)) => return Ok(number.to_string()),
        _ if Mark::proven_by(cell).is_some() => "has another decimal mark than the numbers before it",
        _ if ["true", "false"].iter().any(|word| cell.eq_ignore_ascii_case(word)) => return Ok(cell.to_lowercase()),
        _ => return Ok(unquote(cell).to_owned()),
    };
    Err(format!("`{}` {cause}", printable(cell)))
}
