//! The scenario as plain data.

use std::collections::BTreeMap;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::actor::{Actor, Path};
use super::appearance::{CameraSetup, Scenery, SunSetup};
use super::forms::ParamForm;
use super::measure::Measure;
use super::obstacle::Obstacle;
use super::scent::Scent;
use super::serde_helpers::{is_default, one, sixty};
use super::species::Species;
use super::world::World;
use crate::scenario::limits;
use crate::scenario::solid::Shapes;

/// A world and all that lives in it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Scenario {
    /// The version of the file format.
    #[serde(default = "one::<u32>")]
    #[schemars(range(min = 1, max = limits::FORMAT))]
    pub format: u32,
    /// What every random number derives from.
    #[serde(default = "one::<u64>")]
    pub seed: u64,
    /// Fixes the length of a step.
    #[serde(default = "sixty")]
    #[schemars(range(min = 0.001, max = 1e6))]
    pub steps_per_second: f64,
    /// The space.
    pub world: World,
    /// Named numbers that other keys and formulas can use.
    #[serde(default, skip_serializing_if = "is_default")]
    #[schemars(with = "BTreeMap<String, ParamForm>")]
    pub params: BTreeMap<String, f64>,
    /// The keyframes of the params that change with time, each of seconds and a value. `params` has their values at 0.
    #[serde(default, skip_serializing_if = "is_default")]
    #[schemars(skip)]
    pub ramps: BTreeMap<String, Vec<[f64; 2]>>,
    /// The scent fields.
    #[serde(rename = "scent", default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = limits::SCENTS))]
    pub scents: Vec<Scent>,
    /// Paths for actors and for `follow_path`.
    #[serde(rename = "path", default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = limits::PATH_POINTS))]
    pub paths: Vec<Path>,
    /// Scripted or player-driven things.
    #[serde(rename = "actor", default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = limits::ACTORS))]
    pub actors: Vec<Actor>,
    /// Solid things.
    #[serde(rename = "obstacle", default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = limits::OBSTACLES))]
    pub obstacles: Vec<Obstacle>,
    /// The creatures.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = limits::SPECIES))]
    pub species: Vec<Species>,
    /// Numbers that sum up a species or a scent.
    #[serde(rename = "measure", default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = limits::MEASURES))]
    pub measures: Vec<Measure>,
    /// Where pictures are taken from.
    #[serde(default, skip_serializing_if = "is_default")]
    pub camera: CameraSetup,
    /// Where the sun stands.
    #[serde(default, skip_serializing_if = "is_default")]
    pub sun: SunSetup,
    /// The ground, the sky and the style of animation.
    #[serde(default, skip_serializing_if = "is_default")]
    pub scenery: Scenery,
    /// The contents of the files that it names, by the name as written.
    #[serde(skip)]
    pub files: BTreeMap<String, Arc<[u8]>>,
    #[serde(skip)]
    pub(crate) shapes: Shapes,
}

impl Scenario {
    pub(crate) fn species_names(&self) -> impl Iterator<Item = &str> + Clone {
        self.species.iter().map(|species| species.name.as_str())
    }

    /// The ids of all species, which is the most agents that can be alive at once.
    pub fn capacity(&self) -> u64 {
        self.species.iter().map(|species| u64::from(species.capacity())).sum()
    }

    /// The agents that all species start with.
    pub(crate) fn total_agents(&self) -> u64 {
        self.species.iter().map(|species| u64::from(species.count)).sum()
    }
}
