//! Checks of the arguments that the library and the program share.

use std::fmt::Display;
use std::ops::RangeInclusive;

use crate::{Error, Result};

/// Far above what any run reaches, and low enough that sums of step counts cannot overflow.
pub(crate) const MAX_COUNT: u64 = 1 << 40;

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

/// Reads a count as people type it: `50000`, `50_000` or `5e4`.
pub(crate) fn parse_count(text: &str) -> Result<u64, String> {
    let number = text.trim().replace('_', "").parse::<f64>().ok();
    let number = number.filter(|number| number.fract() == 0.0 && *number >= 0.0).ok_or("it takes a whole number")?;
    let count = Some(number as u64).filter(|&count| count <= MAX_COUNT);
    count.ok_or_else(|| format!("it is too large; no count may pass {MAX_COUNT}"))
}

/// Refuses a number outside its range, and NaN.
pub(crate) fn check_range<T: PartialOrd + Display>(name: &str, value: T, range: RangeInclusive<T>) -> Result<()> {
    if range.contains(&value) {
        return Ok(());
    }
    Err(Error::input(format!("`{name}` takes a number from {} to {}, not {value}", range.start(), range.end())))
}
