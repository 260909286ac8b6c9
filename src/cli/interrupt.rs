//! Ctrl-C, and a scheduler's SIGTERM, as a request to stop at the next step and write what there is.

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
    for signal in [SIGINT, SIGTERM] {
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

pub(super) fn requested() -> bool {
    REQUESTED.load(Ordering::Relaxed)
}
