//! The workbench's part of the user interface.

pub(super) mod dock;
mod fields;
mod form;
mod handles;
mod icons;
mod projection;
mod text_editor;
