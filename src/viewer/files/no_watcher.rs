//! A page has nothing to watch: its files change only when the user opens them again, which the page acts on itself.

use std::path::PathBuf;

pub(super) struct FileWatcher;

impl FileWatcher {
    pub fn new(_files: Vec<PathBuf>) -> Self {
        Self
    }

    pub fn has_changed(&mut self) -> bool {
        false
    }
}
