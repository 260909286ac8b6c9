//! The wording that error messages of every layer share.

mod arguments;
mod names;

pub(crate) use arguments::{Naming, check_range};
pub(crate) use names::{index_of, printable, suggest};
