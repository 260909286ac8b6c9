//! The files that a job reads, which none of its outputs may replace.

use std::fs;
use std::path::{Path, PathBuf};

use super::paths::{both_name, folder_of, is_same_file, links};
use super::sequence::FileSequence;
use crate::messages::Naming;
use crate::{Result, Scenario};

/// A scenario's files, and the checkpoint that it came from.
pub(crate) struct Inputs<'a> {
    scenario: &'a Scenario,
    scenario_file: Option<&'a Path>,
    /// After what messages call it.
    checkpoint: Option<(&'static str, &'a Path)>,
}

impl<'a> Inputs<'a> {
    pub fn new(scenario: &'a Scenario, scenario_file: Option<&'a Path>) -> Self {
        Self { scenario, scenario_file, checkpoint: None }
    }

    pub fn with_checkpoint(self, checkpoint: Option<&'a Path>, naming: Naming) -> Self {
        Self { checkpoint: checkpoint.map(|path| (naming.either("--resume", "`resumed_from`"), path)), ..self }
    }

    /// Refuses an output that is one of these files under any name, or a folder whose numbered files include one.
    pub fn protect_from(&self, role: &str, output: &Path) -> Result<()> {
        let numbered = FileSequence::files_of_any_kind(output);
        let mut paths = numbered.iter().map(PathBuf::as_path).chain([output]);
        paths.try_for_each(|path| self.role_of(path).map_or(Ok(()), |input| Err(both_name(&input, role, path))))
    }

    /// What messages call the input at that path, if there is one.
    fn role_of(&self, path: &Path) -> Option<String> {
        let mut known = self.scenario_file.map(|file| ("the scenario", file)).into_iter().chain(self.checkpoint);
        if let Some((role, _)) = known.find(|(_, file)| is_same_file(file, path)) {
            return Some(role.to_owned());
        }
        let (name, _) = self.scenario.files.iter().find(|(name, contents)| {
            let spellings = [PathBuf::from(name), name.replace('\\', "/").into()];
            spellings.iter().any(|name| match self.scenario_file {
                Some(file) => is_same_file(&folder_of(file).join(name), path),
                None => is_original(path, name, contents),
            })
        })?;
        Some(format!("the scenario's `{}`", name.escape_debug()))
    }
}

/// A checkpoint has copies of its files but not their folder, so an original is known by its name and its contents.
fn is_original(path: &Path, name: &Path, contents: &[u8]) -> bool {
    (is_same_file(name, path) || links(path).any(|link| link.file_name() == name.file_name()))
        && path.metadata().is_ok_and(|file| file.is_file() && file.len() == contents.len() as u64)
        && fs::read(path).is_ok_and(|found| found == contents)
}
