//! Whom each rule looks for.

use crate::rules::{self, Rule, Senses};
use crate::scenario::{Scenario, Value};

/// A radius that no world reaches, and whose square is still a float32.
const ANY_RANGE: f64 = 1e18;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Whom {
    /// In ascending order.
    Species(Vec<usize>),
    Actor(usize),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Keep {
    All,
    /// The nearest, whatever the rule's numbers.
    One,
    Nearest(u32),
}

impl Keep {
    pub fn count(self) -> Option<u32> {
        match self {
            Self::All => None,
            Self::One => Some(1),
            Self::Nearest(count) => Some(count),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Sight {
    pub whom: Whom,
    pub radius: f64,
    pub keep: Keep,
    /// The cosine of half the cone, if the rule has a `view`.
    pub cone: Option<f64>,
}

pub(super) fn half_cosine(view: f64) -> f64 {
    if view >= 360.0 { -2.0 } else { (view / 2.0).to_radians().cos() }
}

pub(super) fn species_named(scenario: &Scenario, name: &str) -> Option<usize> {
    scenario.species.iter().position(|species| species.name == name)
}

fn senses(rule: &Rule) -> Senses {
    rules::kind(&rule.kind).map_or(Senses::Nobody, |kind| kind.senses)
}

fn cone(scenario: &Scenario, rule: &Rule) -> Option<f64> {
    rule.keys.get("view").and(rule.number("view", &scenario.params)).map(half_cosine)
}

impl Sight {
    /// What a rule of species `own` sees, if it sees anyone.
    pub fn of(scenario: &Scenario, own: usize, rule: &Rule) -> Option<Self> {
        let number = |key| rule.number(key, &scenario.params);
        let mut kin = match rule.keys.get("of") {
            Some(Value::Names(names)) => names.iter().filter_map(|name| species_named(scenario, name)).collect(),
            Some(Value::Text(name)) => Vec::from_iter(species_named(scenario, name)),
            _ => vec![own],
        };
        kin.sort_unstable();
        kin.dedup();
        let (whom, cone) = (Whom::Species(kin), cone(scenario, rule));
        let keep = number("nearest").map_or(Keep::All, |count| Keep::Nearest(count as u32));
        Some(match senses(rule) {
            Senses::Nobody => return None,
            Senses::Neighbors => Self { whom, radius: number("radius")?, keep, cone },
            Senses::NearestNeighbor => Self { whom, radius: number("radius")?, keep: Keep::One, cone },
            Senses::Around(key) => Self { whom, radius: number(key)?, keep, cone: None },
            Senses::Subject(key) => {
                let name = rule.text(key)?;
                let whom = match scenario.actors.iter().position(|actor| actor.name == name) {
                    Some(actor) => Whom::Actor(actor),
                    None => Whom::Species(vec![species_named(scenario, name)?]),
                };
                Self { whom, radius: number("radius").unwrap_or(ANY_RANGE), keep: Keep::One, cone }
            }
        })
    }

    /// How species `prey` notices each kind of hunter that can catch it.
    pub fn of_hunters(scenario: &Scenario, prey: usize) -> Vec<Self> {
        let mut sights = Vec::new();
        for (hunter, species) in scenario.species.iter().enumerate() {
            for rule in species.rules.iter().filter(|rule| rule.text("target") == Some(&scenario.species[prey].name)) {
                let sight = |radius| Self { whom: Whom::Species(vec![hunter]), radius, keep: Keep::One, cone: None };
                sights.extend(rule.number("catch", &scenario.params).map(sight));
            }
        }
        sights
    }

    /// The neighbors that the metrics count: those of the first rule with the largest radius.
    pub fn of_census(scenario: &Scenario, own: usize) -> Option<Self> {
        let rules = scenario.species[own].rules.iter().filter(|rule| !matches!(senses(rule), Senses::Subject(_)));
        let sights = rules.filter_map(|rule| {
            let keep = rule.number("nearest", &scenario.params).map_or(Keep::All, |count| Keep::Nearest(count as u32));
            Some(Self { keep, cone: cone(scenario, rule), ..Self::of(scenario, own, rule)? })
        });
        sights.reduce(|widest, next| if next.radius > widest.radius { next } else { widest })
    }

    /// Every search of a step, with the species that makes it.
    pub fn all(scenario: &Scenario) -> Vec<(usize, Self)> {
        let of_species = |own: usize| {
            let rules = scenario.species[own].rules.iter().filter_map(move |rule| Self::of(scenario, own, rule));
            rules.chain(Self::of_hunters(scenario, own)).map(move |sight| (own, sight))
        };
        (0..scenario.species.len()).flat_map(of_species).collect()
    }

    pub fn searches(&self, species: usize) -> bool {
        matches!(&self.whom, Whom::Species(all) if all.contains(&species))
    }
}
