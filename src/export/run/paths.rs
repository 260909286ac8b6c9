//! The paths that a field of `Outputs` holds.

use std::path::{Path, PathBuf};

/// One path, or one for each of some scents.
#[cfg_attr(not(feature = "app"), expect(dead_code))]
pub(crate) trait Paths {
    fn is_per_scent(&self) -> bool;
    /// Each path, after its scent.
    fn list(&self) -> Vec<(Option<&str>, &Path)>;
    fn add(&mut self, scent: String, path: PathBuf);
}

impl Paths for Option<PathBuf> {
    fn is_per_scent(&self) -> bool {
        false
    }

    fn list(&self) -> Vec<(Option<&str>, &Path)> {
        self.iter().map(|path| (None, &**path)).collect()
    }

    fn add(&mut self, _: String, path: PathBuf) {
        *self = Some(path);
    }
}

impl Paths for Vec<(String, PathBuf)> {
    fn is_per_scent(&self) -> bool {
        true
    }

    fn list(&self) -> Vec<(Option<&str>, &Path)> {
        self.iter().map(|(scent, path)| (Some(&**scent), &**path)).collect()
    }

    fn add(&mut self, scent: String, path: PathBuf) {
        self.push((scent, path));
    }
}
