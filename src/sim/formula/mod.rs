//! The WGSL that steering and life share: printed formulas, and the record that each agent keeps.

mod printer;
mod record;
mod scents;

pub(super) use printer::{Printer, variable};
pub(super) use record::{RecordLayout, configure, load_neighbor};
pub(super) use scents::SampledScents;
