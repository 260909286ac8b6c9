//! Output paths: which file one stands for, and why it cannot be written.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use crate::Error;

/// The path itself, and each link's target in turn.
pub(super) fn links(path: &Path) -> impl Iterator<Item = PathBuf> {
    let target = |link: &PathBuf| fs::read_link(link).ok().map(|target| folder_of(link).join(target));
    // Linux follows at most 40 links too.
    std::iter::successors(Some(path.to_owned()), target).take(41)
}

/// The file that a path stands for, through links, whether or not it exists yet.
pub(crate) fn resolve(path: &Path) -> PathBuf {
    let path = links(path).last().unwrap_or_default();
    match (folder_of(&path).canonicalize(), path.file_name()) {
        (Ok(folder), Some(name)) => folder.join(name),
        _ => path,
    }
}

pub(crate) fn folder_of(path: &Path) -> &Path {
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

/// Whether both paths lead to one ordinary file, through links of either kind.
pub(crate) fn is_same_file(one: &Path, other: &Path) -> bool {
    match (one.metadata(), other.metadata()) {
        #[cfg(unix)]
        (Ok(one), Ok(other)) => one.is_file() && inode(&one) == inode(&other),
        _ => one.is_file() && one.canonicalize().ok() == other.canonicalize().ok(),
    }
}

#[cfg(unix)]
pub(super) fn inode(file: &fs::Metadata) -> (u64, u64) {
    use std::os::unix::fs::MetadataExt;
    (file.dev(), file.ino())
}

/// The error for one file in two roles.
pub(crate) fn both_name(one: &str, other: &str, path: &Path) -> Error {
    Error::input(format!("{one} and {other} both name {}", path.display()))
}

/// The first name like `order.old-1.csv` beside that path which nothing has yet. `old` is the label there.
pub(super) fn free_name(path: &Path, label: &str) -> PathBuf {
    let mut names = (1u64..).map(|number| {
        let mut name = path.file_stem().unwrap_or_default().to_owned();
        name.push(format!(".{label}-{number}"));
        if let Some(extension) = path.extension() {
            name.extend([".".as_ref(), extension]);
        }
        path.with_file_name(name)
    });
    names.find(|name| name.symlink_metadata().is_err()).unwrap_or_default()
}
