//! Numbered files in one folder.

use std::fs;
use std::io::ErrorKind;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use super::atomic_file::AtomicFile;
use super::paths::path_error;
use crate::progress::Warning;
use crate::{Error, Result};

/// Names such as `frame_000012.png`, padded so that they sort in order.
pub(super) struct FileSequence {
    folder: PathBuf,
    prefix: &'static str,
    suffix: &'static str,
    digits: usize,
}

impl FileSequence {
    /// Makes the folder if its parent exists, and proves that the first file can be written there.
    pub fn create(
        folder: &Path,
        prefix: &'static str,
        suffix: &'static str,
        numbers: RangeInclusive<u64>,
    ) -> Result<Self> {
        match fs::create_dir(folder) {
            Err(_) if folder.is_dir() => {}
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {
                return Err(Error::input(format!("cannot write into {}: it is not a folder", folder.display())));
            }
            made => made.map_err(path_error(folder))?,
        }
        let digits = numbers.end().to_string().len().max(6);
        let sequence = Self { folder: folder.to_owned(), prefix, suffix, digits };
        AtomicFile::create(&sequence.path(*numbers.start()))?;
        Ok(sequence)
    }

    pub fn path(&self, number: u64) -> PathBuf {
        self.folder.join(format!("{}{number:0digits$}{}", self.prefix, self.suffix, digits = self.digits))
    }

    /// A warning, if the folder holds files numbered `end` or higher.
    pub fn leftovers(&self, end: u64) -> Option<Warning> {
        let number = |name: &str| name.strip_prefix(self.prefix)?.strip_suffix(self.suffix)?.parse::<u64>().ok();
        let numbers = fs::read_dir(&self.folder).ok()?.filter_map(|entry| number(entry.ok()?.file_name().to_str()?));
        let first = numbers.filter(|&number| number >= end).min()?;
        Some(Warning::LeftoverFiles { first: self.path(first) })
    }
}
