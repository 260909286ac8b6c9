//! A species: how many there are, where they start and how they move.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::appearance::Look;
use super::limits;
use super::scent::Emit;
use super::schema_types::{NotNegative, RuleForm, SpawnForm, SpeedForm};
use super::serde_helpers::{is_default, one};
use crate::rules::Rule;

/// A kind of creature.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Species {
    /// Its name in keys and outputs.
    pub name: String,
    /// How many there are. A spawn file gives it.
    #[serde(default)]
    #[schemars(range(max = limits::AGENTS))]
    pub count: u32,
    /// Units a second.
    #[schemars(with = "SpeedForm")]
    pub speed: Speed,
    /// Degrees a second; no limit if absent.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "NotNegative")]
    pub turn_rate: Option<f64>,
    /// Units a second squared; no limit if absent.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "NotNegative")]
    pub acceleration: Option<f64>,
    /// The weight of its own heading in its wish.
    #[serde(default = "one::<f64>")]
    #[schemars(with = "NotNegative")]
    pub inertia: f64,
    /// Degrees of random turn in each step.
    #[serde(default, skip_serializing_if = "is_default")]
    #[schemars(with = "NotNegative")]
    pub noise: f64,
    /// How that turn is distributed.
    #[serde(default, skip_serializing_if = "is_default")]
    pub noise_shape: NoiseShape,
    /// Whether it walks on the ground of a box.
    #[serde(default, skip_serializing_if = "is_default")]
    pub ground: bool,
    /// Where it starts.
    #[serde(default, skip_serializing_if = "is_default")]
    #[schemars(with = "SpawnForm")]
    pub spawn: Spawn,
    /// The scents that each agent gives off.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = limits::EMITS))]
    pub emit: Vec<Emit>,
    /// Its rules, run from the top.
    #[serde(rename = "rule", default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(with = "Vec<RuleForm>", length(max = limits::RULES))]
    pub rules: Vec<Rule>,
    /// How it is drawn.
    #[serde(flatten)]
    pub look: Look,
}

/// How fast a species moves.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Speed {
    /// Always this.
    Constant(f64),
    /// From the first to the second, as its rules ask.
    Range(f64, f64),
}

impl Speed {
    /// The lowest and the highest speed.
    pub fn limits(self) -> (f64, f64) {
        match self {
            Self::Constant(speed) => (speed, speed),
            Self::Range(min, max) => (min, max),
        }
    }
}

/// The distribution of a species' random turns.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum NoiseShape {
    /// `noise` is the standard deviation.
    #[default]
    Normal,
    /// `noise` is the full width.
    Uniform,
}

/// Where a species starts.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "SpawnKeys", into = "SpawnKeys")]
#[non_exhaustive]
pub enum Spawn {
    /// Anywhere in the world.
    #[default]
    Anywhere,
    /// Uniform in a ball.
    Ball {
        /// The ball's center.
        center: Vec<f64>,
        /// The ball's radius, which may be 0.
        radius: f64,
    },
    /// At the rows of this table, a key of [`Scenario::files`](crate::Scenario::files).
    File(String),
}

/// [`Spawn`] as a file spells it.
#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum SpawnKeys {
    Ball { center: Vec<f64>, radius: f64 },
    File { file: String },
    Anywhere {},
}

impl From<SpawnKeys> for Spawn {
    fn from(keys: SpawnKeys) -> Self {
        match keys {
            SpawnKeys::Ball { center, radius } => Self::Ball { center, radius },
            SpawnKeys::File { file } => Self::File(file),
            SpawnKeys::Anywhere {} => Self::Anywhere,
        }
    }
}

impl From<Spawn> for SpawnKeys {
    fn from(spawn: Spawn) -> Self {
        match spawn {
            Spawn::Ball { center, radius } => Self::Ball { center, radius },
            Spawn::File(file) => Self::File { file },
            Spawn::Anywhere => Self::Anywhere {},
        }
    }
}
