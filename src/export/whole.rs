//! Files that appear whole or not at all.

use std::fs::{self, File, OpenOptions};
use std::io::{self, BufWriter, ErrorKind, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use crate::{Error, Result};

/// Writes a file whole. On any failure an older file of that name stays as it was.
pub(crate) fn write_whole(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let mut file = WholeFile::create(path)?;
    write(&mut file).map_err(write_error(path))?;
    file.commit()
}

/// A file in the making, under a hidden name beside its own. Dropped before `commit`, it leaves nothing.
pub(crate) struct WholeFile {
    path: PathBuf,
    writer: BufWriter<File>,
    /// The draft and what it becomes. Pipes and devices cannot be replaced, and are written to directly.
    rename: Option<(TempPath, PathBuf)>,
}

impl WholeFile {
    /// Starts the file, which proves that the path can work.
    pub fn create(path: &Path) -> Result<Self> {
        let (file, rename) = open(path).map_err(path_error(path))?;
        Ok(Self { path: path.to_owned(), writer: BufWriter::with_capacity(1 << 16, file), rename })
    }

    /// The name that it was asked for by.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Where the bytes go until `commit`, for another program to write to.
    pub fn draft(&self) -> &Path {
        self.rename.as_ref().map_or(&self.path, |(draft, _)| draft)
    }

    /// Gives the file its name, once its bytes are on the disk.
    pub fn commit(mut self) -> Result<()> {
        let failed = write_error(&self.path);
        self.writer.flush().map_err(&failed)?;
        if let Some((draft, target)) = self.rename {
            self.writer.get_ref().sync_all().map_err(&failed)?;
            drop(self.writer);
            draft.persist(target).map_err(|refusal| failed(refusal.error))?;
        }
        Ok(())
    }
}

impl Write for WholeFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }
}

impl Seek for WholeFile {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.writer.seek(to)
    }
}

fn open(path: &Path) -> io::Result<(File, Option<(TempPath, PathBuf)>)> {
    let older = match fs::metadata(path) {
        Ok(metadata) => Some(metadata),
        Err(error) if error.kind() == ErrorKind::NotFound => None,
        Err(error) => return Err(error),
    };
    if path.as_os_str().is_empty() || path.to_string_lossy().ends_with(std::path::is_separator) {
        return Err(io::Error::other("it needs a file name"));
    }
    if let Some(metadata) = &older {
        // A rename would also replace a write-protected file, so ask for the right to write first.
        let file = OpenOptions::new().write(true).open(path)?;
        if !metadata.is_file() {
            return Ok((file, None));
        }
    }
    let target = resolve(path);
    let (file, draft) = tempfile::Builder::new()
        .prefix(".driftwing-")
        .suffix(".part")
        .make_in(folder_of(&target), |draft| File::create_new(draft))?
        .into_parts();
    if let Some(metadata) = older {
        // Some file systems have no permissions to keep.
        let _ = file.set_permissions(metadata.permissions());
    }
    Ok((file, Some((draft, target))))
}

/// The file that a path stands for, through links, whether or not it exists yet.
pub(crate) fn resolve(path: &Path) -> PathBuf {
    let mut path = path.to_owned();
    // Linux's own bound on a chain of links.
    for _ in 0..40 {
        let Ok(link) = fs::read_link(&path) else { break };
        path = folder_of(&path).join(link);
    }
    match (folder_of(&path).canonicalize(), path.file_name()) {
        (Ok(folder), Some(name)) => folder.join(name),
        _ => path,
    }
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// A failure while writing, which is the machine's fault.
pub(crate) fn write_error(path: &Path) -> impl Fn(io::Error) -> Error + '_ {
    move |source| Error::Io { path: path.to_owned(), source }
}

/// A failure to start a file, which another path would mend unless the disk is full.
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_write_keeps_the_older_file_and_leaves_no_draft() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("out");
        fs::write(&path, "older").unwrap();
        let result = write_whole(&path, |file| {
            file.write_all(&[0; 1 << 20])?;
            Err(ErrorKind::StorageFull.into())
        });
        assert!(!result.unwrap_err().is_bad_input());
        assert_eq!(fs::read_to_string(&path).unwrap(), "older");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }

    #[cfg(unix)]
    #[test]
    fn links_and_permissions_are_kept() {
        use std::os::unix::fs::{PermissionsExt, symlink};
        let folder = tempfile::tempdir().unwrap();
        let (file, link) = (folder.path().join("file"), folder.path().join("link"));
        fs::write(&file, "older").unwrap();
        fs::set_permissions(&file, fs::Permissions::from_mode(0o640)).unwrap();
        symlink("file", &link).unwrap();
        write_whole(&link, |out| out.write_all(b"newer")).unwrap();
        assert!(link.is_symlink());
        assert_eq!(fs::read_to_string(&file).unwrap(), "newer");
        assert_eq!(fs::metadata(&file).unwrap().permissions().mode() & 0o777, 0o640);
    }
}
