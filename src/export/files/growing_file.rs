//! A file that grows by whole samples or rows, locked against other writers, and that a later process can add to.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::Path;

use super::output_file::OutputFile;
use super::paths::{folder_of, write_error};
use crate::Result;

const BUFFER_BYTES: usize = 1 << 16;

#[derive(Debug)]
pub(crate) struct GrowingFile {
    output: OutputFile,
    /// Whole samples that wait to be written, so that a kill does not leave half a row.
    waiting: Vec<u8>,
    written: u64,
}

impl GrowingFile {
    /// Starts a file that is hidden until it is first secured, and then replaces any older one.
    pub fn create(path: &Path, header: Vec<u8>) -> Result<Self> {
        let output = OutputFile::create(path)?;
        // The lock follows the file to its name.
        output.lock();
        Ok(Self { output, waiting: header, written: 0 })
    }

    /// Opens the file under its own name without changing it, or creates it. `cut` must come before any `push`.
    pub fn open(path: &Path, if_locked: &str) -> Result<Self> {
        Ok(Self { output: OutputFile::open(path, if_locked)?, waiting: Vec::new(), written: 0 })
    }

    pub fn is_stream(&self) -> bool {
        self.output.is_stream()
    }

    /// What an opened file holds. A stream gives nothing back.
    pub fn contents(&self) -> impl BufRead {
        BufReader::with_capacity(BUFFER_BYTES, &self.output.file).take(if self.is_stream() { 0 } else { u64::MAX })
    }

    /// Keeps only that many bytes behind the header.
    pub fn cut(&mut self, header: &[u8], bytes: u64) -> Result<()> {
        self.written = header.len() as u64 + bytes;
        // In this order, the header never promises more than there is.
        self.rewrite(header).and_then(|()| self.truncate()).map_err(write_error(&self.output.path))
    }

    /// Adds whole samples. If writing fails, the file still ends with a whole one.
    pub fn push(&mut self, samples: Vec<u8>) -> Result<()> {
        if self.waiting.is_empty() {
            self.waiting = samples;
        } else {
            self.waiting.extend(samples);
        }
        if self.waiting.len() < BUFFER_BYTES { Ok(()) } else { self.flush() }
    }

    /// Puts all samples on the disk, under the file's own name and behind this header. A stream keeps its header.
    pub fn secure(&mut self, header: &[u8]) -> Result<()> {
        self.flush()?;
        let folder = self.output.hidden_path().map(|hidden| folder_of(hidden).to_owned());
        self.rewrite(header).and_then(|()| self.output.put_in_place()).map_err(write_error(&self.output.path))?;
        // A new name must outlast a power cut, as the checkpoint that follows will. Not every system can do this.
        let _ = folder.map(|folder| File::open(folder)?.sync_all());
        Ok(())
    }

    fn flush(&mut self) -> Result<()> {
        let samples = std::mem::take(&mut self.waiting);
        if let Err(error) = self.write_at(self.written, &samples) {
            // If this fails too, the next process drops the cut-off sample.
            let _ = self.truncate();
            return Err(write_error(&self.output.path)(error));
        }
        self.written += samples.len() as u64;
        Ok(())
    }

    fn rewrite(&mut self, header: &[u8]) -> io::Result<()> {
        if self.is_stream() { Ok(()) } else { self.write_at(0, header) }
    }

    fn truncate(&self) -> io::Result<()> {
        if self.is_stream() { Ok(()) } else { self.output.file.set_len(self.written) }
    }

    fn write_at(&mut self, offset: u64, bytes: &[u8]) -> io::Result<()> {
        if !self.is_stream() {
            self.output.file.seek(SeekFrom::Start(offset))?;
        }
        self.output.file.write_all(bytes)
    }
}
