//! Finds the location of a key that goes through names, such as `species.birds.speed`.

use serde_json::{Map, Value as Json};

use crate::messages::{printable, suggest};
use crate::scenario::check::error::{CheckResult, Within, invalid};
use crate::scenario::check::location::{Segment, entry_name};
use crate::scenario::limits;
use crate::scenario::read::text::unquote;

/// The location that a key means. Its last segments may name keys that the tree does not have yet.
pub(crate) fn find_key(node: &Json, key: &str, depth: usize) -> CheckResult<Vec<Segment>> {
    if key.is_empty() {
        return Ok(Vec::new());
    }
    if depth >= limits::NESTING {
        return invalid(format!("the key is past the limit of {} levels", limits::NESTING));
    }
    let (segment, rest) = match node {
        Json::Array(entries) => entry(entries, key)?,
        Json::Object(_) | Json::Null => {
            let existing = node.as_object().into_iter().flat_map(Map::keys).map(String::as_str);
            let (name, rest) = longest_name(key, existing).unwrap_or_else(|| first_word(key));
            (name.into(), rest)
        }
        _ => return invalid(format!("is one value, with no `{}` inside", printable(key))),
    };
    let inner = segment.child_of(node);
    let mut location = find_key(inner, rest.strip_prefix('.').unwrap_or(rest), depth + 1).within(segment.clone())?;
    location.insert(0, segment);
    Ok(location)
}

fn entry<'a>(entries: &[Json], key: &'a str) -> CheckResult<(Segment, &'a str)> {
    let names = || entries.iter().filter_map(entry_name);
    let (word, rest) = longest_name(key, names()).unwrap_or_else(|| first_word(key));
    let by_name = !key.starts_with('[') || word.parse::<usize>().is_err();
    let named: Vec<usize> =
        (0..entries.len()).filter(|&at| by_name && entry_name(&entries[at]) == Some(word)).collect();
    match (named.as_slice(), word.parse::<usize>()) {
        (&[index], _) => Ok((index.into(), rest)),
        ([first, second, ..], _) => invalid(format!(
            "several entries are called `{}`; give each a `name`, or write [{first}] or [{second}]",
            printable(word)
        )),
        ([], Ok(index)) if index < entries.len() => Ok((index.into(), rest)),
        ([], Ok(index)) => invalid(format!("has {} entries, counted from 0, so there is no [{index}]", entries.len())),
        ([], Err(_)) if names().next().is_none() => invalid("its entries have no names; write [0], [1] and so on"),
        ([], Err(_)) => invalid(format!("has no `{}`; {}", printable(word), suggest(word, names()))),
    }
}

/// The longest of the names that the key starts with, bare or in quotes, and the rest of the key.
fn longest_name<'a, 'b>(key: &'a str, names: impl Iterator<Item = &'b str>) -> Option<(&'a str, &'a str)> {
    let split = |name: &str, quote: &str| {
        let inside = key.strip_prefix(quote)?;
        let rest = inside.strip_prefix(name)?.strip_prefix(quote)?;
        (!name.is_empty() && (rest.is_empty() || rest.starts_with(['.', '[']))).then(|| (&inside[..name.len()], rest))
    };
    let found = names.filter_map(|name| ["", "\"", "'"].into_iter().find_map(|quote| split(name, quote)));
    found.max_by_key(|(name, _)| name.len())
}

fn first_word(key: &str) -> (&str, &str) {
    if let Some((word, rest)) = key.strip_prefix('[').and_then(|inside| inside.split_once(']')) {
        return (unquote(word), rest);
    }
    let end = key.char_indices().skip(1).find(|&(_, letter)| ".[".contains(letter)).map_or(key.len(), |(at, _)| at);
    (unquote(&key[..end]), &key[end..])
}
