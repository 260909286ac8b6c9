//! What the user wrote: the world, who lives in it and how it is shown.
//!
//! Vectors here are in scenario coordinates: three numbers in a box, two in a flat world. Everything else
//! in the crate is in world space, where +y is up and a flat world's `[x, y]` lies at `(x, 0, -y)`.
//!
//! Text becomes a tree of values, overrides change the tree, and the tree is checked against the schema that the
//! types generate. Only then does it become a [`Scenario`], whose parts are checked against each other.

pub mod limits;
#[cfg(all(target_family = "wasm", feature = "viewer"))]
pub(crate) mod memory_folder;
pub mod rule;

mod actor;
mod appearance;
mod assign;
mod build;
mod built_in;
mod built_in_files;
mod camera_file;
mod check;
mod check_error;
mod check_life;
mod check_look;
mod check_names;
mod check_rule;
mod check_schema;
mod decimal;
mod definition;
mod delimited;
#[cfg(feature = "viewer")]
mod draft;
mod edit;
mod expressions;
mod files;
mod find_key;
mod formula_scope;
mod from_tree;
mod initial;
mod key_table;
mod life;
mod location;
mod look;
mod measure;
mod obstacle;
mod overrides;
mod param_uses;
mod parse_value;
mod patch_list;
mod points;
mod population;
mod read;
mod rescale;
mod scent;
mod schema;
mod schema_text;
mod schema_types;
mod serde_helpers;
mod solid;
mod spawn;
mod species;
mod text;
mod toml_tree;
mod tunables;
mod warnings;
mod world;
mod write;

pub use crate::rules::{Number, Receptor, Rule, Value};
pub use actor::{Actor, Path};
pub use appearance::{CameraSetup, Keyframe, Scenery, SunSetup};
pub use definition::Scenario;
pub(crate) use initial::check_densities;
pub use life::{Aggregate, Birth, ColorBy, Initial, Life, Sense, Take};
pub use look::{Axis, Look, Model};
pub use measure::Measure;
pub use obstacle::{Obstacle, Shape};
pub use overrides::Overrides;
pub use scent::{Emit, InitialScent, Scent};
pub use schema::json_schema;
pub use species::{NoiseShape, Spawn, SpawnTable, Species, Speed, UpAxis};
pub use tunables::Tunable;
pub use world::{Boundary, World};

pub(crate) use key_table::KeyTable;

pub(crate) use check_life::FORMULA_KEYS;
pub(crate) use life::Reduction;
pub(crate) use parse_value::split_outside_brackets;
pub(crate) use population::Cohort;
pub(crate) use solid::{FileShape, Solid, Solids, spawn_attempts};
pub(crate) use spawn::Placed;
pub(crate) use text::{decode_text, unquote};
#[cfg(feature = "viewer")]
pub(crate) use {
    draft::Files,
    schema_text::{members, words},
};
