//! Changing the open scenario by its keys or as text, with undo.

pub(super) mod control;
pub(super) mod document;
pub(super) mod edit;
pub(super) mod names;
mod revisions;
pub(super) mod starters;
#[cfg(test)]
mod tests;
