//! Long jobs, which leave the interpreter to other threads but still hear Ctrl-C.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use driftwing::Event;
use pyo3::prelude::*;

use crate::errors::detached;

/// Attaching may wait for a busy thread, so a job does it at most this often.
const INTERVAL: Duration = Duration::from_millis(100);

/// Runs a job, and passes its events to the `progress` and `warn` methods of `reporter`.
/// An exception from those or from a signal handler stops the job, and is raised when it has returned.
pub fn watched<T: Send>(
    reporter: &Bound<'_, PyAny>,
    job: impl FnOnce(&mut dyn FnMut(Event) -> ControlFlow<()>) -> driftwing::Result<T> + Send,
) -> PyResult<T> {
    let (py, reporter) = (reporter.py(), reporter.as_unbound());
    let (mut raised, mut last_report) = (None, Instant::now());
    let mut callback = |event| {
        if raised.is_none() && (matches!(event, Event::Warning(_)) || last_report.elapsed() >= INTERVAL) {
            raised = Python::attach(|py| report(reporter.bind(py), event)).err();
            last_report = Instant::now();
        }
        if raised.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    let result = detached(py, || job(&mut callback));
    raised.map_or(result, Err)
}

fn report(reporter: &Bound<'_, PyAny>, event: Event) -> PyResult<()> {
    reporter.py().check_signals()?;
    match event {
        Event::Steps { done, total, .. } => reporter.call_method1("progress", (done, total, "steps")).map(drop),
        Event::Frames { done, total, .. } => reporter.call_method1("progress", (done, total, "frames")).map(drop),
        Event::Warning(warning) => reporter.call_method1("warn", (warning.to_string(),)).map(drop),
        _ => Ok(()),
    }
}
