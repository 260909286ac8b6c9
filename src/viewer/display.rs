//! Connects to the desktop, and explains why if that fails.

#[cfg(not(target_family = "wasm"))]
use winit::{error::EventLoopError, event_loop::EventLoop};

use crate::Error;

/// Whether there is a desktop to open a window on. On Linux, that means that X11 or Wayland is named in the
/// environment.
#[cfg(feature = "app")]
pub(crate) fn has_display() -> bool {
    let is_set = |name: &str| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    cfg!(any(windows, target_os = "macos")) || ["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"].into_iter().any(is_set)
}

/// Creates the event loop. winit panics off the main thread, and when it cannot load the keyboard library, which a
/// server with forwarded X11 often lacks. Both panics become errors here.
#[cfg(not(target_family = "wasm"))]
pub(super) fn connect() -> crate::Result<EventLoop<()>> {
    let hook = std::panic::take_hook();
    std::panic::set_hook(Box::new(|_| {}));
    let connected = std::panic::catch_unwind(EventLoop::new);
    std::panic::set_hook(hook);
    match connected {
        Ok(Ok(event_loop)) => Ok(event_loop),
        Ok(Err(EventLoopError::RecreationAttempt)) => Err(Error::input("a process can run the viewer only once")),
        Ok(Err(cause)) => Err(window_error(cause)),
        Err(panic) => {
            let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
            Err(if text.is_some_and(|text| text.contains("main thread")) {
                Error::input("the viewer must run on the main thread")
            } else {
                window_error(
                    "the keyboard library did not load; install libxkbcommon-x11 (Debian, Ubuntu: libxkbcommon-x11-0)",
                )
            })
        }
    }
}

pub(super) fn window_error(cause: impl std::fmt::Display) -> Error {
    let cause = cause.to_string();
    // winit starts its messages with a file and line of its own source, which mean nothing to the user.
    let cause =
        cause.strip_prefix("os error at ").and_then(|rest| rest.split_once(": ")).map_or(&*cause, |(_, rest)| rest);
    let cause = cause.trim_end_matches('.');
    Error::Unsupported(format!("cannot open a window: {cause}. `driftwing screenshot` needs none"))
}
