//! Putting bytes on the disk, so that a failure or a kill never damages an older file.
//!
//! Every file is an `OutputFile`. One that is added to is also a `GrowingFile`. A long job holds a `Claim` on each name.

pub(super) mod atomic_file;
pub(super) mod claim;
pub(super) mod growing_file;
pub(super) mod inputs;
pub(super) mod output_file;
pub(super) mod paths;
pub(super) mod pattern;
pub(super) mod sequence;
pub(super) mod stream;
