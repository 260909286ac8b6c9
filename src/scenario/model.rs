//! The scenario as plain data.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{CameraSetup, Look, Rule, Scenery, SunSetup, World};

/// A world and all that lives in it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Scenario {
    /// The version of the file format.
    pub format: u32,
    /// What every random number derives from.
    pub seed: u64,
    /// Fixes the length of a step.
    pub steps_per_second: f64,
    /// The space.
    pub world: World,
    /// Named numbers that rules can use.
    pub params: BTreeMap<String, f64>,
    /// The scent fields.
    pub scents: Vec<Scent>,
    /// Paths for actors and for `follow_path`.
    pub paths: Vec<Path>,
    /// Scripted or player-driven things.
    pub actors: Vec<Actor>,
    /// Solid things.
    pub obstacles: Vec<Obstacle>,
    /// The creatures.
    pub species: Vec<Species>,
    /// Where pictures are taken from.
    pub camera: CameraSetup,
    /// Where the sun stands.
    pub sun: SunSetup,
    /// The ground, the sky and the style of animation.
    pub scenery: Scenery,
    /// The contents of the files that it names, by the name as written.
    pub files: BTreeMap<String, Arc<[u8]>>,
}

/// A kind of creature.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Species {
    /// Its name in keys and outputs.
    pub name: String,
    /// How many there are. A spawn file gives it.
    pub count: u32,
    /// Units a second.
    pub speed: Speed,
    /// Degrees a second; no limit if absent.
    pub turn_rate: Option<f64>,
    /// Units a second squared; no limit if absent.
    pub acceleration: Option<f64>,
    /// The weight of its own heading in its wish.
    pub inertia: f64,
    /// Degrees of random turn in each step.
    pub noise: f64,
    /// How that turn is distributed.
    pub noise_shape: NoiseShape,
    /// Whether it walks on the ground of a box.
    pub ground: bool,
    /// Where it starts.
    pub spawn: Spawn,
    /// The scents that each agent gives off.
    pub emit: Vec<Emit>,
    /// Its rules, run from the top.
    pub rules: Vec<Rule>,
    /// How it is drawn.
    pub look: Look,
}

/// How fast a species moves.
#[derive(Clone, Copy, Debug, PartialEq)]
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
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum NoiseShape {
    /// `noise` is the standard deviation.
    #[default]
    Normal,
    /// `noise` is the full width.
    Uniform,
}

/// Where a species starts.
#[derive(Clone, Debug, Default, PartialEq)]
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
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Emit {
    /// Which scent.
    pub scent: String,
    /// Amount a second.
    pub rate: f64,
    /// The standard deviation of the Gaussian that spreads it.
    pub radius: f64,
    /// One of the species' rules: an agent then emits only after a step in which that rule was not silent.
    pub when: Option<String>,
}

/// A field of scent.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Scent {
    /// Its name in keys and outputs.
    pub name: String,
    /// The width of a cell, at most.
    pub cell: f64,
    /// Seconds in which it halves.
    pub half_life: Option<f64>,
    /// Density lost a second.
    pub fade: f64,
    /// Square units a second.
    pub diffusion: f64,
    /// Units a second.
    pub wind: Option<Vec<f64>>,
    /// The highest density that a cell holds.
    pub saturation: Option<f64>,
    /// The sRGB color that it is drawn in.
    pub color: Option<[u8; 3]>,
}

/// One scripted or player-driven thing.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Actor {
    /// Its name in rules and keys.
    pub name: String,
    /// Where it starts, unless it has a path.
    pub position: Option<Vec<f64>>,
    /// The path that it moves along.
    pub path: Option<String>,
    /// Units a second.
    pub speed: f64,
    /// Whether the viewer lets a player steer it.
    pub controlled: bool,
    /// A species whose nearest agent it runs at while nobody steers it.
    pub chase: Option<String>,
    /// The scents that it gives off.
    pub emit: Vec<Emit>,
    /// How it is drawn.
    pub look: Look,
}

/// Straight segments through points.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Path {
    /// Its name in rules and keys.
    pub name: String,
    /// At least one point.
    pub points: Vec<Vec<f64>>,
    /// Whether the last point joins the first.
    pub closed: bool,
}

/// A solid thing that no agent enters.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Obstacle {
    /// Its name in keys.
    pub name: Option<String>,
    /// Its form.
    pub shape: Shape,
    /// Its middle, along every axis.
    pub center: Vec<f64>,
    /// Of a sphere or a cylinder.
    pub radius: Option<f64>,
    /// Of a box: its full extent along each axis.
    pub size: Option<Vec<f64>>,
    /// Of a cylinder. In a flat world it only changes the picture.
    pub height: Option<f64>,
}

/// The form of an obstacle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
