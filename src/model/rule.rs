//! A steering rule with its numbers.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::query::NeighborQuery;
use crate::formula::Expression;

#[derive(Clone, Debug)]
pub(crate) struct Rule {
    pub behavior: Behavior,
    pub weight: Expression,
    pub condition: Option<Expression>,
    pub speed: Option<Expression>,
    pub priority: bool,
    /// Whom its `neighbor` hook is shown.
    pub query: Option<NeighborQuery>,
    /// One bit for each conditional emitter that it switches on.
    pub gates: u32,
}

#[derive(Clone, Debug)]
pub(crate) enum Behavior {
    Separation {
        radius: f64,
    },
    Alignment,
    Cohesion {
        inner: f64,
        radius: f64,
    },
    Centering,
    Regroup {
        beyond: f64,
    },
    Contain {
        margin: f64,
    },
    Flee {
        away: f64,
    },
    Pursue {
        catch: Option<f64>,
        kills: bool,
    },
    FollowScent(FollowScent),
    Wander {
        interval: f64,
    },
    Avoid {
        distance: f64,
    },
    FollowPath {
        path: usize,
        radius: f64,
    },
    FollowLeader {
        distance: f64,
    },
    Vicsek,
    Couzin {
        repulsion: f64,
        orientation: f64,
        half_cosine: f64,
    },
    /// Its parts are in the scenario's coordinates.
    Direction([Expression; 3]),
    Seek {
        goal: Goal,
        arrive: Option<f64>,
    },
    Custom(CustomRule),
}

#[derive(Clone, Debug)]
pub(crate) enum Goal {
    /// In the scenario's coordinates.
    Point([Expression; 3]),
    /// The file whose points are dealt out.
    Points(String),
}

#[derive(Clone, Debug)]
pub(crate) struct FollowScent {
    pub scent: usize,
    /// Each one's distance, yaw, pitch and size, with the angles in degrees.
    pub receptors: Vec<[f64; 4]>,
    pub threshold: f64,
    pub memory: f64,
    pub jitter: f64,
    /// Whether it turns by the angle of each receptor that smells, instead of pointing at the strongest.
    pub adds_angles: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct CustomRule {
    /// The name that errors give.
    pub file: String,
    pub source: Arc<str>,
    pub params: BTreeMap<String, f64>,
}

impl Rule {
    /// Those of its values that are more than a number.
    pub fn formulas(&self) -> impl Iterator<Item = &Expression> {
        let parts = match &self.behavior {
            Behavior::Direction(parts) | Behavior::Seek { goal: Goal::Point(parts), .. } => &parts[..],
            _ => &[],
        };
        parts.iter().chain([&self.weight]).chain(&self.condition).chain(&self.speed).filter(|it| !it.is_number())
    }
}

impl Behavior {
    /// Words that it keeps for each agent between steps. Checkpoints store them.
    pub fn memory_words(&self) -> u32 {
        match self {
            Self::Wander { .. } => 2,
            Self::FollowScent(_) => 3,
            Self::Custom(_) => 4,
            _ => 0,
        }
    }
}
