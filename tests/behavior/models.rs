//! The published models. Expected values come from float64 models of the same rules.

use crate::measure::median;
use crate::{fixture, sampler};

#[test]
fn vicsek_order_falls_with_noise() {
    let (mut sampler, mut scenario) = (sampler(), fixture("vicsek"));
    for (radians, expected) in [(1.0, 0.944), (2.0, 0.784), (5.0, 0.061)] {
        scenario.species[0].noise = f64::to_degrees(radians);
        let [polarization, _] = sampler.order(&scenario, (1000..=2000).step_by(20)).unwrap();
        assert!((polarization - expected).abs() < 0.03, "{polarization} at a noise of {radians}");
    }
}

/// The median over three seeds of polarization and of angular momentum.
fn couzin(orientation: &str, attraction: &str) -> [f64; 2] {
    let (mut sampler, mut scenario) = (sampler(), fixture("couzin"));
    scenario.set("species.fish.rule.couzin.attraction", attraction).unwrap();
    scenario.set("species.fish.rule.couzin.orientation", orientation).unwrap();
    let runs = [1, 2, 3].map(|seed| {
        scenario.seed = seed;
        sampler.order(&scenario, (600..=1000).step_by(20)).unwrap()
    });
    [0, 1].map(|measure| median(runs.map(|run| run[measure])))
}

#[test]
fn couzin_swarm() {
    let [polarization, momentum] = couzin("1", "15");
    assert!(polarization < 0.35 && momentum < 0.35, "{polarization}, {momentum}");
}

#[test]
fn couzin_torus() {
    let [polarization, momentum] = couzin("2", "16");
    assert!(polarization < 0.35 && momentum > 0.65, "{polarization}, {momentum}");
}

#[test]
fn couzin_parallel_group() {
    let [polarization, _] = couzin("11", "25");
    assert!(polarization > 0.95, "{polarization}");
}
