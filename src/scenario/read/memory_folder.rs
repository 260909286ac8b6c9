//! The files that the user has given to a page. They stand in for the file system, which a browser does not have.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use crate::error::Error;

const NOT_THERE: &str = "has not been opened; drop it on the page";

thread_local! {
    static FILES: RefCell<BTreeMap<String, Arc<[u8]>>> = const { RefCell::new(BTreeMap::new()) };
}

/// Adds a file, or replaces it. A browser does not tell a file's folder, so one without a folder replaces all of its name.
pub(crate) fn insert(name: &str, bytes: Arc<[u8]>) {
    FILES.with_borrow_mut(|files| {
        files.retain(|known, _| last_part(known) != name);
        files.insert(name.replace('\\', "/"), bytes)
    });
}

/// A file by its path, or else by its name alone. An error is worded to follow the file's name.
pub(crate) fn read(path: &Path) -> Result<Arc<[u8]>, String> {
    let path = path.to_string_lossy();
    FILES.with_borrow(|files| files.get(&*path).or(files.get(last_part(&path))).cloned().ok_or(NOT_THERE.into()))
}

/// Whether the error would be mended by opening another file.
pub(crate) fn lacks_file(error: &Error) -> bool {
    error.to_string().contains(NOT_THERE)
}

/// A file's name without its folders.
pub(crate) fn last_part(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}
