//! A GPU simulation engine for creatures that flock and follow scent.

#[cfg(feature = "app")]
#[doc(hidden)]
pub mod cli;
mod error;
mod export;
mod rules;
pub mod scenario;

pub use error::{Diagnostic, Error, Result};
pub use scenario::Scenario;
