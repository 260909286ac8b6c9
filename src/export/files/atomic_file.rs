//! Files that appear complete or not at all.

use std::fs::{self, File, OpenOptions};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use super::paths::{folder_of, path_error, resolve, write_error};
use super::stream::{is_stream, open_stream};
use crate::Result;

/// The temporary path and the final one.
pub(crate) type Rename = (TempPath, PathBuf);

/// Writes a whole file. On any failure an older file of that name stays as it was.
pub(crate) fn write_atomically(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    AtomicFile::create(path)?.finish(|file| write(file))
}

/// A path that is tried now and written later, so that a kill in between leaves nothing behind.
pub(crate) struct ReservedFile {
    path: PathBuf,
    /// A pipe stays open, since its reader would take a close for the end.
    stream: Option<AtomicFile>,
}

impl ReservedFile {
    pub fn new(path: &Path) -> Result<Self> {
        let file = AtomicFile::create(path)?;
        Ok(Self { path: path.to_owned(), stream: file.rename.is_none().then_some(file) })
    }

    /// Writes the whole file, in place of any older one.
    pub fn write(&mut self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        self.stream.take().map_or_else(|| AtomicFile::create(&self.path), Ok)?.finish(|file| write(file))
    }
}

/// A file that is written under a hidden name in its folder, and renamed by `commit`. Dropping it first removes it.
#[derive(Debug)]
pub(crate) struct AtomicFile {
    path: PathBuf,
    writer: BufWriter<File>,
    /// A stream has none, because it is written to directly.
    rename: Option<Rename>,
}

impl AtomicFile {
    /// Starts the file, which proves that the path can work.
    pub fn create(path: &Path) -> Result<Self> {
        let (file, rename) = open(path).map_err(path_error(path))?;
        Ok(Self { path: path.to_owned(), writer: BufWriter::with_capacity(1 << 16, file), rename })
    }

    /// The path that it was created with.
    #[cfg(feature = "render")]
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Where the bytes go until `commit`, for another program to write to.
    #[cfg(feature = "render")]
    pub fn temporary_path(&self) -> &Path {
        self.rename.as_ref().map_or(&self.path, |(temporary, _)| temporary)
    }

    /// Writes the rest, and commits.
    pub fn finish(mut self, write: impl FnOnce(&mut Self) -> io::Result<()>) -> Result<()> {
        write(&mut self).map_err(write_error(&self.path))?;
        self.commit()
    }

    /// Gives the file its name, once its bytes are on the disk.
    pub fn commit(mut self) -> Result<()> {
        let failed = write_error(&self.path);
        self.writer.flush().map_err(&failed)?;
        if let Some((temporary, target)) = self.rename {
            self.writer.get_ref().sync_all().map_err(&failed)?;
            drop(self.writer);
            temporary.persist(target).map_err(|refusal| failed(refusal.error))?;
        }
        Ok(())
    }
}

impl Write for AtomicFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }
}

/// Opens a hidden file that is to replace `path`, or else the stream that `path` stands for.
pub(crate) fn open(path: &Path) -> io::Result<(File, Option<Rename>)> {
    let older = match fs::metadata(path) {
        Ok(metadata) => Some(metadata),
        Err(error) if error.kind() == ErrorKind::NotFound => None,
        Err(error) => return Err(error),
    };
    if path.as_os_str().is_empty() || path.to_string_lossy().ends_with(std::path::is_separator) {
        return Err(io::Error::other("it needs a file name"));
    }
    if is_stream(path) {
        return Ok((open_stream(path)?, None));
    }
    if older.is_some() {
        // A rename would also replace a write-protected file, so ask for the right to write first.
        OpenOptions::new().write(true).open(path)?;
    }
    let target = resolve(path);
    let (file, temporary) = tempfile::Builder::new()
        .prefix(".driftwing-")
        .suffix(".part")
        .make_in(folder_of(&target), |temporary| File::create_new(temporary))?
        .into_parts();
    if let Some(metadata) = older {
        // Some file systems have no permissions to keep.
        let _ = file.set_permissions(metadata.permissions());
    }
    Ok((file, Some((temporary, target))))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_write_keeps_the_older_file_and_leaves_no_temporary_one() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("out");
        fs::write(&path, "older").unwrap();
        let result = write_atomically(&path, |file| {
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
        write_atomically(&link, |out| out.write_all(b"newer")).unwrap();
        assert!(link.is_symlink());
        assert_eq!(fs::read_to_string(&file).unwrap(), "newer");
        assert_eq!(fs::metadata(&file).unwrap().permissions().mode() & 0o777, 0o640);
    }
}
