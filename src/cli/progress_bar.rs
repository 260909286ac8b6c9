//! The program's callback for the library's long jobs.

use std::ops::ControlFlow;

use indicatif::ProgressBar;

use super::{console, interrupt};
use crate::Event;

/// A callback that draws a progress bar, prints warnings and stops the job at Ctrl-C. Dropping it clears the bar.
pub(super) fn callback() -> impl FnMut(Event) -> ControlFlow<()> {
    let mut bar = Bar { unit: "", message: String::new(), inner: ProgressBar::hidden() };
    move |event| {
        match event {
            Event::Steps { done, total } => bar.show(done, total, "steps"),
            Event::Frames { done, total } => bar.show(done, total, "frames"),
            Event::Runs { done, total } => bar.set_message(format!("(run {} of {total})", done + 1)),
            Event::Warning(warning) => bar.inner.suspend(|| console::warn(warning)),
        }
        if interrupt::requested() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}

struct Bar {
    unit: &'static str,
    message: String,
    inner: ProgressBar,
}

impl Bar {
    /// A new unit starts a new bar, as when a recording's warm-up ends.
    fn show(&mut self, done: u64, total: u64, unit: &'static str) {
        if unit != self.unit {
            self.inner.finish_and_clear();
            (self.unit, self.inner) = (unit, console::progress(total, unit).with_message(self.message.clone()));
        }
        self.inner.set_position(done);
    }

    fn set_message(&mut self, message: String) {
        self.inner.set_message(message.clone());
        self.message = message;
    }
}
