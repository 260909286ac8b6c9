//! Refusing an argument by the name that the user typed.

use std::fmt::Display;
use std::ops::RangeInclusive;

use crate::{Error, Result};

/// How a message names an argument, so that each user reads the name that they typed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Naming {
    /// Whether arguments are the program's flags. By default they are the library's fields and methods.
    pub flags: bool,
}

impl Naming {
    /// `look_at` in backticks, or `--look-at`.
    pub fn of(self, field: &str) -> String {
        if self.flags { format!("--{}", field.replace('_', "-")) } else { format!("`{field}`") }
    }

    /// One of two texts, for arguments whose flag and field differ by more than spelling.
    pub fn either(self, flag: &'static str, field: &'static str) -> &'static str {
        if self.flags { flag } else { field }
    }
}

/// Refuses a number outside its range, and NaN.
pub(crate) fn check_range<T: PartialOrd + Display>(name: &str, value: T, range: RangeInclusive<T>) -> Result<()> {
    if range.contains(&value) {
        return Ok(());
    }
    Err(Error::input(format!("`{name}` takes a number from {} to {}, not {value}", range.start(), range.end())))
}
