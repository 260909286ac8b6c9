//! The parts of a resolved scenario.

use std::sync::Arc;

use glam::{DVec3, Vec3};

use super::query::NeighborQuery;
use super::rule::{Behavior, Rule};
use super::space::Space;
use crate::scenario::{FileShape, NoiseShape, Solid, Solids, SpawnTable, Speed};

#[derive(Clone, Debug)]
pub(crate) struct Model {
    pub seed: u64,
    pub steps_per_second: f64,
    pub space: Space,
    pub neighbor_budget: u32,
    pub species: Vec<Species>,
    pub scents: Vec<Scent>,
    pub actors: Vec<Actor>,
    pub paths: Vec<Path>,
    pub obstacles: Vec<Solid>,
}

#[derive(Clone, Debug)]
pub(crate) struct Species {
    pub name: String,
    pub count: u32,
    pub speed: Speed,
    pub turn_rate: Option<f64>,
    pub acceleration: Option<f64>,
    pub inertia: f64,
    pub noise: f64,
    pub noise_shape: NoiseShape,
    pub on_ground: bool,
    pub start: Start,
    pub emitters: Vec<Emitter>,
    pub rules: Vec<Rule>,
    /// How it notices each kind of hunter that can catch it.
    pub hunters: Vec<NeighborQuery>,
    /// The neighbors that the metrics count: those of the first rule with the largest radius.
    pub census: Option<NeighborQuery>,
}

#[derive(Clone, Debug)]
pub(crate) enum Start {
    Anywhere,
    Ball {
        center: Vec3,
        radius: f64,
    },
    /// At the rows of the spawn file with these contents.
    Table((Arc<[u8]>, Option<SpawnTable>)),
}

#[derive(Clone, Debug)]
pub(crate) struct Emitter {
    pub scent: usize,
    pub rate: f64,
    pub radius: f64,
    /// The bit that a rule must have set in the last step, or 0.
    pub gate: u32,
}

#[derive(Clone, Debug)]
pub(crate) struct Scent {
    pub name: String,
    /// The widest that a cell may be.
    pub cell: f64,
    pub cells: [u32; 3],
    pub half_life: Option<f64>,
    pub fade: f64,
    pub diffusion: f64,
    pub wind: Option<DVec3>,
    pub saturation: Option<f64>,
}

#[derive(Clone, Debug)]
pub(crate) struct Actor {
    pub name: String,
    /// Where it starts, unless it has a path.
    pub position: DVec3,
    pub path: Option<usize>,
    /// The species that it runs at.
    pub chase: Option<usize>,
    pub speed: f64,
    pub emitters: Vec<Emitter>,
}

#[derive(Clone, Debug)]
pub(crate) struct Path {
    pub points: Vec<DVec3>,
    pub closed: bool,
}

impl Model {
    /// The obstacles, arranged for many questions about points and segments.
    #[allow(dead_code)]
    pub fn solids(&self) -> Solids<'_> {
        Solids::new(&self.obstacles, self.space.low.into(), self.space.high.into(), self.space.period())
    }

    /// The shapes that its obstacles take from files, each once.
    pub fn obstacle_files(&self) -> Vec<&Arc<FileShape>> {
        let mut files = Vec::new();
        for file in self.obstacles.iter().filter_map(|solid| solid.file.as_ref()) {
            if !files.contains(&file) {
                files.push(file);
            }
        }
        files
    }

    /// Every search of a step, with the species that makes it.
    pub fn queries(&self) -> impl Iterator<Item = (usize, &NeighborQuery)> {
        self.species.iter().enumerate().flat_map(|(index, species)| {
            let of_rules = species.rules.iter().filter_map(|rule| rule.query.as_ref());
            of_rules.chain(&species.hunters).map(move |query| (index, query))
        })
    }

    /// The species' emitters of one scent, each with its species.
    pub fn species_emitters(&self, scent: usize) -> impl Iterator<Item = (usize, &Emitter)> {
        let all = self.species.iter().enumerate();
        all.flat_map(|(index, species)| species.emitters.iter().map(move |emitter| (index, emitter)))
            .filter(move |(_, emitter)| emitter.scent == scent)
    }

    /// Whether any rule could read a scent. Tuning may change which scent that is, but not this.
    pub fn anyone_smells(&self) -> bool {
        self.behaviors().any(|behavior| matches!(behavior, Behavior::FollowScent(_) | Behavior::Custom(_)))
    }

    /// The points of all paths, if any rule follows one.
    pub fn waypoints(&self) -> impl Iterator<Item = &DVec3> {
        let are_followed = self.behaviors().any(|behavior| matches!(behavior, Behavior::FollowPath { .. }));
        self.paths.iter().filter(move |_| are_followed).flat_map(|path| &path.points)
    }

    fn behaviors(&self) -> impl Iterator<Item = &Behavior> {
        self.species.iter().flat_map(|species| &species.rules).map(|rule| &rule.behavior)
    }
}

impl Species {
    /// Words that each agent keeps between steps.
    pub fn memory_words(&self) -> u32 {
        self.rules.iter().map(|rule| rule.behavior.memory_words()).sum()
    }
}

impl Path {
    /// The start and the end of each segment.
    pub fn segments(&self) -> impl Iterator<Item = (DVec3, DVec3)> {
        let ends = self.points.iter().skip(1).chain(self.points.first().filter(|_| self.closed));
        self.points.iter().copied().zip(ends.copied())
    }

    pub fn length(&self) -> f64 {
        self.segments().map(|(start, end)| start.distance(end)).sum()
    }

    pub fn point_at(&self, mut distance: f64) -> DVec3 {
        for (start, end) in self.segments() {
            let length = start.distance(end);
            if distance < length {
                return start.lerp(end, distance / length);
            }
            distance -= length;
        }
        if self.closed { self.points.first() } else { self.points.last() }.copied().unwrap_or_default()
    }
}
