//! A mistake at a place in a scenario's tree of values, and how places and names are spelled in messages.

use serde_json::Value as Json;

use crate::Diagnostic;

/// One step down the tree.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Step {
    Key(String),
    Index(usize),
}

impl Step {
    /// What the step leads to, or null.
    pub fn down<'a>(&self, tree: &'a Json) -> &'a Json {
        match self {
            Self::Key(key) => &tree[key],
            Self::Index(index) => &tree[index],
        }
    }
}

impl From<&str> for Step {
    fn from(key: &str) -> Self {
        Self::Key(key.to_owned())
    }
}

impl From<usize> for Step {
    fn from(index: usize) -> Self {
        Self::Index(index)
    }
}

#[derive(Debug)]
pub(super) struct Fault {
    pub place: Vec<Step>,
    pub message: String,
}

pub(super) type Checked<T = ()> = Result<T, Fault>;

pub(super) fn fault<T>(message: impl Into<String>) -> Checked<T> {
    Err(Fault { place: Vec::new(), message: message.into() })
}

/// Gives a fault its place, a step at a time, on the way out of the tree.
pub(super) trait Within {
    #[must_use]
    fn within(self, step: impl Into<Step>) -> Self;
}

impl<T> Within for Checked<T> {
    fn within(self, step: impl Into<Step>) -> Self {
        self.map_err(|mut fault| {
            fault.place.insert(0, step.into());
            fault
        })
    }
}

/// Checks each entry of the list under `key`.
pub(super) fn each<T>(key: &str, list: &[T], mut check: impl FnMut(&T) -> Checked) -> Checked {
    list.iter().enumerate().try_for_each(|(index, entry)| check(entry).within(index)).within(key)
}

impl Fault {
    pub fn diagnostic(self, tree: &Json) -> Diagnostic {
        let key = (!self.place.is_empty()).then(|| key_of(tree, &self.place));
        Diagnostic { key, ..Diagnostic::new(self.message) }
    }
}

/// What an entry of a list is called: its name, a rule's kind, or the scent of an `emit` entry.
pub(super) fn entry_name(entry: &Json) -> Option<&str> {
    ["name", "kind", "scent"].into_iter().find_map(|key| entry[key].as_str())
}

/// The key that `set` takes for a place. Entries go by name where that is plain and unique, and else by index.
pub(super) fn key_of(mut tree: &Json, place: &[Step]) -> String {
    let mut key = String::new();
    for step in place {
        match step {
            Step::Key(name) => {
                key += &format!(".{}", printable(name));
                tree = &tree[name];
            }
            Step::Index(index) => {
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
pub(super) fn is_plain(name: &str) -> bool {
    let allowed = |letter: char| letter.is_alphanumeric() || "_- ".contains(letter);
    !name.is_empty() && name.len() <= super::limits::NAME_LENGTH && name == name.trim() && name.chars().all(allowed)
}

/// A user's text, cut short and without anything that a terminal would act on.
pub(super) fn printable(text: &str) -> String {
    const SHOWN: usize = 60;
    let visible = text.chars().take(SHOWN).map(|letter| if letter.is_control() { '\u{fffd}' } else { letter });
    visible.chain(text.chars().nth(SHOWN).map(|_| '…')).collect()
}

/// The end of a message about an unknown word: the nearest valid spelling, or else all of them.
pub(crate) fn suggest<'a>(word: &str, valid: impl IntoIterator<Item = &'a str>) -> String {
    const LISTED: usize = 24;
    let valid: Vec<String> = valid.into_iter().map(printable).collect();
    let word = printable(word).to_lowercase();
    let likeness = |other: &str| {
        let other = other.to_lowercase();
        strsim::normalized_damerau_levenshtein(&word, &other).max(strsim::jaro_winkler(&word, &other) - 0.3)
    };
    match valid.iter().rev().max_by(|a, b| likeness(a).total_cmp(&likeness(b))) {
        None => "there are none".to_owned(),
        Some(nearest) if likeness(nearest) >= 0.5 => format!("did you mean `{nearest}`?"),
        Some(_) => {
            let listed: Vec<String> = valid.iter().take(LISTED).map(|name| format!("`{name}`")).collect();
            format!("the choices are {}{}", listed.join(", "), if valid.len() > LISTED { " and more" } else { "" })
        }
    }
}

/// Checks that `name` is among the names of `what`.
pub(super) fn known<'a>(what: &str, name: &str, names: impl Iterator<Item = &'a str> + Clone) -> Checked {
    if names.clone().any(|other| other == name) {
        return Ok(());
    }
    fault(format!("no {what} is named `{}`; {}", printable(name), suggest(name, names)))
}
