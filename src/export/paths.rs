//! Output paths: which file one stands for, and why it cannot be written.

use std::collections::HashMap;
use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use crate::{Error, Result};

/// The file that a path stands for, through links, whether or not it exists yet.
pub(super) fn resolve(path: &Path) -> PathBuf {
    let mut path = path.to_owned();
    // Linux follows at most 40 links too.
    for _ in 0..40 {
        let Ok(link) = fs::read_link(&path) else { break };
        path = folder_of(&path).join(link);
    }
    match (folder_of(&path).canonicalize(), path.file_name()) {
        (Ok(folder), Some(name)) => folder.join(name),
        _ => path,
    }
}

pub(super) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Turns a failure while writing into an error that blames the machine, not the input.
pub(crate) fn write_error(path: &Path) -> impl Fn(io::Error) -> Error + '_ {
    move |source| Error::Io { path: path.to_owned(), source }
}

/// Turns a failure to create a file into an error that blames the path, unless the disk is full.
pub(crate) fn path_error(path: &Path) -> impl Fn(io::Error) -> Error + '_ {
    move |error| {
        let cause = match error.kind() {
            ErrorKind::StorageFull | ErrorKind::QuotaExceeded => return write_error(path)(error),
            ErrorKind::NotFound if !folder_of(path).exists() => {
                format!("the folder {} does not exist", folder_of(path).display())
            }
            ErrorKind::IsADirectory => "it is a folder".to_owned(),
            _ => error.to_string(),
        };
        Error::input(format!("cannot write {}: {cause}", path.display()))
    }
}

/// Refuses one file in two roles, where an output would replace an input or another output.
pub(super) fn refuse_overlap<'a>(paths: impl IntoIterator<Item = (String, &'a Path)>) -> Result<()> {
    let mut seen = HashMap::new();
    for (role, path) in paths {
        let is_device = path.metadata().is_ok_and(|metadata| !metadata.is_file() && !metadata.is_dir());
        if !is_device && let Some(other) = seen.insert(resolve(path), role.clone()) {
            return Err(Error::input(format!("{other} and {role} both name {}", path.display())));
        }
    }
    Ok(())
}
