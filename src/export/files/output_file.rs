//! An open output. Every file is started here, and put in place here.

use std::fs::{self, File, OpenOptions, TryLockError};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use super::paths::{folder_of, path_error, resolve, write_error};
use super::stream::{is_stream, open_stream};
use crate::{Error, Result};

#[derive(Debug)]
enum Place {
    /// A pipe or a device, which only takes bytes in order.
    Stream,
    /// Under a temporary name beside its target. Dropping this removes the file.
    Hidden { temporary: TempPath, target: PathBuf },
    /// Under its own name.
    Named,
}

/// Dropping a file that is still hidden removes it.
#[derive(Debug)]
pub(crate) struct OutputFile {
    /// The path as the user gave it.
    pub path: PathBuf,
    pub(super) file: File,
    place: Place,
}

impl OutputFile {
    /// Starts a hidden file that is to replace `path`, which proves that the path can work.
    pub fn create(path: &Path) -> Result<Self> {
        let (file, place) = start(path).map_err(path_error(path))?;
        Ok(Self { path: path.to_owned(), file, place })
    }

    /// Opens or creates the file under its own name, and locks it. `if_locked` is the cause to give if that fails.
    pub fn open(path: &Path, if_locked: &str) -> Result<Self> {
        if is_stream(path) {
            return Self::create(path);
        }
        let file = OpenOptions::new().read(true).write(true).create(true).truncate(false).open(path);
        let file = Self { path: path.to_owned(), file: file.map_err(path_error(path))?, place: Place::Named };
        if file.lock() { Ok(file) } else { Err(Error::input(format!("cannot write {}: {if_locked}", path.display()))) }
    }

    /// Returns false if another writer holds the lock. Some cluster file systems have none, which is no reason to stop.
    pub fn lock(&self) -> bool {
        self.is_stream() || !matches!(self.file.try_lock(), Err(TryLockError::WouldBlock))
    }

    pub fn is_stream(&self) -> bool {
        matches!(self.place, Place::Stream)
    }

    /// Where the file is, while it is hidden.
    pub fn hidden_path(&self) -> Option<&Path> {
        if let Place::Hidden { temporary, .. } = &self.place { Some(temporary) } else { None }
    }

    /// Writes the whole contents, and puts the file in place.
    pub fn finish(mut self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        let mut out = BufWriter::with_capacity(1 << 16, &self.file);
        let written = write(&mut out).and_then(|()| out.flush());
        drop(out);
        written.and_then(|()| self.put_in_place()).map_err(write_error(&self.path))
    }

    /// Puts the bytes on the disk, and then gives a hidden file its name.
    pub fn put_in_place(&mut self) -> io::Result<()> {
        if self.is_stream() {
            return Ok(());
        }
        self.file.sync_all()?;
        if let Place::Hidden { temporary, target } = std::mem::replace(&mut self.place, Place::Named)
            && let Err(refusal) = temporary.persist(&target)
        {
            self.place = Place::Hidden { temporary: refusal.path, target };
            return Err(refusal.error);
        }
        Ok(())
    }
}

fn start(path: &Path) -> io::Result<(File, Place)> {
    let older = match fs::metadata(path) {
        Ok(metadata) => Some(metadata),
        Err(error) if error.kind() == ErrorKind::NotFound => None,
        Err(error) => return Err(error),
    };
    if path.as_os_str().is_empty() || path.to_string_lossy().ends_with(std::path::is_separator) {
        return Err(io::Error::other("it needs a file name"));
    }
    if is_stream(path) {
        return Ok((open_stream(path)?, Place::Stream));
    }
    if older.is_some() {
        // A rename would also replace a write-protected file, so ask for the right to write first.
        OpenOptions::new().write(true).open(path)?;
    }
    let target = resolve(path);
    let (file, temporary) = tempfile::Builder::new()
        .prefix(".driftwing-")
        .suffix(".part")
        .make_in(folder_of(&target), |temporary| File::create_new(temporary))?
        .into_parts();
    if let Some(metadata) = older {
        // Some file systems have no permissions to keep.
        let _ = file.set_permissions(metadata.permissions());
    }
    Ok((file, Place::Hidden { temporary, target }))
}
