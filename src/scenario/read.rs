//! From TOML to a checked scenario.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use serde::Deserialize;
use serde_json::Value as Json;
use toml_edit::{Document, Item, TableLike, TomlError, Value};

use super::conform::conform;
use super::fault::{Checked, Fault, Step, Within, fault};
use super::schema::SCHEMA;
use super::{Overrides, Scenario, edit, files, limits, text};
use crate::{Diagnostic, Error, Result};

/// Where a scenario's text and the files that it names come from.
#[derive(Default)]
pub(super) struct Origin<'a> {
    /// What messages call the text.
    pub label: Option<String>,
    /// Where files are looked for. With none, the disk is left alone.
    pub folder: Option<&'a Path>,
    pub files: BTreeMap<String, Arc<[u8]>>,
}

impl Scenario {
    /// Reads and checks a scenario file, and the files that it names.
    pub fn from_file(path: impl AsRef<Path>) -> Result<Self> {
        Self::read_file(path.as_ref(), &Overrides::default())
    }

    /// Reads and checks a scenario. The files that it names are relative to the current folder.
    pub fn from_toml(toml: &str) -> Result<Self> {
        Self::read(toml, Origin { folder: Some(Path::new("")), ..Origin::default() }, &Overrides::default())
    }

    /// Reads and checks a scenario whose files are in memory, by the names that it uses. It never opens a file.
    pub fn from_parts(toml: &str, files: BTreeMap<String, Arc<[u8]>>) -> Result<Self> {
        Self::read(toml, Origin { files, ..Origin::default() }, &Overrides::default())
    }

    pub(super) fn read_file(path: &Path, overrides: &Overrides) -> Result<Self> {
        let label = Some(path.display().to_string());
        let bytes = files::read(path, limits::SCENARIO_BYTES)
            .map_err(|cause| Diagnostic { file: label.clone(), ..Diagnostic::new(cause) })?;
        Self::read(&text::decode_text(&bytes), Origin { label, folder: path.parent(), ..Origin::default() }, overrides)
    }

    pub(super) fn read(toml: &str, origin: Origin<'_>, overrides: &Overrides) -> Result<Self> {
        let label = origin.label.clone();
        let place = |line, diagnostic| Error::from(Diagnostic { file: label.clone(), line, ..diagnostic });
        files::within_limit(toml.len() as u64, limits::SCENARIO_BYTES)
            .map_err(|cause| place(None, Diagnostic::new(format!("the scenario {cause}"))))?;
        let toml = &*text::decode_text(toml.as_bytes());
        let document = Document::parse(toml).map_err(|error| {
            let line = error.span().map(|span| text::line_at(toml, span.start));
            place(line, Diagnostic::new(syntax_message(&error, line.and_then(|line| toml.lines().nth(line - 1)))))
        })?;
        let locate = |fault: Fault, tree: &Json| {
            let line = offset_of(document.as_item(), &fault.place).map(|offset| text::line_at(toml, offset));
            place(line, fault.diagnostic(tree))
        };
        let mut tree = tree_of(document.as_item(), 0).map_err(|fault| locate(fault, &Json::Null))?;
        let changed = edit::apply(&mut tree, &overrides.sets)?;
        let mut scenario = Self::from_tree(&mut tree, origin).map_err(|fault| {
            match changed.iter().any(|place| fault.place.starts_with(place)) {
                true => fault.diagnostic(&tree).into(),
                false => locate(fault, &tree),
            }
        })?;
        scenario.count_rows()?;
        scenario.finish_overrides(overrides)?;
        Ok(scenario)
    }

    /// Checks all but the contents of files.
    pub(super) fn from_tree(tree: &mut Json, origin: Origin<'_>) -> Checked<Self> {
        let mut scenario = Self::shaped(tree)?;
        scenario.check()?;
        scenario.files = origin.files;
        scenario.forget_unnamed_files();
        if let Some(folder) = origin.folder {
            scenario.fetch_files(folder)?;
        }
        scenario.check_files()?;
        Ok(scenario)
    }

    /// Checks each value alone.
    pub(super) fn shaped(tree: &mut Json) -> Checked<Self> {
        let newest = limits::FORMAT;
        if let Some(format) = tree["format"].as_f64().filter(|&format| format > newest.into()) {
            return fault(format!("{format} is newer than this version of Driftwing, which reads up to {newest}"))
                .within("format");
        }
        conform(tree, &SCHEMA)?;
        let lacks_count = |species: &Json| species["count"].is_null() && species["spawn"]["file"].is_null();
        if let Some(index) = tree["species"].as_array().and_then(|species| species.iter().position(lacks_count)) {
            let missing = fault("is missing; it takes a whole number, unless a spawn file gives it");
            return missing.within("count").within(index).within("species");
        }
        Self::deserialize(&*tree).or_else(|error| fault(error.to_string()))
    }
}

fn syntax_message(error: &TomlError, line: Option<&str>) -> String {
    let (message, line) = (error.message().trim().replace('\n', "; "), line.unwrap_or_default().trim());
    if message.contains("recurs") {
        return format!("lists and tables nest past the limit of {} levels", limits::NESTING);
    }
    let decimal_comma = |window: &[u8]| window[0].is_ascii_digit() && window[1] == b',' && window[2].is_ascii_digit();
    let hint = if line.contains(['“', '”', '‘', '’']) {
        "; use straight quotes"
    } else if line.contains('\u{a0}') {
        "; the line holds a no-break space"
    } else if line.contains('\\') {
        "; write a path with / or in single quotes"
    } else if line.as_bytes().windows(3).any(decimal_comma) && !line.contains('[') {
        "; decimals take a point"
    } else {
        ""
    };
    format!("invalid TOML in `{}`: {message}{hint}", super::fault::printable(line))
}

/// TOML as a tree of plain values.
pub(super) fn tree_of(item: &Item, depth: usize) -> Checked<Json> {
    match item {
        Item::Value(value) => value_tree(value, depth),
        Item::Table(table) => table_tree(table, depth),
        Item::ArrayOfTables(tables) => {
            tables.iter().enumerate().map(|(index, table)| table_tree(table, depth + 1).within(index)).collect()
        }
        Item::None => Ok(Json::Null),
    }
}

fn deeper(depth: usize) -> Checked<usize> {
    if depth >= limits::NESTING {
        return fault(format!("lists and tables nest past the limit of {} levels", limits::NESTING));
    }
    Ok(depth + 1)
}

fn table_tree(table: &dyn TableLike, depth: usize) -> Checked<Json> {
    let depth = deeper(depth)?;
    table.iter().map(|(key, item)| Ok((key, tree_of(item, depth).within(key)?))).collect()
}

fn value_tree(value: &Value, depth: usize) -> Checked<Json> {
    Ok(match value {
        Value::String(text) => text.value().as_str().into(),
        Value::Integer(number) => (*number.value()).into(),
        Value::Float(number) => (*number.value()).into(),
        Value::Boolean(flag) => (*flag.value()).into(),
        Value::Datetime(date) => date.value().to_string().into(),
        Value::InlineTable(table) => table_tree(table, depth)?,
        Value::Array(list) => {
            let depth = deeper(depth)?;
            list.iter()
                .enumerate()
                .map(|(index, value)| value_tree(value, depth).within(index))
                .collect::<Checked<_>>()?
        }
    })
}

/// Where a place starts in the text, or else the nearest table around it.
fn offset_of(mut item: &Item, place: &[Step]) -> Option<usize> {
    let mut offset = None;
    for step in place {
        let (key, inner) = match step {
            Step::Key(key) => (item.as_table_like().and_then(|table| table.key(key)), item.get(key)),
            Step::Index(index) => (None, item.get(index)),
        };
        let Some(inner) = inner else { break };
        offset = key.and_then(|key| key.span()).or(inner.span()).map(|span| span.start).or(offset);
        item = inner;
    }
    offset
}
