//! Formulas, variables, senses, food, births, deaths and measures on the real shaders, against float64 calculations.

#[path = "../common/environment.rs"]
mod environment;

mod births;
mod custom;
mod formulas;
mod host;
mod inspect;
mod measures;
mod ramps;
mod random_formulas;
mod repeatability;
mod rules;
mod senses;
mod support;
mod take;
