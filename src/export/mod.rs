//! The files that Driftwing writes. Only checkpoints are part of the library.

mod checkpoint;
#[cfg(feature = "app")]
pub(crate) mod ledger;
#[cfg(feature = "app")]
pub(crate) mod npy;
#[cfg(feature = "app")]
pub(crate) mod picture;
#[cfg(feature = "app")]
pub(crate) mod ply;
#[cfg(feature = "app")]
pub(crate) mod sequence;
#[cfg(feature = "app")]
pub(crate) mod table;
#[cfg(feature = "app")]
pub(crate) mod video;
#[cfg(feature = "app")]
mod whole;

#[cfg(feature = "app")]
pub(crate) use whole::{WholeFile, path_error, resolve, write_error, write_whole};
