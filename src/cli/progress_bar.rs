//! The program's callback for the library's long jobs.

use std::ops::ControlFlow;

use indicatif::ProgressBar;

use super::{console, interrupt};
use crate::Event;

/// A callback that draws a progress bar, prints warnings and stops the job at Ctrl-C. Dropping it clears the bar.
pub(super) fn callback() -> impl FnMut(Event) -> ControlFlow<()> {
    let (mut bar, mut shown_unit) = (ProgressBar::hidden(), "");
    move |event| {
        match event {
            Event::Steps { done, total } | Event::Frames { done, total } => {
                let unit = if matches!(event, Event::Steps { .. }) { "steps" } else { "frames" };
                // A new unit starts a new bar, as when a recording's warm-up ends.
                if unit != shown_unit {
                    bar.finish_and_clear();
                    (bar, shown_unit) = (console::progress(total, unit).with_message(bar.message()), unit);
                }
                bar.set_position(done);
            }
            Event::Runs { done, total } => bar.set_message(format!("(run {} of {total})", done + 1)),
            Event::Warning(warning) => bar.suspend(|| console::warn(warning)),
        }
        if interrupt::requested() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}
