//! The grid search against all pairs, with the three classic rules.

use driftwing::scenario::{Spawn, SpawnTable};
use driftwing::{Scenario, Tuning};

use crate::compare::{Comparison, check, check_step};
use crate::harness::{Dice, fixture, place, scene, species, start, start_with};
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
        Comparison::default().step(&mut sim).assert_agrees(name);
        // As written they turn so little that a lost neighbor could hide within the tolerance.
        sim.edit().set("species.boids.inertia", 0.02).unwrap();
        check_step(&mut sim, &format!("{name} with little inertia"));
    }
}

#[test]
fn both_homes_of_the_neighbor_records_match() {
    let rules = format!("{CLASSIC} {{ kind = 'centering', radius = 9, nearest = 5, view = 250 }}");
    let nearest = scene(&[41.0, 27.0, 33.0], "wrap bounce wrap", &species("birds", 700, "speed = [1, 3]", &rules));
    for tuning in [Tuning::Gpu, Tuning::Software] {
        let mut sim = start_with(&nearest, tuning);
        check_step(&mut sim, &format!("a box, {tuning:?}"));
        let many_rows = scene(&[250.0, 250.0], "wrap", &species("birds", 20_000, "speed = [1, 3]", CLASSIC));
        for scenario in [clumped(&[83.0, 61.0], "wrap"), many_rows] {
            sim.edit().restart(&scenario).unwrap();
            check_step(&mut sim, &format!("flat, {tuning:?}"));
        }
    }
}

#[test]
fn interleaved_species_in_crowded_cells_match() {
    let both = "{ kind = 'centering', radius = 3, nearest = 4, of = ['cats', 'mice'] }";
    let tables = species("moths", 70, "speed = 1", "")
        + &species("cats", 1, "speed = [1, 3]", &format!("{CLASSIC} {both}"))
        + &species("bats", 1, "speed = [1, 3]", "{ kind = 'flee', from = 'cats', radius = 9 }")
        + &species("mice", 1, "speed = [1, 3]", CLASSIC);
    let mut scenario = scene(&[200.0, 200.0], "wrap", &tables);
    let mut table = String::from("species,x,y,vx,vy\n");
    for (row, (p, v)) in Dice(9).clumps(&Space::of(&scenario.world), 1200, 2, 3.0).into_iter().enumerate() {
        table += &format!("{},{},{},{},{}\n", ["mice", "bats", "cats"][row % 3], p.x, -p.z, v.x, -v.z);
    }
    scenario.files.insert("all.csv".into(), table.into_bytes().into());
    for species in &mut scenario.species[1..] {
        (species.spawn, species.count) = (Spawn::Table(SpawnTable::new("all.csv")), 400.into());
    }
    let mut sim = start(&scenario);
    (0..1270).step_by(7).for_each(|id| sim.edit().set_agent_active(id, false).unwrap());
    Comparison::default().step(&mut sim).step(&mut sim).assert_proves("three species from one file");
}
