//! The search for real GPUs keeps agents in cell order, which nobody may notice.

use driftwing::scenario::{Spawn, SpawnTable};
use std::fmt::Write;

use driftwing::Scenario;

use crate::compare::check_step;
use crate::harness::*;
use crate::headings::CLASSIC;

/// Species that nobody searches lie before and between sorted ones, and two of those take turns in a spawn file.
fn mixed_ids() -> Scenario {
    let loner = |name| species(name, 40, "speed = 1", "{ kind = 'flee', from = 'crows', radius = 30, away = 0 }");
    let tables = [
        loner("first"),
        species("crows", 200, "speed = [1, 3];emit = [{ scent = 'musk', rate = 10 }]", CLASSIC),
        species("rooks", 100, "speed = 2", "{ kind = 'alignment', radius = 6, of = ['crows'] }"),
        loner("between"),
        species("gulls", 150, "speed = 2", CLASSIC),
        "[[scent]]\nname = 'musk'\ncell = 5\n[[actor]]\nname = 'fox'\nposition = [0, 0]\nspeed = 1\nchase = 'rooks'"
            .into(),
    ];
    let mut scenario = scene(&[50.0, 50.0], "wrap", &tables.concat());
    let (mut dice, mut table) = (Dice(11), String::from("species,x,y,vx,vy\n"));
    for row in 0..300 {
        let [x, y, vx, vy] = [24.0, 24.0, 1.0, 1.0].map(|most| dice.between(-most, most));
        writeln!(table, "{},{x},{y},{vx},{vy}", if row % 3 == 1 { "rooks" } else { "crows" }).unwrap();
    }
    scenario.files.insert("both.csv".into(), table.into_bytes().into());
    (1..=2).for_each(|species| scenario.species[species].spawn = Spawn::Table(SpawnTable::new("both.csv")));
    scenario
}

#[test]
fn agents_that_are_switched_off_and_on_are_neither_lost_nor_doubled() {
    let (mut sim, mut emitted) = (start(&mixed_ids()), 0.0);
    for every in [2, 7, 1000, 3] {
        (0..530).for_each(|id| sim.edit().set_agent_active(id, id % every != 0).unwrap());
        let (before, fox) = (sim.bodies(), sim.actor_bodies()[0].position);
        check_step(&mut sim, "right after the switching");
        let rooks = before.iter().filter(|body| body.species == 2 && body.active);
        let prey =
            rooks.map(|rook| sim.space().offset(fox, rook.position)).min_by(|a, b| a.length().total_cmp(&b.length()));
        assert_at(sim.actor_bodies()[0].heading(), prey.unwrap().normalize(), 1e-3, "the fox's heading");

        sim.run(5).unwrap();
        check_step(&mut sim, "in cell order");
        for (before, after) in before.iter().zip(sim.assert_sound()) {
            assert_eq!((before.species, before.active), (after.species, after.active));
            assert_eq!(before.position != after.position, before.active);
        }
        // Each crow that is on emits 1 in each of those seven steps.
        emitted += 7.0 * before.iter().filter(|body| body.species == 1 && body.active).count() as f64;
        assert_near(sim.densities("musk").amount(), emitted, 1e-4 * emitted, "the scent of the crows");
    }
}
