//! The long runs that hold the published models and the built-in scenarios against their targets.

mod collective;
mod experiments;
mod finding;
mod groups;
mod life;
mod measure;
mod plot;
mod populations;
mod reference;
mod scaling;

pub(crate) use experiments::Experiment;
pub(crate) use measure::Sampler;
