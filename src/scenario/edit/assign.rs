//! Applies `KEY=VALUE` changes to a tree of values.

use serde_json::{Map, Value as Json};

use super::find_key::find_key;
use super::parse_value::parse_value;
use crate::error::{Diagnostic, Error, Result};
use crate::messages::{printable, suggest};
use crate::scenario::check::error::{CheckError, CheckResult, invalid};
use crate::scenario::check::location::Segment;
use crate::scenario::check::schema::SCHEMA;
use crate::scenario::check::schema_text::{forms_for, inner_form, keys};
use crate::scenario::limits;
use crate::scenario::read::text::unquote;

/// Applies `KEY=VALUE` texts, and returns the locations that they changed.
pub(crate) fn apply_sets(tree: &mut Json, sets: &[String]) -> Result<Vec<Vec<Segment>>> {
    let locations = sets.iter().map(|set| {
        let set = unquote(set);
        // A name may hold `=` too, so each `=` is tried until one gives a valid key and value.
        let mut first_error = None;
        for (at, _) in set.match_indices('=').take(limits::NESTING) {
            match assign(tree, &set[..at], &set[at + 1..]) {
                Ok(location) => return Ok(location),
                Err(error) => first_error = first_error.or(Some(error)),
            }
        }
        let unsplit = || Diagnostic::new(format!("`{}` must have the form KEY=VALUE", printable(set)));
        Err(Error::from(first_error.map_or_else(unsplit, |error| error.diagnostic(tree))))
    });
    locations.collect()
}

/// Sets or removes one key, and returns its location.
pub(crate) fn assign(tree: &mut Json, key: &str, value: &str) -> CheckResult<Vec<Segment>> {
    let location = find_key(tree, unquote(key), 0)?;
    let located = |error: CheckError| CheckError { location: location.clone(), ..error };
    let value = parse_value(value).map_err(located)?;
    check_effect(tree, &location, value.as_ref()).map_err(located)?;
    let Some((last, parents)) = location.split_last() else { return invalid("the key is empty") };
    let parent = parents.iter().fold(tree, |node, segment| match segment {
        Segment::Key(key) => &mut node[key],
        Segment::Index(index) => &mut node[index],
    });
    match (last, value, parent) {
        (Segment::Key(key), Some(value), parent) => parent[key] = value,
        (Segment::Index(index), Some(value), parent) => parent[index] = value,
        (Segment::Key(key), None, Json::Object(table)) => drop(table.shift_remove(key)),
        (Segment::Index(index), None, Json::Array(list)) => drop(list.remove(*index)),
        (_, None, parent) => *parent = Map::new().into(),
    }
    Ok(location)
}

/// Checks that a key can be set, whatever its value.
pub(crate) fn check_key(tree: &Json, key: &str) -> CheckResult {
    let location = find_key(tree, key, 0)?;
    check_effect(tree, &location, None).map_err(|error| CheckError { location, ..error })
}

/// Refuses a change that would do nothing, since the run would go on as if it had worked.
fn check_effect(tree: &Json, location: &[Segment], value: Option<&Json>) -> CheckResult {
    match location {
        [Segment::Key(table), Segment::Key(name)] if table == "params" && tree[table].get(name).is_none() => {
            let names = tree[table].as_object().into_iter().flat_map(Map::keys).map(String::as_str);
            invalid(format!("is not in [params]; {}", suggest(name, names)))
        }
        [Segment::Key(list), Segment::Index(index), Segment::Key(key)]
            if list == "species" && key == "count" && tree[list][index]["spawn"]["file"].is_string() =>
        {
            invalid("cannot be set, because the spawn file gives it")
        }
        [parents @ .., Segment::Key(_)]
            if value.is_none() || parents.iter().fold(tree, |node, segment| segment.child_of(node)).is_null() =>
        {
            check_key_exists(tree, location)
        }
        _ => Ok(()),
    }
}

/// Checks that the schema has every key of a location. The tree need not have them yet.
fn check_key_exists(mut tree: &Json, location: &[Segment]) -> CheckResult {
    let mut forms = vec![&*SCHEMA];
    for segment in location {
        let open = Vec::from_iter(forms.into_iter().flat_map(|form| forms_for(form, tree)));
        forms = open.iter().filter_map(|form| inner_form(form, segment)).collect();
        if let (Segment::Key(key), []) = (segment, forms.as_slice()) {
            if open.iter().any(|form| form["type"] == "array") {
                return invalid(format!("there is no `{}`, because that list is empty", printable(key)));
            }
            return invalid(format!("unknown key; {}", suggest(key, open.into_iter().flat_map(keys))));
        }
        tree = segment.child_of(tree);
    }
    Ok(())
}
