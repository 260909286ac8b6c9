//! A file that grows by whole rows, and that a later process can add to.

use std::fs::{File, OpenOptions, TryLockError};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use crate::export::{is_stream, open_stream, path_error, write_error};
use crate::{Error, Result};

/// The file, locked against other writers.
#[derive(Debug)]
pub(super) struct AppendFile {
    path: PathBuf,
    file: File,
    length: u64,
    /// A pipe or a device only takes rows, and gives none back.
    is_stream: bool,
}

impl AppendFile {
    /// Opens or creates the file, and returns its contents without changing them.
    pub fn open(path: &Path) -> Result<(Self, Vec<u8>)> {
        if is_stream(path) {
            let file = open_stream(path).map_err(path_error(path))?;
            return Ok((Self { path: path.to_owned(), file, length: 0, is_stream: true }, Vec::new()));
        }
        let refusal = |cause| Error::input(format!("cannot write {}: {cause}", path.display()));
        let options = OpenOptions::new().read(true).write(true).create(true).truncate(false).clone();
        let mut file = options.open(path).map_err(path_error(path))?;
        // Some cluster file systems have no locks, which is no reason to stop.
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            return Err(refusal("another sweep is writing to it; give each shard a file of its own"));
        }
        let mut contents = Vec::new();
        file.read_to_end(&mut contents).map_err(path_error(path))?;
        Ok((Self { path: path.to_owned(), file, length: contents.len() as u64, is_stream: false }, contents))
    }

    /// Drops all but the first `length` bytes.
    pub fn truncate(&mut self, length: u64) -> Result<()> {
        self.length = length;
        if self.is_stream { Ok(()) } else { self.file.set_len(length).map_err(write_error(&self.path)) }
    }

    /// Adds all of these rows, or none.
    pub fn append(&mut self, rows: &[u8]) -> Result<()> {
        if self.is_stream {
            return self.file.write_all(rows).map_err(write_error(&self.path));
        }
        if let Err(error) = self.write(rows) {
            // If this fails too, the next start drops the cut-off row.
            let _ = self.file.set_len(self.length);
            return Err(write_error(&self.path)(error));
        }
        self.length += rows.len() as u64;
        Ok(())
    }

    fn write(&mut self, rows: &[u8]) -> io::Result<()> {
        self.file.seek(SeekFrom::Start(self.length))?;
        self.file.write_all(rows)?;
        self.file.sync_data()
    }
}
