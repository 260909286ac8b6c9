//! A host spawns, kills, and writes variables.

use driftwing::glam::Vec3;

use crate::support::*;

const TABLES: &str = "[[species]]\nname = 's'\ncount = 3\ncapacity = 5\nspeed = [0, 2]\nvars = { mass = 1, near = 0 }\n\
                      sense = [{ into = 'near', radius = 100, sum = 'mass' }]\n[[species]]\nname = 'fixed'\ncount = 1\nspeed = 1";

#[test]
fn spawned_agents_take_the_free_ids_and_are_seen() {
    let mut sim = start(&scene(FLAT, TABLES)).after(2);
    sim.edit().kill_agents(&[1, 1, 4]).unwrap();
    sim.edit().spawn_agents("s", &[1.0, 2.0, 3.0, 4.0].map(|x| (Vec3::X * x, Vec3::X * x))).unwrap();
    sim.edit().write_variable("mass", &[f32::NAN, 10.0, 100.0, 7.0, 1000.0, 0.0]).unwrap();
    sim.edit().set_variable(5, "mass", 0.5).unwrap();
    let (motion, events, counters) = (sim.motion(), sim.life_events().unwrap(), sim.counters().unwrap());
    assert_eq!([1, 4, 5].map(|id| (motion[id].0.x, motion[id].1.x)), [(1.0, 1.0), (2.0, 2.0), (3.0, 2.0)]);
    assert_eq!(
        Vec::from_iter(events.births.iter().map(|it| (it.step, it.id, it.parent))),
        [1, 4, 5].map(|id| (2, id, None))
    );
    assert_eq!((events.deaths.len(), counters.births, counters.deaths, counters.refused_births), (1, 3, 1, 1));
    assert_eq!(sim.variables().unwrap().ages, [0.2, 0.0, 0.2, 0.2, 0.0, 0.0]);
    let near = sim.after(1).var("near");
    assert_eq!([0, 1, 2, 4, 5].map(|id| near[id]), [1110.5, 1101.5, 1011.5, 111.5, 1111.0]);
}

#[test]
fn an_empty_id_stays_empty_and_one_that_is_off_stays_taken() {
    let mut sim = start(&scene(FLAT, TABLES));
    sim.edit().write_active(&[true; 6]).unwrap();
    sim.edit().write_positions(&[Vec3::X; 6]).unwrap();
    sim.edit().place_agent(4, Vec3::X, Vec3::X).unwrap();
    sim.edit().set_agent_active(5, true).unwrap();
    sim.edit().set_agent_active(0, false).unwrap();
    let mut sim = sim.after(1);
    assert_eq!((sim.living(), sim.metrics().unwrap()[0].count), (vec![0, 1, 2, 3], 2));
    sim.edit().spawn_agents("s", &[(Vec3::ZERO, Vec3::X)]).unwrap();
    assert_eq!(sim.columns().unwrap().alive, [true, true, true, true, true, false]);
}

#[test]
fn bad_calls_are_refused_and_change_nothing() {
    let mut sim = start(&scene(FLAT, TABLES));
    let (before, simulation) = (sim.snapshot().unwrap(), sim.edit());
    let errors = [
        (simulation.kill_agents(&[0, 3]), "give it a `capacity`"),
        (simulation.kill_agents(&[0, 6]), "no agent has id 6"),
        (simulation.spawn_agents("s", &[(Vec3::ZERO, Vec3::X), (Vec3::NAN, Vec3::X)]), "must be finite"),
        (simulation.write_variable("mas", &[0.0; 6]), "did you mean `mass`"),
        (simulation.write_variable("mass", &[0.0; 5]), "5 elements"),
        (simulation.write_variable("mass", &[0.0, 0.0, f32::INFINITY, 0.0, 0.0, 0.0]), "agent 2"),
        (simulation.set_variable(3, "mass", 1.0), "no variable is named `mass`"),
        (simulation.set("species.s.capacity", 9.0), "restart it instead"),
    ];
    for (result, cause) in errors {
        let error = result.unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
    assert!(sim.snapshot().unwrap() == before);
}
