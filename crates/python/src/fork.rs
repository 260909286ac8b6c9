//! GPU objects in a process that may fork.

use std::ops::{Deref, DerefMut};
use std::{mem, process};

use pyo3::prelude::*;

/// A value that only the process that made it drops. A forked child has none of the driver's threads, so releasing a
/// GPU object there would wait for them forever. The Python side refuses every other use in a child.
pub struct ProcessBound<T> {
    value: Option<T>,
    process: u32,
}

impl<T> ProcessBound<T> {
    pub fn new(value: T) -> Self {
        Self { value: Some(value), process: process::id() }
    }
}

impl<T> Deref for ProcessBound<T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.value.as_ref().expect("only dropping takes the value")
    }
}

impl<T> DerefMut for ProcessBound<T> {
    fn deref_mut(&mut self) -> &mut T {
        self.value.as_mut().expect("only dropping takes the value")
    }
}

impl<T> Drop for ProcessBound<T> {
    fn drop(&mut self) {
        if self.process != process::id() {
            mem::forget(self.value.take());
        }
    }
}

/// Makes a forked child end without the C exit handlers that it has inherited. Mesa's wait for the driver's threads,
/// and crash or hang. Python's own cleanup runs earlier, and the exit status stays. Only glibc offers this.
#[pyfunction]
pub fn skip_exit_handlers() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    #[expect(unsafe_code)]
    {
        use std::ffi::{c_int, c_void};
        use std::ptr::null_mut;

        unsafe extern "C" {
            fn on_exit(handler: unsafe extern "C" fn(c_int, *mut c_void), argument: *mut c_void) -> c_int;
            fn fflush(stream: *mut c_void) -> c_int;
            safe fn _exit(status: c_int) -> !;
        }

        extern "C" fn end_now(status: c_int, _: *mut c_void) {
            // SAFETY: a null stream means all streams.
            unsafe { fflush(null_mut()) };
            _exit(status)
        }

        // SAFETY: the handler ignores its argument, and Python never unloads a module. The last one added runs first.
        unsafe { on_exit(end_now, null_mut()) };
    }
}
