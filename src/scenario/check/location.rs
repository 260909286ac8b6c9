//! Locations in a scenario's tree of values, and the keys that name them in messages.

use serde_json::Value as Json;

use crate::messages::printable;
use crate::scenario::limits;

/// One part of a location: a key of a table or an index of a list.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Segment {
    Key(String),
    Index(usize),
}

impl Segment {
    /// The child of `tree` that it names, or null.
    pub fn child_of<'a>(&self, tree: &'a Json) -> &'a Json {
        match self {
            Self::Key(key) => &tree[key],
            Self::Index(index) => &tree[index],
        }
    }
}

impl From<&str> for Segment {
    fn from(key: &str) -> Self {
        Self::Key(key.to_owned())
    }
}

impl From<usize> for Segment {
    fn from(index: usize) -> Self {
        Self::Index(index)
    }
}

/// What an entry of a list is called: its name, a rule's kind, or the scent of an `emit` entry.
pub(crate) fn entry_name(entry: &Json) -> Option<&str> {
    ["name", "kind", "scent"].into_iter().find_map(|key| entry[key].as_str())
}

/// The key that `set` takes for a location. It uses the name of an entry if that is plain and unique, or else its index.
pub(crate) fn key_of(mut tree: &Json, location: &[Segment]) -> String {
    let mut key = String::new();
    for segment in location {
        match segment {
            Segment::Key(name) => {
                key.push('.');
                key += &if name.chars().count() > limits::NAME_LENGTH || name.contains(char::is_control) {
                    printable(name)
                } else {
                    name.clone()
                };
                tree = &tree[name];
            }
            Segment::Index(index) => {
                let siblings = tree.as_array().map_or(&[][..], Vec::as_slice);
                let unique = |name: &&str| siblings.iter().filter(|entry| entry_name(entry) == Some(name)).count() == 1;
                tree = &tree[index];
                key += &match entry_name(tree).filter(|name| is_plain(name)).filter(unique) {
                    Some(name) => format!(".{name}"),
                    None => format!("[{index}]"),
                };
            }
        }
    }
    key.strip_prefix('.').unwrap_or(&key).to_owned()
}

/// Whether a name can stand in a key as it is.
fn is_plain(name: &str) -> bool {
    let allowed = |letter: char| letter.is_alphanumeric() || "_- ".contains(letter);
    !name.is_empty() && name.len() <= limits::NAME_LENGTH && name == name.trim() && name.chars().all(allowed)
}
