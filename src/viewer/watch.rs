//! Notices when a scenario file, or a file that it names, is saved.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use toml_edit::visit::{Visit, visit_table_like_kv};
use toml_edit::{DocumentMut, Item};

/// The keys whose values are files.
const FILE_KEYS: [&str; 3] = ["file", "ground", "sky"];

/// A file's time and length; none while it is missing.
type Stamp = Option<(SystemTime, u64)>;

/// Polls, because editors save in many ways (in place, by renaming, over a network) and this sees them all.
#[derive(Default)]
pub(super) struct Watch {
    stamps: BTreeMap<PathBuf, Stamp>,
    unsettled: bool,
}

impl Watch {
    /// Takes the names from the text and not from a scenario, so that mending a file that failed to load counts.
    pub fn new(scenario: &Path) -> Self {
        let mut stamps = BTreeMap::from([(scenario.to_owned(), stamp(scenario))]);
        let mut named = NamedFiles::default();
        if let Some(document) = read_document(scenario) {
            named.visit_document(&document);
        }
        for path in named.0.iter().map(|name| beside(scenario, name)) {
            stamps.insert(path.clone(), stamp(&path));
        }
        Self { stamps, unsettled: false }
    }

    /// Whether a file changed and then stayed the same for one poll, so that it is not read half written.
    pub fn poll(&mut self) -> bool {
        let mut changed = false;
        for (path, known) in &mut self.stamps {
            let now = stamp(path);
            changed |= std::mem::replace(known, now) != now;
        }
        std::mem::replace(&mut self.unsettled, changed) && !changed
    }
}

/// Where a file that a scenario names lies.
pub(super) fn beside(scenario: &Path, name: &str) -> PathBuf {
    scenario.with_file_name(name.replace('\\', "/"))
}

fn read_document(path: &Path) -> Option<DocumentMut> {
    let bytes = std::fs::read(path).ok()?;
    encoding_rs::UTF_8.decode(&bytes).0.parse().ok()
}

fn stamp(path: &Path) -> Stamp {
    let metadata = path.metadata().ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

#[derive(Default)]
struct NamedFiles(Vec<String>);

impl<'doc> Visit<'doc> for NamedFiles {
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
    fn a_named_file_counts_even_if_it_was_missing_and_only_once_it_has_settled() {
        let folder = tempfile::tempdir().unwrap();
        let scenario = folder.path().join("a.toml");
        std::fs::write(&scenario, "[[species]]\nrule = [{ kind = 'custom', file = 'rule.wgsl' }]").unwrap();
        let mut watch = Watch::new(&scenario);
        std::fs::write(folder.path().join("other.txt"), "x").unwrap();
        assert_eq!([watch.poll(), watch.poll()], [false, false]);
        std::fs::write(folder.path().join("rule.wgsl"), "half").unwrap();
        assert!(!watch.poll());
        std::fs::write(folder.path().join("rule.wgsl"), "half and the rest").unwrap();
        assert_eq!([watch.poll(), watch.poll(), watch.poll()], [false, true, false]);
    }
}
