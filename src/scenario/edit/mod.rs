//! Changing a scenario by its keys, and writing it back as text.

pub(super) mod assign;
#[cfg(feature = "viewer")]
pub(super) mod draft;
pub(super) mod find_key;
pub(super) mod overrides;
pub(super) mod parse_value;
pub(super) mod patch_list;
pub(super) mod rescale;
pub(super) mod set;
pub(super) mod tunables;
pub(super) mod write;
