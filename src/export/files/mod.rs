//! Putting bytes on the disk, so that a failure or a kill never damages an older file.

pub(super) mod atomic_file;
pub(super) mod growing_file;
pub(super) mod inputs;
pub(super) mod paths;
pub(super) mod sequence;
pub(super) mod stream;
