//! Sets one step on the GPU beside the same step in float64.

use std::collections::BTreeMap;
use std::fmt;

use driftwing::Scenario;

use crate::harness::{Sim, start};
use crate::reference::{Memory, Model, degrees_between};

/// The precision that the manual promises: this many degrees, for this share of the agents.
const DEGREES: f64 = 0.5;
const SHARE: f64 = 0.99;

/// The model looks at every pair for each agent that it checks, so large flocks are sampled.
const PAIRS: usize = 2_000_000;

/// The tally of one or more steps.
#[derive(Default)]
pub struct Comparison {
    /// By id, for a `follow_scent` rule with `memory`.
    pub memories: BTreeMap<usize, Memory>,
    pub contacts: u64,
    checked: usize,
    /// Agents whose heading the model turns by well over the tolerance.
    turned: usize,
    /// By species and rule, the agents for which it was not silent.
    spoke: Vec<Vec<usize>>,
    worst_degrees: f64,
    misses: Vec<String>,
}

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (missed, checked, worst) = (self.misses.len(), self.checked, self.worst_degrees);
        write!(f, "{missed} of {checked} agents differ from the model; the worst heading is {worst:.4}° off")
    }
}

impl Comparison {
    pub fn step(&mut self, sim: &mut Sim) -> &mut Self {
        let (scenario, before) = (sim.scenario(), sim.bodies());
        let after = sim.after(1);
        let mut model = Model::new(&scenario, &before);
        model.actors = sim.actor_bodies();
        model.scents = scenario.scents.iter().map(|scent| sim.densities(&scent.name)).collect();
        self.spoke.resize(scenario.species.len(), Vec::new());

        let stride = (before.len().pow(2) / PAIRS).clamp(1, before.len() / 200 + 1) | 1;
        for id in (0..before.len()).step_by(stride).filter(|&id| before[id].active) {
            let expected = model.step(id, self.memories.entry(id).or_default());
            self.contacts += u64::from(expected.touched_obstacle);
            if expected.is_left_open || model.hunter_of(id).is_some() {
                continue;
            }
            self.checked += 1;
            self.turned += usize::from(degrees_between(expected.heading, before[id].velocity) > 4.0 * DEGREES);
            let tally = &mut self.spoke[before[id].species];
            tally.resize(expected.spoke.len(), 0);
            tally.iter_mut().zip(&expected.spoke).for_each(|(count, &spoke)| *count += usize::from(spoke));

            let actual = after[id];
            let off = degrees_between(expected.heading, actual.velocity);
            self.worst_degrees = self.worst_degrees.max(off);
            let top = scenario.species[actual.species].speed.limits().1;
            let slack = 0.011 * top * model.dt() + 2e-5 * model.space.size.max_element();
            let agrees = off <= DEGREES
                && (actual.speed() - expected.speed).abs() <= 0.002 * top + 1e-9
                && model.space.offset(expected.position, actual.position).length() <= slack;
            if !agrees {
                self.misses
                    .push(format!("agent {id}, {off:.3}° off:\n  {:?}\n  {actual:?}\n  {expected:?}", before[id]));
            }
        }
        self
    }

    #[track_caller]
    pub fn assert_agrees(&self, what: &str) {
        let (missed, checked) = (self.misses.len(), self.checked);
        println!("{what}: {self}");
        assert!(
            missed as f64 <= (1.0 - SHARE) * checked as f64,
            "{what}: {self}. Before, after and expected:\n{}",
            self.misses[..missed.min(3)].join("\n")
        );
    }

    /// Also checks that the case is a fair one: a rule that the engine left out would fail it.
    #[track_caller]
    pub fn assert_proves(&self, what: &str) {
        self.assert_agrees(what);
        let enough = (self.checked / 30).max(1);
        assert!(self.turned >= enough, "{what}: only {} of {} agents turn", self.turned, self.checked);
        let idle = self.spoke.iter().flatten().any(|&count| count < enough);
        assert!(!idle, "{what}: a rule is nearly always silent: {:?} of {}", self.spoke, self.checked);
    }
}

/// Checks the next step of a simulation, which must be exact.
#[track_caller]
pub fn check_step(sim: &mut Sim, what: &str) {
    Comparison::default().step(sim).assert_proves(what);
    assert_eq!(sim.counters().unwrap().over_budget, 0, "{what}");
}

/// Checks the first step of a scenario.
#[track_caller]
pub fn check(scenario: &Scenario, what: &str) {
    check_step(&mut start(scenario), what);
}
