//! The names of numbered files.

use std::fs;
use std::path::{Path, PathBuf};

pub(crate) const CLOUDS: Pattern = Pattern { prefix: "points_", suffix: ".ply" };
pub(crate) const FRAMES: Pattern = Pattern { prefix: "frame_", suffix: ".png" };

/// What stands around the number in a file's name.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pattern {
    pub(super) prefix: &'static str,
    pub(super) suffix: &'static str,
}

impl Pattern {
    /// The files of a folder that have such a name, with their numbers.
    pub fn files_in(self, folder: &Path) -> Vec<(u64, PathBuf)> {
        let number = |name: &str| name.strip_prefix(self.prefix)?.strip_suffix(self.suffix)?.parse::<u64>().ok();
        let entries = fs::read_dir(folder).into_iter().flatten().flatten();
        entries.filter_map(|entry| Some((number(entry.file_name().to_str()?)?, entry.path()))).collect()
    }
}
