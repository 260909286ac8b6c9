//! Changing the open scenario by its keys or as text, with undo, and inspecting its creatures.

pub(super) mod control;
pub(super) mod document;
pub(super) mod edit;
pub(super) mod inspector;
pub(super) mod names;
mod revisions;
pub(super) mod starters;
#[cfg(test)]
mod tests;
