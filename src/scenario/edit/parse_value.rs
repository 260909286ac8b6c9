//! Parses the value of a `KEY=VALUE` change.

use serde_json::Value as Json;
use toml_edit::Item;

use crate::messages::printable;
use crate::scenario::check::error::{CheckResult, invalid};
use crate::scenario::limits;
use crate::scenario::read::text::{parse_number, unquote};
use crate::scenario::read::toml_tree::tree_of;

/// A value as people type it in a shell, which may or may not have removed its quotes. `None` removes the key.
pub(crate) fn parse_value(text: &str) -> CheckResult<Option<Json>> {
    let text = text.trim();
    if text.is_empty() {
        return invalid("has no value; `none` removes a key");
    }
    if text.eq_ignore_ascii_case("none") {
        return Ok(None);
    }
    let bare = unquote(text);
    let quoted_list = bare.starts_with(['[', '{']) || bare.split(',').all(|part| parse_number(part).is_some());
    let text = if quoted_list && bare.contains([',', '[', '{']) { bare } else { text };
    let parts = split_outside_brackets(text);
    if let [whole, fraction] = parts[..]
        && whole.parse::<i64>().is_ok()
        && fraction.parse::<u64>().is_ok()
    {
        return invalid(format!(
            "`{}` is ambiguous: decimals take a point, and a list takes brackets",
            printable(text)
        ));
    }
    let listed = parts.len() > 1;
    loose_value(&if listed { format!("[{text}]") } else { text.to_owned() }, 0).map(Some)
}

fn loose_value(text: &str, depth: usize) -> CheckResult<Json> {
    let text = text.trim();
    if let Ok(value) = text.parse() {
        return tree_of(&Item::Value(value), depth);
    }
    if depth >= limits::NESTING {
        return invalid(format!("nests past the limit of {} levels", limits::NESTING));
    }
    let inside = |open: char, close: char| Some(split_outside_brackets(text.strip_prefix(open)?.strip_suffix(close)?));
    // Parentheses may also be those of a formula.
    let is_list = |parts: &[&str]| {
        parts.iter().all(|part| part.trim().starts_with(['(', '[']) || !part.contains(['(', ')']))
            && (parts.len() > 1 || parts.iter().all(|part| parse_number(part).is_some()))
    };
    if let Some(parts) = inside('[', ']').or_else(|| inside('(', ')').filter(|parts| is_list(parts))) {
        return parts.into_iter().map(|part| loose_value(part, depth + 1)).collect();
    }
    let Some(parts) = inside('{', '}') else {
        return Ok(parse_number(text).unwrap_or_else(|| unquote(text).into()));
    };
    let pair = |part: &str| match part.split_once('=') {
        Some((key, value)) => Ok((unquote(key).to_owned(), loose_value(value, depth + 1)?)),
        None => invalid(format!("`{}` must have the form key = value", printable(part.trim()))),
    };
    parts.into_iter().map(pair).collect()
}

/// Splits at the commas that are in no brackets or double quotes.
pub(crate) fn split_outside_brackets(text: &str) -> Vec<&str> {
    let (mut depth, mut quoted) = (0, false);
    if unquote(text) != text.trim() {
        return vec![text];
    }
    let separates = |letter: char| {
        match letter {
            '"' => quoted = !quoted,
            '[' | '{' | '(' if !quoted => depth += 1,
            ']' | '}' | ')' if !quoted => depth -= 1,
            _ => {}
        }
        letter == ',' && depth == 0 && !quoted
    };
    text.split(separates).filter(|part| !part.trim().is_empty()).collect()
}
