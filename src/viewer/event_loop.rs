//! Runs winit's event loop, from opening the window to closing it.

use std::sync::Arc;

use winit::application::ApplicationHandler;
use winit::dpi::{LogicalSize, PhysicalSize, Size};
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow};
use winit::window::{Window, WindowId};

use super::display::{connect, window_error};
use super::options::Options;
use super::surface::WindowSurface;
use super::window::ViewerWindow;
use crate::Result;

const DEFAULT_SIZE: LogicalSize<u32> = LogicalSize::new(1280, 720);

/// Opens the window, and returns when the user closes it.
///
/// Call it on the main thread, and at most once in a process. Reloads, saved files, the scenario's warnings and
/// any tuning that was not saved are reported on standard error.
///
/// # Errors
///
/// It fails if the options are invalid, if there is no display or no adapter that can draw to it, if the device is
/// lost, or if it is called on another thread or a second time. A mistake in a reloaded file is shown in the window
/// and does not close it.
pub fn run(options: Options) -> Result<()> {
    options.validate()?;
    let event_loop = connect()?;
    let mut app = App::Starting(Box::new(options));
    event_loop.run_app(&mut app).map_err(window_error)?;
    match app {
        App::Closed(outcome) => outcome,
        _ => Ok(()),
    }
}

fn open_window(event_loop: &ActiveEventLoop, options: Options) -> Result<ViewerWindow> {
    let size = options.size.map_or(Size::from(DEFAULT_SIZE), |size| PhysicalSize::<u32>::from(size).into());
    // The window stays hidden while the shaders compile, and gets its title with its first frame.
    let attributes = Window::default_attributes().with_title("").with_inner_size(size).with_visible(false);
    let window = Arc::new(event_loop.create_window(attributes).map_err(window_error)?);
    let display = event_loop.owned_display_handle();
    let surface = pollster::block_on(WindowSurface::new(window, display, options.adapter.as_deref()))?;
    ViewerWindow::new(surface, options)
}

enum App {
    Starting(Box<Options>),
    Open(Box<ViewerWindow>),
    Closed(Result<()>),
}

impl App {
    /// Runs `work` on the open window, and ends the event loop if it fails or the user has asked to exit.
    fn with_window(&mut self, event_loop: &ActiveEventLoop, work: impl FnOnce(&mut ViewerWindow) -> Result<()>) {
        if let Self::Open(window) = self {
            let outcome = work(window);
            if outcome.is_err() || window.controller.exit_requested {
                window.controller.report_unsaved_tuning();
                *self = Self::Closed(outcome);
            }
        }
        if matches!(self, Self::Closed(_)) {
            event_loop.exit();
        }
    }
}

impl ApplicationHandler for App {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        *self = match std::mem::replace(self, Self::Closed(Ok(()))) {
            Self::Starting(options) => match open_window(event_loop, *options) {
                Ok(window) => Self::Open(Box::new(window)),
                Err(error) => Self::Closed(Err(error)),
            },
            started => started,
        };
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        self.with_window(event_loop, |window| window.handle_event(event));
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        self.with_window(event_loop, |window| {
            window.schedule().map(|at| event_loop.set_control_flow(ControlFlow::WaitUntil(at)))
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Scenario;

    #[test]
    fn misuse_gets_an_error_that_names_the_cause() {
        let options = Options::new(Scenario::built_in("cat").unwrap());
        let error = |options| std::thread::spawn(|| run(options).unwrap_err().to_string()).join().unwrap();
        assert!(error(Options { size: Some([0, 100]), ..options.clone() }).contains("from 1 to 16384 pixels"));
        let mut timeless = options.clone();
        timeless.scenario.steps_per_second = 0.0;
        assert!(error(timeless).contains("steps_per_second"));
        assert!(error(options.clone()).contains("main thread"));
        assert!(error(options).contains("only once"));
    }
}
