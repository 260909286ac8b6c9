//! What the user wrote: the world, who lives in it and how it is shown.
//!
//! Vectors here are in scenario coordinates: three numbers in a box, two in a flat world. Everything else
//! in the crate is in world space, where +y is up and a flat world's `[x, y]` lies at `(x, 0, -y)`.
//!
//! Text becomes a tree of values, overrides change the tree, and the tree is held against the schema that the
//! types generate. Only then does it become a [`Scenario`], whose parts are checked against each other.

pub mod limits;

mod build;
mod built_in;
mod check;
mod check_rule;
mod conform;
mod edit;
mod fault;
mod files;
mod model;
mod overrides;
mod population;
mod read;
mod schema;
mod spawn;
mod spelled;
mod staging;
mod text;
mod tunables;
mod world;
mod write;

pub use crate::rules::{Number, Receptor, Rule, Value};
pub use model::{Actor, Emit, NoiseShape, Obstacle, Path, Scenario, Scent, Shape, Spawn, Species, Speed};
pub use overrides::Overrides;
pub(crate) use population::{Cohort, Placed};
pub use schema::json_schema;
pub use staging::{CameraSetup, Keyframe, Look, Model, Scenery, SunSetup};
pub use tunables::Tunable;
pub use world::{Boundary, World};

pub(crate) use edit::split_outside_brackets;
pub(crate) use fault::suggest;
pub(crate) use text::{decode_text, unquote};
