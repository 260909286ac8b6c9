//! The cells of a text table, whichever program saved it.

use csv::{ReaderBuilder, StringRecord};

pub(crate) const DELIMITERS: [u8; 5] = *b",;\t| ";

pub(crate) fn reader(text: &str, delimiter: u8) -> csv::Reader<&[u8]> {
    ReaderBuilder::new().has_headers(false).flexible(true).delimiter(delimiter).from_reader(text.as_bytes())
}

pub(crate) fn cells(record: &StringRecord, delimiter: u8) -> Vec<&str> {
    // After `, ` the reader takes a quote for part of the cell.
    let unpadded = |cell| match str::trim(cell) {
        trimmed if cell.starts_with(' ') => {
            trimmed.strip_prefix('"').and_then(|t| t.strip_suffix('"')).unwrap_or(trimmed)
        }
        trimmed => trimmed,
    };
    record.iter().filter(|cell| delimiter != b' ' || !cell.is_empty()).map(unpadded).collect()
}

/// The cells of a header line, which may be written as a comment.
pub(crate) fn header_cells(line: &str, delimiter: u8) -> Vec<String> {
    let line = line.strip_prefix('#').filter(|rest| rest.starts_with(' ') || delimiter == b' ').unwrap_or(line);
    let record = reader(line.trim_start_matches(' '), delimiter).into_records().next().and_then(Result::ok);
    cells(&record.unwrap_or_default(), delimiter).into_iter().map(str::to_owned).collect()
}

/// What to do about a file that is no text table at all.
pub(crate) fn not_a_table(text: &str) -> Option<&'static str> {
    if text.starts_with("PK\u{3}\u{4}") {
        return Some("is a workbook; save it as CSV");
    }
    text.chars().take(1024).any(|letter| letter < '\t').then_some("is not a text table; export it as CSV")
}
