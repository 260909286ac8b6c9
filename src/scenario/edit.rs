//! `KEY=VALUE` changes, with keys that go through names.

use std::path::Path;

use serde_json::{Map, Value as Json};
use toml_edit::Item;

use super::conform::{known_key, parse_number};
use super::fault::{Checked, Fault, Step, Within, entry_name, fault, printable, suggest};
use super::read::{Origin, tree_of};
use super::text::unquote;
use super::{Scenario, Spawn, limits};
use crate::{Diagnostic, Error, Result};

impl Scenario {
    /// Changes one value, as `--set` does, and checks the result. On an error nothing changes.
    ///
    /// Text needs no quotes, and `none` removes a key. A newly named file is read from the current folder.
    ///
    /// ```
    /// let mut scenario = driftwing::Scenario::built_in("cat")?;
    /// scenario.set("species.birds.rule.cohesion.weight", "0.2")?;
    /// scenario.set("world.size", "[900, 500]")?;
    /// assert_eq!(scenario.world.size, [900.0, 500.0]);
    /// # Ok::<(), driftwing::Error>(())
    /// ```
    pub fn set(&mut self, key: &str, value: &str) -> Result<()> {
        let mut tree = self.tree();
        assign(&mut tree, key, value).map_err(|fault| fault.diagnostic(&tree))?;
        *self = self.rebuilt(tree)?;
        Ok(())
    }

    /// A copy with the overrides applied, which is checked only after the last of them.
    ///
    /// A newly named file is read from the current folder.
    pub fn overridden(&self, overrides: &super::Overrides) -> Result<Self> {
        let mut tree = self.tree();
        apply(&mut tree, &overrides.sets)?;
        let mut scenario = self.rebuilt(tree)?;
        scenario.finish_overrides(overrides)?;
        Ok(scenario)
    }

    pub(super) fn finish_overrides(&mut self, overrides: &super::Overrides) -> Result<()> {
        self.seed = overrides.seed.unwrap_or(self.seed);
        overrides.agents.map_or(Ok(()), |agents| self.rescale(agents))
    }

    fn rebuilt(&self, mut tree: Json) -> Result<Self> {
        let origin = Origin { label: None, folder: Some(Path::new("")), files: self.files.clone() };
        let mut changed = Self::from_tree(&mut tree, origin).map_err(|fault| fault.diagnostic(&tree))?;
        // Spawn tables can be huge, so a slider must not read them again.
        let rows = |scenario: &Self| -> Vec<_> {
            let placed = scenario.species.iter().filter(|species| matches!(species.spawn, Spawn::File(_)));
            placed.map(|species| (species.name.clone(), species.spawn.clone(), species.count)).collect()
        };
        if rows(&changed) != rows(self) || changed.world != self.world {
            changed.count_rows()?;
        }
        Ok(changed)
    }
}

/// Applies `KEY=VALUE` texts, and returns the places that they changed.
pub(super) fn apply(tree: &mut Json, sets: &[String]) -> Result<Vec<Vec<Step>>> {
    let places = sets.iter().map(|set| {
        let set = unquote(set);
        // A name may hold `=` too, so the first split that leads somewhere wins.
        let mut first_fault = None;
        for (at, _) in set.match_indices('=').take(limits::NESTING) {
            match assign(tree, &set[..at], &set[at + 1..]) {
                Ok(place) => return Ok(place),
                Err(fault) => first_fault = first_fault.or(Some(fault)),
            }
        }
        let unsplit = || Diagnostic::new(format!("`{}` must have the form KEY=VALUE", printable(set)));
        Err(Error::from(first_fault.map_or_else(unsplit, |fault| fault.diagnostic(tree))))
    });
    places.collect()
}

fn assign(tree: &mut Json, key: &str, value: &str) -> Checked<Vec<Step>> {
    let place = resolve(tree, unquote(key), 0)?;
    let placed = |fault: Fault| Fault { place: place.clone(), ..fault };
    let value = parse_value(value).map_err(placed)?;
    check_effect(tree, &place, value.as_ref()).map_err(placed)?;
    let Some((last, parents)) = place.split_last() else { return fault("the key is empty") };
    let parent = parents.iter().fold(tree, |node, step| match step {
        Step::Key(key) => &mut node[key],
        Step::Index(index) => &mut node[index],
    });
    match (last, value, parent) {
        (Step::Key(key), Some(value), parent) => parent[key] = value,
        (Step::Index(index), Some(value), parent) => parent[index] = value,
        (Step::Key(key), None, Json::Object(table)) => drop(table.shift_remove(key)),
        (Step::Index(index), None, Json::Array(list)) => drop(list.remove(*index)),
        (_, None, parent) => *parent = Map::new().into(),
    }
    Ok(place)
}

/// Refuses a change that would do nothing, since the run would go on as if it had worked.
fn check_effect(tree: &Json, place: &[Step], value: Option<&Json>) -> Checked {
    match place {
        [Step::Key(table), Step::Key(name)] if table == "params" && tree[table].get(name).is_none() => {
            let names = tree[table].as_object().into_iter().flat_map(Map::keys).map(String::as_str);
            fault(format!("is not in [params]; {}", suggest(name, names)))
        }
        [Step::Key(list), Step::Index(index), Step::Key(key)]
            if key == "count" && tree[list][index]["spawn"]["file"].is_string() =>
        {
            fault("cannot be set, because the spawn file gives it")
        }
        [parents @ .., Step::Key(_)]
            if value.is_none() || parents.iter().fold(tree, |node, step| step.down(node)).is_null() =>
        {
            known_key(tree, place)
        }
        _ => Ok(()),
    }
}

/// The place that a key means. Its last steps may name keys that the tree does not have yet.
fn resolve(node: &Json, key: &str, depth: usize) -> Checked<Vec<Step>> {
    if key.is_empty() {
        return Ok(Vec::new());
    }
    if depth >= limits::NESTING {
        return fault(format!("the key is past the limit of {} levels", limits::NESTING));
    }
    let (step, rest) = match node {
        Json::Array(entries) => entry(entries, key)?,
        Json::Object(_) | Json::Null => {
            let existing = node.as_object().into_iter().flat_map(Map::keys).map(String::as_str);
            let (name, rest) = longest_name(key, existing).unwrap_or_else(|| first_word(key));
            (name.into(), rest)
        }
        _ => return fault(format!("is one value, with no `{}` inside", printable(key))),
    };
    let inner = step.down(node);
    let mut place = resolve(inner, rest.strip_prefix('.').unwrap_or(rest), depth + 1).within(step.clone())?;
    place.insert(0, step);
    Ok(place)
}

fn entry<'a>(entries: &[Json], key: &'a str) -> Checked<(Step, &'a str)> {
    let names = || entries.iter().filter_map(entry_name);
    let (word, rest) = longest_name(key, names()).unwrap_or_else(|| first_word(key));
    let by_name = !key.starts_with('[') || word.parse::<usize>().is_err();
    let named: Vec<usize> =
        (0..entries.len()).filter(|&at| by_name && entry_name(&entries[at]) == Some(word)).collect();
    match (named.as_slice(), word.parse::<usize>()) {
        (&[index], _) => Ok((index.into(), rest)),
        ([first, second, ..], _) => fault(format!(
            "several entries are called `{}`; give each a `name`, or write [{first}] or [{second}]",
            printable(word)
        )),
        ([], Ok(index)) if index < entries.len() => Ok((index.into(), rest)),
        ([], Ok(index)) => fault(format!("has {} entries, counted from 0, so there is no [{index}]", entries.len())),
        ([], Err(_)) if names().next().is_none() => fault("its entries have no names; write [0], [1] and so on"),
        ([], Err(_)) => fault(format!("has no `{}`; {}", printable(word), suggest(word, names()))),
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

/// A value as people type it in a shell, which may have eaten its quotes or kept them. `None` removes the key.
fn parse_value(text: &str) -> Checked<Option<Json>> {
    let text = text.trim();
    if text.is_empty() {
        return fault("has no value; `none` removes a key");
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
        return fault(format!("`{}` is ambiguous: decimals take a point, and a list takes brackets", printable(text)));
    }
    let listed = parts.len() > 1;
    loose_value(&if listed { format!("[{text}]") } else { text.to_owned() }, 0).map(Some)
}

fn loose_value(text: &str, depth: usize) -> Checked<Json> {
    let text = text.trim();
    if let Ok(value) = text.parse() {
        return tree_of(&Item::Value(value), depth);
    }
    if depth >= limits::NESTING {
        return fault(format!("nests past the limit of {} levels", limits::NESTING));
    }
    let inside = |open: char, close: char| Some(split_outside_brackets(text.strip_prefix(open)?.strip_suffix(close)?));
    if let Some(parts) = inside('[', ']').or_else(|| inside('(', ')')) {
        return parts.into_iter().map(|part| loose_value(part, depth + 1)).collect();
    }
    let Some(parts) = inside('{', '}') else {
        return Ok(parse_number(text).unwrap_or_else(|| unquote(text).into()));
    };
    let pair = |part: &str| match part.split_once('=') {
        Some((key, value)) => Ok((unquote(key).to_owned(), loose_value(value, depth + 1)?)),
        None => fault(format!("`{}` must have the form key = value", printable(part.trim()))),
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
