//! The error of a failed check, and the checks that many parts share.

use serde_json::Value as Json;

use super::location::{Segment, key_of};
use crate::error::Diagnostic;
use crate::formula::{Formula, Mistake, Scope};
use crate::messages::{printable, suggest};

/// A mistake at a location in the tree of values.
#[derive(Debug)]
pub(crate) struct CheckError {
    pub location: Vec<Segment>,
    pub message: String,
    /// The byte of a formula that it is about.
    pub offset: Option<usize>,
}

pub(crate) type CheckResult<T = ()> = Result<T, CheckError>;

/// An error with no location yet. The callers add one with [`Within`].
pub(crate) fn invalid<T>(message: impl Into<String>) -> CheckResult<T> {
    Err(CheckError { location: Vec::new(), message: message.into(), offset: None })
}

/// Puts the key or index of the enclosing value in front of an error's location.
pub(crate) trait Within {
    #[must_use]
    fn within(self, segment: impl Into<Segment>) -> Self;
}

impl<T> Within for CheckResult<T> {
    fn within(self, segment: impl Into<Segment>) -> Self {
        self.map_err(|mut error| {
            error.location.insert(0, segment.into());
            error
        })
    }
}

/// Checks each entry of the list under `key`.
pub(crate) fn check_each<T>(key: &str, list: &[T], mut check: impl FnMut(&T) -> CheckResult) -> CheckResult {
    list.iter().enumerate().try_for_each(|(index, entry)| check(entry).within(index)).within(key)
}

impl CheckError {
    pub fn diagnostic(self, tree: &Json) -> Diagnostic {
        let key = (!self.location.is_empty()).then(|| key_of(tree, &self.location));
        Diagnostic { key, ..Diagnostic::new(self.message) }
    }
}

/// Checks that `name` is among the names of `what`.
pub(crate) fn check_known<'a>(what: &str, name: &str, names: impl Iterator<Item = &'a str> + Clone) -> CheckResult {
    if names.clone().any(|other| other == name) {
        return Ok(());
    }
    invalid(format!("no {what} is named `{}`; {}", printable(name), suggest(name, names)))
}

/// Checks that a formula or a statement has been parsed.
pub(crate) fn check_parsed<T>(parsed: Result<T, Mistake>) -> CheckResult {
    parsed.map(drop).map_err(|Mistake { at, message }| CheckError { location: Vec::new(), message, offset: Some(at) })
}

pub(crate) fn check_formula(scope: &Scope<'_>, formula: Option<&Formula>) -> CheckResult {
    formula.map_or(Ok(()), |formula| check_parsed(scope.formula(&formula.to_string())))
}

/// Checks a count of `what` against its limit.
pub(crate) fn check_count(count: usize, limit: usize, what: &str) -> CheckResult {
    if count > limit { invalid(format!("has {count} {what}, past the limit of {limit}")) } else { Ok(()) }
}
