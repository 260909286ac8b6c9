//! A snapshot as a checkpoint file.

use std::path::Path;

use crate::export::files::atomic_file::write_atomically;
use crate::{Result, Snapshot};

/// Writes a checkpoint file, which [`Snapshot::from_file`] and the program's `--resume` open.
pub fn write_checkpoint(path: impl AsRef<Path>, snapshot: &Snapshot) -> Result<()> {
    write_atomically(path.as_ref(), |out| out.write_all(&snapshot.to_bytes()))
}
