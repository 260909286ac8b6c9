//! Ctrl-C, a scheduler's SIGTERM and a closed terminal, as a request to stop at the next step and write what there is.

use std::ffi::c_int;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};
use std::thread;
use std::time::Duration;

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

/// Tools such as `timeout` send their signal twice at once, which must not count as a second Ctrl-C.
const GRACE: Duration = Duration::from_millis(500);

static REQUESTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// From now on those signals only set `requested`. A second Ctrl-C ends the process at once.
/// Where a handler cannot be set, the signal keeps its usual effect, which damages no file.
pub(super) fn catch() {
    let exits_at_once = Arc::new(AtomicBool::new(false));
    let _ = flag::register_conditional_shutdown(SIGINT, 1, exits_at_once.clone());
    for signal in stop_signals() {
        let _ = flag::register(signal, REQUESTED.clone());
    }
    // With this signal caught, a write past the limit on file size fails as it does on a full disk.
    #[cfg(unix)]
    let _ = flag::register(signal_hook::consts::SIGXFSZ, Arc::default());
    let _ = thread::Builder::new().spawn(move || {
        while !requested() {
            thread::sleep(GRACE);
        }
        thread::sleep(GRACE);
        exits_at_once.store(true, Ordering::Relaxed);
    });
}

/// Opens a job's files, and then calls `catch`. A named pipe waits for its reader however long that takes, and nothing
/// is lost yet, so until then a signal ends the process at once.
pub(super) fn catch_after<T>(open: impl FnOnce() -> T) -> T {
    let is_opening = Arc::new(AtomicBool::new(true));
    for signal in stop_signals() {
        let _ = flag::register_conditional_shutdown(signal, 1, is_opening.clone());
    }
    catch();
    let opened = open();
    is_opening.store(false, Ordering::Relaxed);
    opened
}

fn stop_signals() -> Vec<c_int> {
    // `nohup` makes a process ignore SIGHUP, and a handler would undo that.
    #[cfg(unix)]
    if !is_ignored(libc::SIGHUP) {
        return vec![SIGINT, SIGTERM, libc::SIGHUP];
    }
    vec![SIGINT, SIGTERM]
}

#[cfg(unix)]
#[expect(unsafe_code)]
fn is_ignored(signal: c_int) -> bool {
    // SAFETY: all zeros are a valid `sigaction`, and with no new action the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0 && action.sa_sigaction == libc::SIG_IGN
    }
}

pub(super) fn requested() -> bool {
    REQUESTED.load(Ordering::Relaxed)
}
