//! Putting bytes on the disk, so that a failure or a kill never damages an older file.
//!
//! A whole file is an `AtomicFile`, and one that is added to is a `GrowingFile`. Both stand on an `OutputFile`.

pub(super) mod atomic_file;
pub(super) mod growing_file;
pub(super) mod inputs;
mod output_file;
pub(super) mod paths;
pub(super) mod sequence;
pub(super) mod stream;
