//! What the user wrote: the world, who lives in it and how it is shown.
//!
//! Vectors here are in scenario coordinates: three numbers in a box, two in a flat world. Everything else
//! in the crate is in world space, where +y is up and a flat world's `[x, y]` lies at `(x, 0, -y)`.

mod model;
mod population;
mod staging;
mod world;

pub use crate::rules::{Number, Receptor, Rule, Value};
pub use model::{Actor, Emit, NoiseShape, Obstacle, Path, Scenario, Scent, Shape, Spawn, Species, Speed};
pub(crate) use population::{Cohort, Placed};
pub use staging::{CameraSetup, Keyframe, Look, Model, Scenery, SunSetup};
pub use world::{Boundary, World};
