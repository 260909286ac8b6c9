//! Numbered files in one folder.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, ErrorKind};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use super::output_file::OutputFile;
use super::paths::{older_name, path_error, write_error};
use crate::run::Warning;
use crate::{Error, Result};

pub(crate) const CLOUDS: Pattern = Pattern { prefix: "points_", suffix: ".ply" };
pub(crate) const FRAMES: Pattern = Pattern { prefix: "frame_", suffix: ".png" };

/// What stands around the number in a file's name.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pattern {
    prefix: &'static str,
    suffix: &'static str,
}

impl Pattern {
    /// The files of a folder that have such a name, with their numbers.
    pub fn files_in(self, folder: &Path) -> Vec<(u64, PathBuf)> {
        let number = |name: &str| name.strip_prefix(self.prefix)?.strip_suffix(self.suffix)?.parse::<u64>().ok();
        let entries = fs::read_dir(folder).into_iter().flatten().flatten();
        entries.filter_map(|entry| Some((number(entry.file_name().to_str()?)?, entry.path()))).collect()
    }
}

/// Names such as `frame_000012.png`, padded so that they sort in order.
#[derive(Debug)]
pub(crate) struct FileSequence {
    folder: PathBuf,
    pattern: Pattern,
    digits: usize,
}

impl FileSequence {
    /// Makes the folder if its parent exists, and proves that the first file can be written there.
    pub fn create(folder: &Path, pattern: Pattern, numbers: RangeInclusive<u64>) -> Result<Self> {
        match fs::create_dir(folder) {
            Err(_) if folder.is_dir() => {}
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {
                return Err(Error::input(format!("cannot write into {}: it is not a folder", folder.display())));
            }
            made => made.map_err(path_error(folder))?,
        }
        let digits = numbers.end().to_string().len().max(6);
        let sequence = Self { folder: folder.to_owned(), pattern, digits };
        OutputFile::create(&sequence.path(*numbers.start()))?;
        Ok(sequence)
    }

    /// The files that a sequence in that folder could replace.
    pub fn files_of_any_kind(folder: &Path) -> Vec<PathBuf> {
        [CLOUDS, FRAMES].into_iter().flat_map(|pattern| pattern.files_in(folder)).map(|(_, path)| path).collect()
    }

    pub fn path(&self, number: u64) -> PathBuf {
        let Pattern { prefix, suffix } = self.pattern;
        self.folder.join(format!("{prefix}{number:0digits$}{suffix}", digits = self.digits))
    }

    /// The file of each number. Runs of other lengths pad differently, so a number may have several: the newest counts.
    pub fn newest_files(&self) -> BTreeMap<u64, PathBuf> {
        let mut files = self.pattern.files_in(&self.folder);
        files.sort_by_cached_key(|(_, path)| path.metadata().and_then(|file| file.modified()).ok());
        files.into_iter().collect()
    }

    /// Removes the files numbered `end` or higher, and pads the others' names like those to come.
    pub fn cut(&self, end: u64) -> Result<()> {
        // From the last one back, so that a kill leaves no gap.
        self.newest_files().into_iter().rev().try_for_each(|(number, path)| {
            let changed = if number < end { fs::rename(&path, self.path(number)) } else { fs::remove_file(&path) };
            changed.map_err(write_error(&path))
        })
    }

    /// Moves the numbered files, if there are any, into a new folder, and returns that.
    pub fn set_aside(&self) -> Result<Option<PathBuf>> {
        let files = self.pattern.files_in(&self.folder);
        let Some(((_, first), others)) = files.split_first() else { return Ok(None) };
        let move_into =
            |folder: &Path, file: &Path| fs::rename(file, folder.join(file.file_name().unwrap_or_default()));
        let start = |beside: &Path| -> io::Result<PathBuf> {
            beside.file_name().ok_or(ErrorKind::InvalidInput)?;
            let folder = older_name(beside);
            fs::create_dir(&folder)?;
            move_into(&folder, first).inspect_err(|_| _ = fs::remove_dir(&folder))?;
            Ok(folder)
        };
        // The folder may be `.` or a disk of its own, with no room beside it.
        let folder = start(&self.folder).or_else(|_| start(&self.folder.join("points"))).map_err(write_error(first))?;
        others.iter().try_for_each(|(_, file)| move_into(&folder, file).map_err(write_error(file)))?;
        Ok(Some(folder))
    }

    /// A warning, if the folder holds files numbered `end` or higher.
    pub fn leftovers(&self, end: u64) -> Option<Warning> {
        let (_, first) = self.pattern.files_in(&self.folder).into_iter().filter(|&(number, _)| number >= end).min()?;
        Some(Warning::LeftoverFiles { first })
    }
}
