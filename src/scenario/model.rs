//! The scenario as plain data.

use std::collections::BTreeMap;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::schema::{Color, Extent, NotNegative, Positive, Real, RuleForm, SpawnForm, SpeedForm, Vector};
use super::spelled::{SpawnKeys, color, is_default, one, sixty};
use super::{CameraSetup, Look, Rule, Scenery, SunSetup, World, limits};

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
    /// Named numbers that rules can use.
    #[serde(default, skip_serializing_if = "is_default")]
    #[schemars(with = "BTreeMap<String, Real>")]
    pub params: BTreeMap<String, f64>,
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
}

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
    /// At the rows of this table, a key of [`Scenario::files`].
    File(String),
}

/// A scent that an actor or each agent of a species gives off.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Emit {
    /// Which scent.
    pub scent: String,
    /// Amount a second.
    #[schemars(with = "NotNegative")]
    pub rate: f64,
    /// The standard deviation of the Gaussian that spreads it.
    #[serde(default)]
    #[schemars(with = "NotNegative")]
    pub radius: f64,
    /// One of the species' rules: an agent then emits only after a step in which that rule was not silent.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "String")]
    pub when: Option<String>,
}

/// A field of scent.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Scent {
    /// Its name in keys and outputs.
    pub name: String,
    /// The width of a cell, at most.
    #[schemars(with = "Positive")]
    pub cell: f64,
    /// Seconds in which it halves.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Positive")]
    pub half_life: Option<f64>,
    /// Density lost a second.
    #[serde(default, skip_serializing_if = "is_default")]
    #[schemars(with = "NotNegative")]
    pub fade: f64,
    /// Square units a second.
    #[serde(default, skip_serializing_if = "is_default")]
    #[schemars(with = "NotNegative")]
    pub diffusion: f64,
    /// Units a second.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Vector")]
    pub wind: Option<Vec<f64>>,
    /// The highest density that a cell holds.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Positive")]
    pub saturation: Option<f64>,
    /// The sRGB color that it is drawn in.
    #[serde(default, skip_serializing_if = "Option::is_none", with = "color")]
    #[schemars(with = "Color")]
    pub color: Option<[u8; 3]>,
}

/// One scripted or player-driven thing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Actor {
    /// Its name in rules and keys.
    pub name: String,
    /// Where it starts, unless it has a path.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Vector")]
    pub position: Option<Vec<f64>>,
    /// The path that it moves along.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "String")]
    pub path: Option<String>,
    /// Units a second.
    #[serde(default)]
    #[schemars(with = "NotNegative")]
    pub speed: f64,
    /// Whether the viewer lets a player steer it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub controlled: bool,
    /// A species whose nearest agent it runs at while nobody steers it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "String")]
    pub chase: Option<String>,
    /// The scents that it gives off.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = limits::EMITS))]
    pub emit: Vec<Emit>,
    /// How it is drawn.
    #[serde(flatten)]
    pub look: Look,
}

/// Straight segments through points.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Path {
    /// Its name in rules and keys.
    pub name: String,
    /// At least one point.
    #[schemars(with = "Vec<Vector>", length(min = 1, max = limits::PATH_POINTS))]
    pub points: Vec<Vec<f64>>,
    /// Whether the last point joins the first.
    #[serde(default, skip_serializing_if = "is_default")]
    pub closed: bool,
}

/// A solid thing that no agent enters.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Obstacle {
    /// Its name in keys.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "String")]
    pub name: Option<String>,
    /// Its form.
    pub shape: Shape,
    /// Its middle, along every axis.
    #[schemars(with = "Vector")]
    pub center: Vec<f64>,
    /// Of a sphere or a cylinder.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Positive")]
    pub radius: Option<f64>,
    /// Of a box: its full extent along each axis.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Extent")]
    pub size: Option<Vec<f64>>,
    /// Of a cylinder. In a flat world it only changes the picture.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Positive")]
    pub height: Option<f64>,
}

/// The form of an obstacle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Shape {
    /// A ball; in a flat world, a disc.
    Sphere,
    /// A box along the axes.
    Box,
    /// A cylinder that stands along y.
    Cylinder,
}

impl Obstacle {
    /// Half of its extent along each axis of world space. In a flat world it is as tall as it is narrow.
    pub fn half_extent(&self, world: &World) -> glam::Vec3 {
        let radius = self.radius.unwrap_or_default() as f32;
        let mut half = match &self.size {
            Some(size) => world.to_world(size).abs() / 2.0,
            None => glam::Vec3::splat(radius),
        };
        if let Some(height) = self.height {
            half.y = height as f32 / 2.0;
        } else if world.is_flat() {
            half.y = half.x.min(half.z);
        }
        half
    }
}
