//! Quoting and suggesting names in error messages.

use crate::error::{Error, Result};

/// A user's text, shortened and with its control characters replaced.
pub(crate) fn printable(text: &str) -> String {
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

/// The index of a name, or an error that lists the names.
pub(crate) fn index_of<'a>(
    what: &str,
    name: &str,
    names: impl Iterator<Item = &'a (impl AsRef<str> + 'a)>,
) -> Result<usize> {
    let names: Vec<&str> = names.map(AsRef::as_ref).collect();
    names.iter().position(|known| *known == name).ok_or_else(|| {
        let known = if names.is_empty() { "none".to_owned() } else { format!("`{}`", names.join("`, `")) };
        Error::input(format!("no {what} is called `{name}`; the scenario has {known}"))
    })
}
