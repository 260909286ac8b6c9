//! The files that Driftwing writes.

#[cfg(feature = "app")]
mod whole;

#[cfg(feature = "app")]
pub(crate) use whole::{write_error, write_whole};
