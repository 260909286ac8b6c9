//! A species: how many there are, where they start and how they move.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::forms::{NotNegative, NotNegativeOrFormula, RuleForm, SpawnForm, SpeedForm};
use super::life::{ColorBy, Life};
use super::look::Look;
use super::scent::Emit;
use super::serde_helpers::{is_default, one};
use crate::rules::{Rule, Value};
use crate::scenario::limits;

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
    /// In place of `count`: agents for each unit of the world's area or volume.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "NotNegative")]
    pub density: Option<f64>,
    /// Units a second.
    #[schemars(with = "SpeedForm")]
    pub speed: Speed,
    /// Degrees a second; no limit if absent.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "NotNegativeOrFormula")]
    pub turn_rate: Option<f64>,
    /// Units a second squared; no limit if absent.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "NotNegativeOrFormula")]
    pub acceleration: Option<f64>,
    /// The weight of its own heading in its wish.
    #[serde(default = "one::<f64>")]
    #[schemars(with = "NotNegativeOrFormula")]
    pub inertia: f64,
    /// Degrees of random turn in each step.
    #[serde(default, skip_serializing_if = "is_default")]
    #[schemars(with = "NotNegativeOrFormula")]
    pub noise: f64,
    /// How that turn is distributed.
    #[serde(default, skip_serializing_if = "is_default")]
    pub noise_shape: NoiseShape,
    /// The steepest climb or dive, in degrees.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "f64", range(min = 0, max = 90))]
    pub max_pitch: Option<f64>,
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
    /// A formula that is shown as its color.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "ColorBy")]
    pub color_by: Option<ColorBy>,
    /// Its variables, senses, food, births and deaths.
    #[serde(flatten)]
    pub life: Life,
    /// The params' names and the formulas that stand for its numbers, by keys such as `noise` or `emit/0/rate`.
    ///
    /// Such a number's field holds the param's value, or 0 for a formula. Remove the entry to set the field itself.
    #[serde(default, skip_serializing_if = "is_default")]
    #[schemars(skip)]
    pub expressions: BTreeMap<String, String>,
}

impl Species {
    /// The most that can be alive, which is how many ids it has.
    pub fn capacity(&self) -> u32 {
        self.life.capacity.unwrap_or_default().max(self.count)
    }

    /// The rules that run.
    pub(crate) fn enabled_rules(&self) -> impl Iterator<Item = &Rule> {
        self.rules.iter().filter(|rule| rule.enabled)
    }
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
    /// Like [`File`](Self::File), for a table whose rows must be picked, turned or moved.
    Table(SpawnTable),
}

impl Spawn {
    /// The name of its table, if it has one.
    pub fn file(&self) -> Option<&str> {
        match self {
            Self::File(file) | Self::Table(SpawnTable { file, .. }) => Some(file),
            Self::Anywhere | Self::Ball { .. } => None,
        }
    }

    pub(crate) fn table(&self) -> Option<SpawnTable> {
        if let Self::Table(table) = self { Some(table.clone()) } else { self.file().map(SpawnTable::new) }
    }
}

/// A spawn file, and how its rows become agents.
///
/// ```
/// use driftwing::scenario::{Spawn, SpawnTable, UpAxis};
/// let mut tracks = SpawnTable::new("tracks.csv");
/// tracks.filter.insert("t".into(), 7.27.into());
/// (tracks.up, tracks.recenter) = (UpAxis::Z, true);
/// assert_eq!(Spawn::Table(tracks).file(), Some("tracks.csv"));
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SpawnTable {
    /// A key of [`Scenario::files`](crate::Scenario::files).
    pub file: String,
    /// The key `where`: a row is taken if it has this number or text in each of these columns.
    #[serde(rename = "where", default, skip_serializing_if = "is_default")]
    pub filter: BTreeMap<String, Value>,
    /// The table's axis that points up.
    #[serde(default, skip_serializing_if = "is_default")]
    pub up: UpAxis,
    /// Whether the middle of the rows' bounding box is moved to the middle of the world.
    #[serde(default, skip_serializing_if = "is_default")]
    pub recenter: bool,
}

impl SpawnTable {
    /// Every row of the file, as it stands.
    pub fn new(file: impl Into<String>) -> Self {
        Self { file: file.into(), filter: BTreeMap::new(), up: UpAxis::Y, recenter: false }
    }
}

/// The axis that points up in a spawn file for a box.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum UpAxis {
    /// As in the world.
    #[default]
    Y,
    /// The table's `(x, y, z)` is the world's `(x, z, -y)`, which mirrors nothing.
    Z,
}

/// [`Spawn`] as a file spells it.
#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum SpawnKeys {
    Ball { center: Vec<f64>, radius: f64 },
    Table(SpawnTable),
    Anywhere {},
}

impl From<SpawnKeys> for Spawn {
    fn from(keys: SpawnKeys) -> Self {
        match keys {
            SpawnKeys::Ball { center, radius } => Self::Ball { center, radius },
            SpawnKeys::Table(table) if table == SpawnTable::new(&table.file) => Self::File(table.file),
            SpawnKeys::Table(table) => Self::Table(table),
            SpawnKeys::Anywhere {} => Self::Anywhere,
        }
    }
}

impl From<Spawn> for SpawnKeys {
    fn from(spawn: Spawn) -> Self {
        match spawn {
            Spawn::Ball { center, radius } => Self::Ball { center, radius },
            Spawn::File(file) => Self::Table(SpawnTable::new(file)),
            Spawn::Table(table) => Self::Table(table),
            Spawn::Anywhere => Self::Anywhere {},
        }
    }
}
