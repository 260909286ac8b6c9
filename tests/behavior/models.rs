//! The published models. Expected values come from float64 models of the same rules.

use driftwing::sweep::{Combinations, Plan, Stat};

use crate::measure::{mean, median};
use crate::{fixture, groups, sampler};

#[test]
fn vicsek_order_falls_with_noise() {
    let (mut sampler, mut scenario) = (sampler(), fixture("vicsek"));
    for (radians, expected) in [(1.0, 0.944), (2.0, 0.784), (5.0, 0.061)] {
        scenario.species[0].noise = f64::to_degrees(radians).into();
        let [polarization, _] = sampler.order(&scenario, (1000..=2000).step_by(20)).unwrap();
        assert!((polarization - expected).abs() < 0.03, "{polarization} at a noise of {radians}");
    }
}

#[test]
fn vicsek_fluctuations_grow_with_the_size() {
    // For each size, the susceptibility and the Binder cumulant at noises of 140, 180 and 220 degrees.
    let expected = [
        [[0.105, 0.659], [0.308, 0.633], [0.528, 0.532]],
        [[0.191, 0.660], [0.804, 0.621], [0.846, 0.474]],
        [[0.303, 0.660], [1.687, 0.599], [1.020, 0.434]],
    ];
    let (mut scenario, table) = (fixture("vicsek"), tempfile::NamedTempFile::new().unwrap());
    scenario.set("species.particles.speed", "0.5").unwrap();
    std::fs::write(&table, "agents,world.size\n32,[4,4]\n72,[6,6]\n128,[8,8]\n").unwrap();
    let sizes = Combinations::from_file(&table, &scenario).unwrap();
    let plan = Plan::builder(scenario, 800).table(sizes).axis("species.particles.noise=140:220:40".parse().unwrap());
    let rows = sampler().sweep(plan.seeds(4).burn_in(100).every(4).stats([Stat::M2, Stat::M4])).unwrap();
    assert_eq!(rows.len(), 36);
    for (runs, expected) in rows.chunks(4).zip(expected.as_flattened()) {
        let [agents, first, second, fourth] = ["count", "polarization", "polarization_m2", "polarization_m4"]
            .map(|column| mean(runs.iter().map(|row| row.get(column).unwrap())));
        let found = [agents * (second - first * first), 1.0 - fourth / (3.0 * second * second)];
        let is_near = (found[0] / expected[0] - 1.0).abs() < 0.35 && (found[1] - expected[1]).abs() < 0.05;
        assert!(is_near, "{:?}: {found:?}, not {expected:?}", runs[0].values);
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

#[test]
fn couzins_group_remembers_which_way_its_zone_has_changed() {
    let [widening, narrowing] = groups::ramp(&mut sampler(), 1).unwrap().map(|way| groups::order_where_bistable(&way));
    assert!(widening[0] < 0.35 && widening[1] > 0.65, "no torus: {widening:?}");
    assert!(narrowing[0] > 0.8 && narrowing[1] < 0.2, "no parallel group: {narrowing:?}");
}

#[test]
fn more_informed_birds_lead_better_and_a_larger_group_needs_a_smaller_share() {
    let small = groups::accuracy(&sampler(), &[[10, 0], [10, 1], [10, 4]], 48).unwrap();
    let large = groups::accuracy(&sampler(), &[[100, 10]], 8).unwrap()[0];
    assert!(small[0].abs() < 0.25 && small[0] < small[1] && small[1] < small[2] && small[2] > 0.8, "{small:?}");
    assert!(large > small[1] + 0.1, "with a tenth informed: {large} of 100 birds, {} of 10", small[1]);
}
