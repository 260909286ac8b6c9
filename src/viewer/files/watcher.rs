//! Notices when any of a set of files is saved.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use notify::event::ModifyKind;
use notify::{Config, Event, EventKind, PollWatcher, RecommendedWatcher, RecursiveMode, Watcher};
use web_time::Instant;

/// A change is reported once the files have been left alone for this long, so that none is read half written.
const SETTLE_TIME: Duration = Duration::from_millis(150);
/// The wait is this long instead while a file is missing, because some editors delete a file and then write it anew.
const MISSING_TIME: Duration = Duration::from_secs(1);
const POLL_INTERVAL: Duration = Duration::from_secs(1);

/// Watches files until one of them changes. After that, make a new watcher, because links may lead elsewhere.
pub(super) struct FileWatcher {
    files: Vec<PathBuf>,
    changes: Receiver<Instant>,
    last_change: Option<Instant>,
    _native: Option<RecommendedWatcher>,
    /// The system reports no changes on many network drives, and may refuse a watch. Polling covers both cases.
    _polling: Option<PollWatcher>,
}

impl FileWatcher {
    /// The files need not exist yet.
    pub fn new(files: Vec<PathBuf>) -> Self {
        let mut entries = BTreeSet::new();
        for file in files.iter().filter_map(|file| std::path::absolute(file).ok()) {
            add_entries(&file, &mut entries);
        }
        let (sender, changes) = mpsc::channel();
        let handler = {
            let entries = entries.clone();
            move |event: notify::Result<Event>| {
                if event.is_ok_and(|event| changes_any(&event, &entries)) {
                    sender.send(Instant::now()).ok();
                }
            }
        };
        // A watch on a file would be lost when an editor renames another over it, so its folder is watched.
        let folders: BTreeSet<_> = entries.iter().filter_map(|entry| entry.parent()).collect();
        let existing = entries.iter().map(PathBuf::as_path).filter(|entry| entry.is_file());
        let config = Config::default().with_poll_interval(POLL_INTERVAL);
        Self {
            _native: watch_all(RecommendedWatcher::new(handler.clone(), config), folders),
            _polling: watch_all(PollWatcher::new(handler, config), existing),
            files,
            changes,
            last_change: None,
        }
    }

    /// Whether a file has changed and is ready to be read.
    pub fn has_changed(&mut self) -> bool {
        self.last_change = self.changes.try_iter().last().or(self.last_change);
        let wait = || if self.files.iter().all(|file| file.exists()) { SETTLE_TIME } else { MISSING_TIME };
        self.last_change.take_if(|change| change.elapsed() >= wait()).is_some()
    }
}

/// A path that one watcher cannot watch is left to the other.
fn watch_all<'a, W: Watcher>(watcher: notify::Result<W>, paths: impl IntoIterator<Item = &'a Path>) -> Option<W> {
    let mut watcher = watcher.ok()?;
    for path in paths {
        watcher.watch(path, RecursiveMode::NonRecursive).ok();
    }
    Some(watcher)
}

/// Adds the folder entries that decide what `path` reads as: the file, every link on the way to it, and a folder on
/// the way that is still missing. Each is named within its real folder, as events name it.
fn add_entries(path: &Path, entries: &mut BTreeSet<PathBuf>) {
    for step in path.ancestors() {
        let folder = step.parent().and_then(|parent| parent.canonicalize().ok());
        let Some((folder, name)) = folder.zip(step.file_name()) else { continue };
        let entry = folder.join(name);
        let target = entry.read_link().ok();
        // An entry is followed only once, which ends a loop of links.
        if (target.is_some() || !entry.is_dir())
            && entries.insert(entry)
            && let Some(target) = target
        {
            add_entries(&folder.join(target), entries);
        }
    }
}

fn changes_any(event: &Event, entries: &BTreeSet<PathBuf>) -> bool {
    let affects = |path: &PathBuf| match event.kind {
        EventKind::Access(_) => false,
        // Renaming a folder moves the files in it.
        EventKind::Modify(ModifyKind::Name(_)) => entries.iter().any(|entry| entry.starts_with(path)),
        _ => entries.contains(path),
    };
    event.need_rescan() || event.paths.iter().any(affects)
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::thread::sleep;

    use super::*;

    fn reports_within(watcher: &mut FileWatcher, limit: Duration) -> bool {
        let start = Instant::now();
        while start.elapsed() < limit {
            sleep(Duration::from_millis(10));
            if watcher.has_changed() {
                return true;
            }
        }
        false
    }

    #[track_caller]
    fn assert_notices(file: &Path, change: impl FnOnce() -> std::io::Result<()>) {
        let mut watcher = FileWatcher::new(vec![file.to_owned()]);
        change().unwrap();
        assert!(reports_within(&mut watcher, Duration::from_secs(30)));
    }

    #[test]
    fn it_notices_a_file_that_is_created_written_renamed_over_or_moved_away() {
        let folder = tempfile::tempdir().unwrap();
        let [data, file, draft, old] = ["data", "data/a.csv", "draft", "old"].map(|name| folder.path().join(name));
        assert_notices(&file, || fs::create_dir(&data));
        assert_notices(&file, || fs::write(&file, "1"));
        assert_notices(&file, || fs::write(&file, "2"));
        assert_notices(&file, || fs::write(&draft, "3").and_then(|()| fs::rename(&draft, &file)));
        assert_notices(&file, || fs::rename(&data, &old));
    }

    #[test]
    fn reading_the_file_or_writing_another_is_no_change() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("a.toml");
        fs::write(&file, "1").unwrap();
        let mut watcher = FileWatcher::new(vec![file.clone()]);
        fs::copy(&file, folder.path().join("a.toml~")).unwrap();
        assert!(!reports_within(&mut watcher, POLL_INTERVAL + 3 * SETTLE_TIME));
    }

    #[test]
    fn a_change_waits_until_the_file_has_settled_and_longer_while_it_is_missing() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("a.toml");
        fs::write(&file, "1").unwrap();
        let time_to_notice = |change: &dyn Fn() -> std::io::Result<()>| {
            let start = Instant::now();
            assert_notices(&file, change);
            start.elapsed()
        };
        assert!(time_to_notice(&|| fs::remove_file(&file)) >= Duration::from_secs(1));
        assert!(time_to_notice(&|| fs::write(&file, "2")) >= Duration::from_millis(150));
    }

    #[cfg(unix)]
    #[test]
    fn it_follows_links_to_files_and_folders_and_notices_when_they_are_redirected() {
        use std::os::unix::fs::symlink;
        let folder = tempfile::tempdir().unwrap();
        let path = |name: &str| folder.path().join(name);
        for version in ["v1", "v2"] {
            fs::create_dir(path(version)).unwrap();
            fs::write(path(version).join("a.toml"), version).unwrap();
        }
        symlink("v1", path("current")).unwrap();
        symlink("current/a.toml", path("link.toml")).unwrap();
        let replace = |name| fs::rename(path("draft"), path(name));
        let link = path("link.toml");
        assert_notices(&link, || fs::write(path("v1/a.toml"), "1"));
        assert_notices(&link, || fs::write(path("draft"), "2").and_then(|()| replace("v1/a.toml")));
        assert_notices(&link, || symlink("v2", path("draft")).and_then(|()| replace("current")));
        assert_notices(&link, || symlink("link.toml", path("draft")).and_then(|()| replace("link.toml")));
        assert_notices(&link, || fs::write(path("draft"), "no loop").and_then(|()| replace("link.toml")));
    }

    /// A write through a hard link in another folder sends no event to the watched one, just as on a network drive.
    #[test]
    fn polling_finds_a_change_that_the_system_does_not_report() {
        let folder = tempfile::tempdir().unwrap();
        let [file, other] = ["a.toml", "other/b.toml"].map(|name| folder.path().join(name));
        fs::create_dir(folder.path().join("other")).unwrap();
        fs::File::create(&file).unwrap().set_modified(std::time::UNIX_EPOCH + Duration::from_secs(1 << 30)).unwrap();
        fs::hard_link(&file, &other).unwrap();
        assert_notices(&file, || fs::write(&other, "1"));
    }
}
