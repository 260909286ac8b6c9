//! The files that a scenario names.

use std::collections::btree_map::Entry;
use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use super::fault::{Checked, Fault, Step, fault, printable};
use super::{Scenario, Spawn, limits, text};
use crate::Result;

struct Named {
    name: String,
    place: Vec<Step>,
    limit: u64,
}

impl Named {
    fn blame<T>(&self, checked: Checked<T>) -> Checked<T> {
        checked.map_err(|fault| Fault { place: self.place.clone(), ..fault })
    }
}

impl Scenario {
    /// For a scenario built in code: reads the files that it names and [`files`](Self::files) lacks from `folder`,
    /// and gives each species with a spawn file the count of its rows.
    pub fn read_files(&mut self, folder: impl AsRef<Path>) -> Result<()> {
        self.fetch_files(folder.as_ref()).map_err(|fault| fault.diagnostic(&self.tree()))?;
        self.validate()?;
        self.count_rows()
    }

    pub(super) fn fetch_files(&mut self, folder: &Path) -> Checked {
        for named in self.named_files() {
            if let Entry::Vacant(entry) = self.files.entry(named.name.clone()) {
                entry.insert(named.blame(read_named(folder, &named))?);
            }
        }
        Ok(())
    }

    pub(super) fn forget_unnamed_files(&mut self) {
        let named = self.named_files();
        self.files.retain(|name, _| named.iter().any(|file| file.name == *name));
    }

    pub(super) fn check_files(&self) -> Checked {
        self.named_files().iter().try_for_each(|named| {
            named.blame(match self.files.get(&named.name) {
                Some(bytes) => within_limit(bytes.len() as u64, named.limit).or_else(fault),
                None => fault(format!("`{}` is not among the scenario's files", printable(&named.name))),
            })
        })
    }

    fn named_files(&self) -> Vec<Named> {
        let mut files = Vec::new();
        let mut add = |name: &str, place, limit| files.push(Named { name: name.to_owned(), place, limit });
        for (index, species) in self.species.iter().enumerate() {
            let place = |inner: &[Step]| [&["species".into(), index.into()], inner, &["file".into()]].concat();
            if let Spawn::File(name) = &species.spawn {
                add(name, place(&["spawn".into()]), limits::SPAWN_BYTES);
            }
            for (at, rule) in species.rules.iter().enumerate() {
                if let Some(name) = rule.text("file") {
                    add(name, place(&["rule".into(), at.into()]), limits::SHADER_BYTES);
                }
            }
        }
        for (key, names) in [("ground", self.scenery.ground.as_slice()), ("sky", &self.scenery.sky)] {
            names.iter().for_each(|name| add(name, vec!["scenery".into(), key.into()], limits::IMAGE_BYTES));
        }
        files
    }
}

fn read_named(folder: &Path, named: &Named) -> Checked<Arc<[u8]>> {
    let mut path = folder.join(&named.name);
    if !path.exists() {
        // A scenario written on Windows.
        path = folder.join(named.name.replace('\\', "/"));
    }
    // A pipe or a device could block, or never end.
    let read = if path.exists() && !path.is_file() { Err("is not a file".into()) } else { read(&path, named.limit) };
    let bytes =
        read.or_else(|cause| fault(format!("{} {cause}", path.to_string_lossy().replace(char::is_control, "?"))))?;
    let is_shader = named.place.contains(&"rule".into());
    Ok(if is_shader { text::decode_text(&bytes).as_bytes().into() } else { bytes.into() })
}

/// A whole file, or the end of a sentence that says why not.
pub(super) fn read(path: &Path, limit: u64) -> Result<Vec<u8>, String> {
    let cause = |error: std::io::Error| format!("cannot be read: {error}");
    let file = File::open(path).map_err(cause)?;
    let length = file.metadata().map_err(cause)?.len();
    within_limit(length, limit)?;
    let mut bytes = Vec::with_capacity(length as usize);
    file.take(limit + 1).read_to_end(&mut bytes).map_err(cause)?;
    within_limit(bytes.len() as u64, limit)?;
    Ok(bytes)
}

pub(super) fn within_limit(bytes: u64, limit: u64) -> Result<(), String> {
    if bytes > limit {
        return Err(format!("has {bytes} bytes, past the limit of {limit} ({} MiB)", limit >> 20));
    }
    Ok(())
}
