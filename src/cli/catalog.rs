//! `driftwing list` and `driftwing show`.

use super::console;
use crate::{Result, Scenario};

pub(super) fn list() -> Result<()> {
    let width = Scenario::built_in_names().map(str::len).max().unwrap_or_default();
    Scenario::built_in_names()
        .try_for_each(|name| console::print(format_args!("{name:width$}  {}", Scenario::built_in_summary(name)?)))
}

pub(super) fn show(name: &str) -> Result<()> {
    console::print(Scenario::built_in_text(name)?.trim_end())
}
