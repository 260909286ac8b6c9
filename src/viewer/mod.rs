//! The window: input, the panel and the wall clock.

mod app;
mod clock;
mod flight;
mod input;
mod panel;
mod playback;
mod player;
mod save;
mod screen;
mod session;
mod stage;
mod tuning;
mod watch;

use std::path::PathBuf;

use winit::event_loop::EventLoop;

use crate::scenario::Overrides;
use crate::{Error, Result, Scenario, Snapshot};

/// What the window opens with.
pub(crate) struct Launch {
    pub scenario: Scenario,
    /// The file to watch, and to offer when saving.
    pub source: Option<PathBuf>,
    pub name: String,
    /// Applied again whenever the file is reloaded.
    pub overrides: Overrides,
    /// The state to go on from, instead of the scenario's start.
    pub snapshot: Option<Snapshot>,
    pub adapter: Option<String>,
    pub paused: bool,
    /// In pixels.
    pub size: Option<[u32; 2]>,
}

/// Shows the window until the user closes it.
pub(crate) fn run(launch: Launch) -> Result<()> {
    let event_loop = connect()?;
    let mut app = app::App::Waiting(Box::new(launch));
    event_loop.run_app(&mut app).map_err(no_window)?;
    match app {
        app::App::Closed(outcome) => outcome,
        _ => Ok(()),
    }
}

/// Whether there is a desktop to open a window on.
pub(crate) fn has_display() -> bool {
    let is_set = |name: &str| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    cfg!(any(windows, target_os = "macos")) || ["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"].into_iter().any(is_set)
}

/// winit panics when it cannot load the keyboard library, which a server with forwarded X11 often lacks.
fn connect() -> Result<EventLoop<()>> {
    let hook = std::panic::take_hook();
    std::panic::set_hook(Box::new(|_| {}));
    let connected = std::panic::catch_unwind(EventLoop::new);
    std::panic::set_hook(hook);
    let advice = "the keyboard library did not load; install libxkbcommon-x11 (Debian, Ubuntu: libxkbcommon-x11-0)";
    connected.map_err(|_| no_window(advice))?.map_err(no_window)
}

fn no_window(cause: impl std::fmt::Display) -> Error {
    let cause = cause.to_string();
    // winit starts its messages with a place in its own source.
    let cause =
        cause.strip_prefix("os error at ").and_then(|rest| rest.split_once(": ")).map_or(&*cause, |(_, rest)| rest);
    let cause = cause.trim_end_matches('.');
    Error::Unsupported(format!("cannot open a window: {cause}. `driftwing screenshot` needs none"))
}

/// Repeats a message on the terminal, which may have gone away.
fn log(message: &str) {
    use std::io::Write;
    writeln!(std::io::stderr(), "{message}").ok();
}
