//! A file that grows by whole samples. It is hidden until it is first secured, and grows under its name from then on.

use std::fs::{File, OpenOptions, TryLockError};
use std::io::{self, BufRead, BufReader, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use super::atomic_file::{Rename, open};
use super::paths::{folder_of, path_error, write_error};
use crate::{Error, Result};

const BUFFER_BYTES: usize = 1 << 16;

pub(crate) struct GrowingFile {
    path: PathBuf,
    file: File,
    rename: Option<Rename>,
    is_stream: bool,
    /// Whole samples that wait to be written, so that a kill does not leave half a row.
    waiting: Vec<u8>,
    written: u64,
}

impl GrowingFile {
    /// Starts a file that will replace any older one.
    pub fn create(path: &Path, header: Vec<u8>) -> Result<Self> {
        let (file, rename) = open(path).map_err(path_error(path))?;
        let is_stream = rename.is_none();
        // The lock follows the file to its name. Some cluster file systems have none, which is no reason to stop.
        if !is_stream {
            let _ = file.try_lock();
        }
        Ok(Self { path: path.to_owned(), file, rename, is_stream, waiting: header, written: 0 })
    }

    /// Opens an older file without changing it. `cut` must come before any `push`.
    pub fn reopen(path: &Path) -> Result<Self> {
        let file = OpenOptions::new().read(true).write(true).open(path).map_err(path_error(path))?;
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            return Err(Error::input(format!("cannot write {}: another run is writing to it", path.display())));
        }
        Ok(Self { path: path.to_owned(), file, rename: None, is_stream: false, waiting: Vec::new(), written: 0 })
    }

    pub fn is_stream(&self) -> bool {
        self.is_stream
    }

    /// What a reopened file holds.
    pub fn contents(&self) -> impl BufRead {
        BufReader::with_capacity(BUFFER_BYTES, &self.file)
    }

    /// Keeps only that many bytes behind the header.
    pub fn cut(&mut self, header: &[u8], bytes: u64) -> Result<()> {
        self.written = header.len() as u64 + bytes;
        // In this order, the header never promises more than there is.
        self.rewrite(header).and_then(|()| self.file.set_len(self.written)).map_err(write_error(&self.path))
    }

    pub fn push(&mut self, sample: Vec<u8>) -> Result<()> {
        if self.waiting.is_empty() {
            self.waiting = sample;
        } else {
            self.waiting.extend(sample);
        }
        if self.waiting.len() < BUFFER_BYTES { Ok(()) } else { self.flush() }
    }

    /// Puts all samples on the disk, under the file's own name and behind this header. A stream keeps its header.
    pub fn secure(&mut self, header: &[u8]) -> Result<()> {
        self.flush()?;
        if self.is_stream { Ok(()) } else { self.publish(header).map_err(write_error(&self.path)) }
    }

    fn publish(&mut self, header: &[u8]) -> io::Result<()> {
        self.rewrite(header)?;
        self.file.sync_all()?;
        if let Some((temporary, target)) = self.rename.take() {
            temporary.persist(&target)?;
            // The name must outlast a power cut, as the checkpoint that follows will. Not every system can do this.
            let _ = File::open(folder_of(&target)).and_then(|folder| folder.sync_all());
        }
        Ok(())
    }

    fn rewrite(&mut self, header: &[u8]) -> io::Result<()> {
        self.file.rewind()?;
        self.file.write_all(header)?;
        self.file.seek(SeekFrom::Start(self.written)).map(drop)
    }

    fn flush(&mut self) -> Result<()> {
        let samples = std::mem::take(&mut self.waiting);
        if let Err(error) = self.file.write_all(&samples) {
            if !self.is_stream {
                // If this fails too, appending drops the cut-off sample.
                let _ = self.file.set_len(self.written);
            }
            return Err(write_error(&self.path)(error));
        }
        self.written += samples.len() as u64;
        Ok(())
    }
}
