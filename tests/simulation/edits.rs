//! What a host changes between steps.

use driftwing::glam::{DVec3, Vec3};
use driftwing::{Error, Result};

use crate::compare::check_step;
use crate::harness::*;
use crate::headings::CLASSIC;
use crate::repeatability::everything;

fn flock() -> Sim {
    let birds = species("birds", 400, "speed = [1, 3];emit = [{ scent = 'musk', rate = 10, radius = 0 }]", CLASSIC);
    start(&scene(&[30.0, 20.0, 25.0], "wrap", &(birds + "[[scent]]\nname = 'musk'\ncell = 5")))
}

#[test]
fn a_placed_agent_is_there_at_once_and_the_others_see_it() {
    let mut sim = flock();
    let before = sim.after(2);
    let spot = |id: u32| Vec3::new(id as f32 / 10.0 - 10.0, 4.0, -3.0);
    for id in 0..200 {
        // The later of two edits to one agent wins.
        sim.edit().place_agent(id, Vec3::Y, Vec3::X).unwrap();
        sim.edit().place_agent(id, spot(id), Vec3::Z * 2.0).unwrap();
    }
    for (id, body) in sim.bodies().iter().enumerate() {
        let expected = if id < 200 {
            (spot(id as u32).as_dvec3(), DVec3::Z * 2.0)
        } else {
            (before[id].position, before[id].velocity)
        };
        assert_eq!((body.position, body.velocity), expected);
    }
    check_step(&mut sim, "after placing");
}

#[test]
fn an_agent_placed_out_of_bounds_is_refused_or_brought_in() {
    let mut sim = start(&everything());
    let wild = [
        (Vec3::new(1e6, -50.0, 1e9), Vec3::X),
        (Vec3::Y, Vec3::ZERO),
        (Vec3::Y * 9.0, Vec3::Y * 1e9),
        (Vec3::Y, Vec3::MAX),
    ];
    for (n, (position, velocity)) in (0..).zip(wild) {
        for bird_or_wolf in [n, 60 + n] {
            let result = sim.edit().place_agent(bird_or_wolf, position, velocity);
            assert!(matches!(result, Ok(()) | Err(Error::Input(_))));
        }
    }
    sim.assert_sound();
    sim.run(1).unwrap();
    sim.assert_sound();
}

#[test]
fn an_agent_that_is_switched_off_stays_put_unseen_and_emits_nothing() {
    let mut sim = flock();
    (0..400).step_by(2).for_each(|id| sim.edit().set_agent_active(id, false).unwrap());
    let before = sim.bodies();
    check_step(&mut sim, "with half switched off");
    for (id, body) in sim.after(2).iter().enumerate() {
        assert_eq!((body.active, body.position != before[id].position), (id % 2 == 1, id % 2 == 1));
    }
    assert_near(sim.densities("musk").amount(), 600.0, 0.5, "the amount");

    (0..400).step_by(2).for_each(|id| sim.edit().set_agent_active(id, true).unwrap());
    assert_eq!(sim.bodies()[0].position, before[0].position);
    check_step(&mut sim, "with all switched on again");
    assert_eq!(sim.metrics().unwrap()[0].count, 400);
}

#[test]
fn an_agent_that_is_switched_off_neither_catches_nor_is_caught() {
    let hawks = species("hawks", 2, "speed = 1", "{ kind = 'pursue', target = 'doves', radius = 99, catch = 99 }");
    let mut sim = start(&scene(&[20.0, 20.0], "wrap", &(hawks + &species("doves", 2, "speed = 1", ""))));
    [0, 2].into_iter().for_each(|id| sim.edit().set_agent_active(id, false).unwrap());
    sim.run(1).unwrap();
    let catches = sim.catches().unwrap().catches;
    assert_eq!(Vec::from_iter(catches.iter().map(|catch| (catch.hunter, catch.prey))), [(1, 3)]);
}

#[test]
fn thousands_of_deposits_between_two_steps_all_arrive() {
    let mut sim = flock();
    let (space, mut dice) = (sim.space(), Dice(8));
    for _ in 0..3000 {
        sim.edit().deposit("musk", dice.anywhere(&space).as_vec3(), 0.5, dice.between(0.0, 3.0) as f32).unwrap();
    }
    sim.run(1).unwrap();
    assert_near(sim.densities("musk").amount(), 1500.0 + 400.0, 1.0, "the amount");
}

#[test]
fn edits_between_steps_of_one_submission_take_effect_in_order() {
    let play = |submit_each_step: bool| {
        let mut sim = start(&everything());
        let gpu = sim.gpu().clone();
        let mut encoder = gpu.encoder();
        for step in 0..6 {
            let (n, simulation) = (step as f32, sim.edit());
            simulation.move_actor("lure", Vec3::new(n * 3.0, 10.0, 5.0)).unwrap();
            simulation.steer_actor("cat", Vec3::X * n / 6.0).unwrap();
            simulation.move_obstacle(0, Vec3::new(n - 3.0, 18.0, 9.0)).unwrap();
            simulation.deposit("trail", Vec3::new(-n * 4.0, 20.0, 9.0), 50.0 + n, 2.0).unwrap();
            simulation.place_agent(step, Vec3::new(n, 25.0, 12.0), Vec3::Z * 5.0).unwrap();
            simulation.set_agent_active(20 + step, false).unwrap();
            simulation.set("params.sight", f64::from(4 + 3 * step)).unwrap();
            simulation.set("scent.trail.diffusion", f64::from(step * step * 200)).unwrap();
            simulation.encode_steps(&mut encoder, 1);
            if submit_each_step {
                gpu.submit(std::mem::replace(&mut encoder, gpu.encoder())).unwrap();
            }
        }
        gpu.submit(encoder).unwrap();
        sim.bits()
    };
    assert!(play(false) == play(true));
}

#[test]
fn other_numbers_take_effect_and_compile_nothing() {
    let mut sim = flock();
    sim.run(3).unwrap();
    let (state, compiled, generation) =
        (sim.bits(), sim.simulation().compilations(), sim.simulation().view().generation);
    let mut scenario = sim.scenario();
    for (key, value) in
        [("rule.alignment.radius", "14"), ("rule.cohesion.weight", "-3"), ("rule.separation.radius", "20")]
    {
        scenario.set(&format!("species.birds.{key}"), value).unwrap();
    }
    scenario.set("species.birds.speed", "[0.5, 5]").unwrap();
    sim.edit().tune(&scenario).unwrap();
    assert!(sim.bits() == state && sim.simulation().view().generation == generation);
    assert_eq!(sim.scenario(), scenario);
    check_step(&mut sim, "with wider radii");

    for (key, number) in
        [("rule.alignment.radius", 2.5), ("rule.separation.radius", 2.8), ("rule.cohesion.radius", 3.0)]
    {
        sim.edit().set(&format!("species.birds.{key}"), number).unwrap();
    }
    sim.edit().set("species.birds.turn_rate", 200.0).unwrap();
    check_step(&mut sim, "with narrower radii and a turn limit");

    for (key, value) in
        [("seed", "9"), ("species.birds.count", "333"), ("species.birds.noise", "3"), ("world.size", "[9, 8, 7]")]
    {
        scenario.set(key, value).unwrap();
        sim.edit().restart(&scenario).unwrap();
        sim.run(1).unwrap();
        sim.assert_sound();
    }
    assert_eq!(sim.simulation().compilations(), compiled);
    assert_ne!(sim.simulation().view().generation, generation);
}

#[test]
fn a_tuned_speed_range_holds_from_the_next_step() {
    let mut sim = flock();
    sim.edit().set("species.birds.speed", 7.0).unwrap();
    sim.run(1).unwrap();
    sim.assert_sound();
}

#[test]
fn bad_arguments_get_a_typed_error_and_change_nothing() {
    let mut sim = start(&everything());
    sim.run(2).unwrap();
    let (nan, infinite, fine) = (Vec3::new(0.0, f32::NAN, 0.0), Vec3::INFINITY, Vec3::Y);
    let mut restructured = [everything(), everything(), everything(), everything(), everything()];
    restructured[0].species[0].count = 57.into();
    restructured[1].species[0].rules.pop();
    restructured[2].scents[0].cell = 2.0.into();
    restructured[3].species[1].speed = [3.0, f64::NAN].into();
    restructured[4].world.size.pop();

    let (mut encoder, s) = (sim.gpu().encoder(), sim.edit());
    let results: Vec<(&str, Result<()>)> = vec![
        ("dog", s.move_actor("dog", fine)),
        ("dog", s.steer_actor("dog", fine)),
        ("dog", s.guide_actor("dog", fine)),
        ("dog", s.release_actor("dog")),
        ("dog", s.set_actor_active("dog", false)),
        ("", s.move_actor("cat", nan)),
        ("", s.steer_actor("cat", infinite)),
        ("", s.guide_actor("cat", nan)),
        ("3", s.move_obstacle(3, fine)),
        ("", s.move_obstacle(0, nan)),
        ("mint", s.deposit("mint", fine, 1.0, 1.0)),
        ("", s.deposit("trail", nan, 1.0, 1.0)),
        ("", s.deposit("trail", fine, f32::NAN, 1.0)),
        ("", s.deposit("trail", fine, -1.0, 1.0)),
        ("", s.deposit("trail", fine, f32::INFINITY, 1.0)),
        ("", s.deposit("trail", fine, 1.0, -1.0)),
        ("64", s.place_agent(64, fine, fine)),
        ("", s.place_agent(0, infinite, fine)),
        ("", s.place_agent(0, fine, nan)),
        ("", s.set_agent_active(u32::MAX, false)),
        ("sihgt", s.set("params.sihgt", 1.0)),
        ("", s.set("params.sight", f64::NAN)),
        ("", s.set("params.sight", -1.0)),
        ("", s.tune(&restructured[0])),
        ("", s.tune(&restructured[1])),
        ("", s.tune(&restructured[2])),
        ("speed", s.tune(&restructured[3])),
        ("speed", s.restart(&restructured[3])),
        ("", s.restart(&restructured[4])),
        ("64", s.read_agent(&mut encoder, 64).map(drop)),
        ("mint", s.read_field(&mut encoder, "mint").map(drop)),
    ];
    for (index, (named, result)) in results.iter().enumerate() {
        assert!(
            matches!(result, Err(Error::Input(why)) if why.to_string().contains(named)),
            "call {index}: {result:?}"
        );
    }
    sim.run(5).unwrap();
    let mut untouched = start(&everything());
    untouched.run(7).unwrap();
    assert!(sim.bits() == untouched.bits());
}

#[test]
fn extreme_but_finite_arguments_poison_nothing() {
    let mut sim = start(&everything());
    let s = sim.edit();
    let results = [
        s.move_actor("lure", Vec3::MAX),
        s.steer_actor("cat", Vec3::MIN),
        s.guide_actor("lure", Vec3::MIN),
        s.move_obstacle(1, Vec3::MAX),
        s.deposit("trail", Vec3::MAX, 1.0, 1.0),
        s.deposit("trail", Vec3::Y, f32::MAX, 0.0),
        s.deposit("trail", Vec3::Y, 1.0, f32::MAX),
        s.deposit("trail", Vec3::Y, f32::MIN_POSITIVE, f32::MIN_POSITIVE),
        s.deposit("trail", Vec3::Y, 0.0, 0.0),
    ];
    assert!(results.iter().all(|result| matches!(result, Ok(()) | Err(Error::Input(_)))));
    sim.run(5).unwrap();
    sim.assert_sound();
    assert!(sim.actor_bodies().iter().all(|actor| actor.position.is_finite() && actor.velocity.is_finite()));
    assert!(sim.densities("trail").values.iter().all(|density| density.is_finite()));
}
