//! The grid search against all pairs, with the three classic rules.

use driftwing::{Gpu, Records, Runner, Scenario, Simulation};

use crate::compare::{Comparison, check, check_step};
use crate::harness::{Dice, Sim, fixture, place, scene, species, start};
use crate::reference::Space;

pub const CLASSIC: &str = "
    { kind = 'separation', radius = 2, weight = 1.5 },
    { kind = 'alignment', radius = 5, weight = 0.8 },
    { kind = 'cohesion', inner = 2, radius = 5, weight = 0.6 },";

fn even(size: &[f64], boundary: &str) -> Scenario {
    scene(size, boundary, &species("birds", 1000, "speed = [1, 3]", CLASSIC))
}

fn clumped(size: &[f64], boundary: &str) -> Scenario {
    let mut scenario = even(size, boundary);
    let rows = Dice(1).clumps(&Space::of(&scenario.world), 700, 6, 9.0);
    place(&mut scenario, 0, rows);
    scenario
}

fn check_even_and_clumped(size: &[f64], boundaries: &[&str]) {
    for boundary in boundaries {
        check(&even(size, boundary), &format!("even, {boundary}"));
        check(&clumped(size, boundary), &format!("clumped, {boundary}"));
    }
}

#[test]
fn flat_worlds_match_all_pairs() {
    check_even_and_clumped(&[83.0, 61.0], &["wrap", "bounce", "scatter wrap"]);
}

#[test]
fn boxes_match_all_pairs() {
    check_even_and_clumped(&[41.0, 27.0, 33.0], &["wrap", "bounce", "wrap bounce wrap", "bounce wrap scatter"]);
}

#[test]
fn a_flock_that_has_formed_still_matches() {
    let mut sim = start(&even(&[41.0, 27.0, 33.0], "wrap"));
    sim.run(60).unwrap();
    check_step(&mut sim, "after 60 steps");
}

#[test]
fn the_stress_scenarios_match_for_a_sample() {
    for name in ["stress-2d", "stress-3d"] {
        let mut sim = start(&fixture(name));
        let mut comparison = Comparison::default();
        comparison.step(&mut sim).assert_agrees(name);
        assert_eq!(sim.counters().unwrap().over_budget, 0);
    }
}

#[test]
fn both_homes_of_the_neighbor_records_match() {
    let gpu = Gpu::new().unwrap();
    let rules = format!("{CLASSIC} {{ kind = 'centering', radius = 9, nearest = 5, view = 250 }}");
    let nearest = scene(&[41.0, 27.0, 33.0], "wrap bounce wrap", &species("birds", 700, "speed = [1, 3]", &rules));
    for records in [Records::Buffer, Records::Texture] {
        let simulation = Simulation::with_records(&gpu.device, &gpu.queue, &nearest, records).unwrap();
        let mut sim = Sim::from(Runner::from_simulation(&gpu, simulation));
        check_step(&mut sim, &format!("a box, {records:?}"));
        for scenario in [clumped(&[83.0, 61.0], "wrap"), fixture("stress-2d")] {
            sim.edit().restart(&scenario).unwrap();
            Comparison::default().step(&mut sim).assert_agrees(&format!("flat, {records:?}"));
        }
    }
}
