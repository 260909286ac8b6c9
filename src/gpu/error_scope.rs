//! Catching the errors of GPU calls, which a browser reports only later.

use std::cell::Cell;

use crate::error::{Error, Result};

pub(super) const OUT_OF_MEMORY: &str =
    "the GPU is out of memory; use fewer agents, larger scent cells or a smaller picture, or close other programs";

thread_local! {
    /// Whether a blocking call is running in a browser, which cannot wait for a scope's answer.
    static CANNOT_WAIT: Cell<bool> = const { Cell::new(false) };
}

pub(super) fn describe(error: &wgpu::Error) -> String {
    match error {
        wgpu::Error::OutOfMemory { .. } => OUT_OF_MEMORY.to_owned(),
        other => format!("the GPU refused the work: {other}"),
    }
}

/// Runs `make` at once. The future gives its result when the device has confirmed every call that it made.
///
/// Within a browser's blocking call no scope is opened, as in [`scoped_now`].
pub(crate) fn scoped<T, F: FnOnce() -> Result<T>>(
    device: &wgpu::Device,
    make: F,
) -> impl Future<Output = Result<T>> + use<T, F> {
    use wgpu::ErrorFilter::{Internal, OutOfMemory, Validation};
    let scopes =
        (!CANNOT_WAIT.get()).then(|| [Internal, Validation, OutOfMemory].map(|it| device.push_error_scope(it)));
    let made = make();
    // A lack of memory comes first, because it makes later calls invalid.
    let answers = scopes.map(|[internal, invalid, exhausted]| [exhausted.pop(), invalid.pop(), internal.pop()]);
    async move { if let Some(answers) = answers { first_error(answers, made).await } else { made } }
}

async fn first_error<T>(scopes: [impl Future<Output = Option<wgpu::Error>>; 3], made: Result<T>) -> Result<T> {
    for scope in scopes {
        if let Some(error) = scope.await {
            return Err(Error::Device(describe(&error)));
        }
    }
    made
}

/// The blocking form of [`scoped`].
///
/// A browser cannot wait for the answer, so no scope is opened there. The errors then reach an enclosing
/// [`scoped`] or the device's own handler, and none is lost.
pub(crate) fn scoped_now<T>(device: &wgpu::Device, make: impl FnOnce() -> Result<T>) -> Result<T> {
    if cfg!(target_family = "wasm") { make() } else { block_on(scoped(device, make)) }
}

/// Waits for a future. In a browser, one that is not ready at once is an error.
pub(crate) fn block_on<T>(future: impl Future<Output = Result<T>>) -> Result<T> {
    use std::task::{Context, Poll, Waker};
    if !cfg!(target_family = "wasm") {
        return pollster::block_on(future);
    }
    let outer = CANNOT_WAIT.replace(true);
    let polled = std::pin::pin!(future).poll(&mut Context::from_waker(Waker::noop()));
    CANNOT_WAIT.set(outer);
    match polled {
        Poll::Ready(result) => result,
        Poll::Pending => Err(cannot_block()),
    }
}

pub(super) fn cannot_block() -> Error {
    Error::Unsupported("a browser cannot wait for the GPU; use this call's `_async` form".to_owned())
}

#[cfg(test)]
mod tests {
    use std::task::{Context, Waker};

    use super::*;

    #[test]
    fn a_pending_scope_is_not_taken_for_success() {
        let (senders, scopes): (Vec<_>, Vec<_>) = (0..3).map(|_| futures_channel::oneshot::channel()).unzip();
        let mut scopes = scopes.into_iter().map(async |scope| scope.await.ok());
        let mut outcome = Box::pin(first_error(std::array::from_fn(|_| scopes.next().unwrap()), Ok(())));
        assert!(outcome.as_mut().poll(&mut Context::from_waker(Waker::noop())).is_pending());

        let source = Box::new(std::io::Error::other("late"));
        senders
            .into_iter()
            .nth(1)
            .unwrap()
            .send(wgpu::Error::Validation { source, description: "late".into() })
            .unwrap();
        assert!(pollster::block_on(outcome).unwrap_err().to_string().contains("late"));
    }
}
