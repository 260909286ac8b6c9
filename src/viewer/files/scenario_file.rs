//! A scenario's file, watched together with the files that it names.

use std::path::{Path, PathBuf};

use toml_edit::visit::{Visit, visit_table_like_kv};
use toml_edit::{DocumentMut, Item};

use super::paths::named_file;
use super::watcher::FileWatcher;
use crate::scenario::{Overrides, decode_text};
use crate::{Result, Scenario};

/// The scenario keys whose values are file names.
const FILE_KEYS: [&str; 3] = ["file", "ground", "sky"];

/// The file that the open scenario came from.
pub(in crate::viewer) struct ScenarioFile {
    path: PathBuf,
    /// These are applied again at every reload.
    overrides: Overrides,
    watcher: FileWatcher,
}

impl ScenarioFile {
    /// Starts to watch a file, and does not load it.
    pub fn watch(path: PathBuf, overrides: Overrides) -> Self {
        Self { watcher: FileWatcher::new(files_of(&path)), path, overrides }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The file's bytes, or none if it cannot be read.
    pub fn contents(&self) -> Vec<u8> {
        cfg_select! {
            target_family = "wasm" => crate::scenario::memory_folder::read(&self.path).unwrap_or_default().to_vec(),
            _ => std::fs::read(&self.path).unwrap_or_default(),
        }
    }

    pub fn has_changed(&mut self) -> bool {
        self.watcher.has_changed()
    }

    pub fn reload(&mut self) -> Result<Scenario> {
        // The scenario may name other files now. Watching starts first, so that no save during the read is missed.
        self.watcher = FileWatcher::new(files_of(&self.path));
        Scenario::load(&self.path, &self.overrides)
    }
}

/// A scenario's file and those that it names. The names come from the text and not from a loaded scenario, so that
/// a file that keeps the scenario from loading is watched too.
fn files_of(scenario: &Path) -> Vec<PathBuf> {
    let mut names = FileNames::default();
    if let Ok(document) = decode_text(&std::fs::read(scenario).unwrap_or_default()).parse::<DocumentMut>() {
        names.visit_document(&document);
    }
    std::iter::once(scenario.to_owned()).chain(names.0.iter().map(|name| named_file(scenario, name))).collect()
}

#[derive(Default)]
struct FileNames(Vec<String>);

impl<'doc> Visit<'doc> for FileNames {
    fn visit_table_like_kv(&mut self, key: &'doc str, item: &'doc Item) {
        if FILE_KEYS.iter().any(|known| known.eq_ignore_ascii_case(key)) {
            let listed = item.as_array().into_iter().flatten().filter_map(|value| value.as_str());
            self.0.extend(item.as_str().into_iter().chain(listed).map(str::to_owned));
        }
        visit_table_like_kv(self, key, item);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rules_spawn_files_and_images_are_watched_even_if_the_scenario_does_not_load() {
        let text = "[[species]]\nspawn = { file = 'data\\a.csv' }\nrule = [{ kind = 'custom', file = 'rule.wgsl' }]\n\
            [scenery]\nground = 'sand.png'\nsky = ['up.png', 'down.png']";
        let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let folder = tempfile::tempdir().unwrap();
        let expected = ["a.toml", "data/a.csv", "rule.wgsl", "sand.png", "up.png", "down.png"];
        let expected = expected.map(|name| folder.path().join(name));
        for bytes in [text.as_bytes(), &utf16] {
            std::fs::write(&expected[0], bytes).unwrap();
            assert_eq!(files_of(&expected[0]), expected);
        }
    }
}
