//! What the workbench can be asked to do.

use serde_json::Value as Json;

/// A change to the open scenario.
#[derive(Clone, Debug, PartialEq)]
pub(in crate::viewer) enum Edit {
    /// Replaces all of its values.
    Values(Json),
    /// Replaces the text of a custom rule's file, or else the scenario's own.
    Text {
        file: Option<String>,
        text: String,
    },
    /// Drops the values and the text that were refused.
    Discard,
    Undo,
    Redo,
}
