//! Changing one number of a running simulation.

use driftwing::Scenario;
use driftwing::scenario::Param;
use serde_json::Value as Json;

use crate::harness::*;
use crate::repeatability::everything;

/// The key and the value of every plain number in a tree.
fn numbers(tree: &Json, key: &str) -> Vec<(String, f64)> {
    match tree {
        Json::Number(number) => vec![(key.trim_start_matches('.').to_owned(), number.as_f64().unwrap())],
        Json::Array(list) => {
            list.iter().enumerate().flat_map(|(at, it)| numbers(it, &format!("{key}[{at}]"))).collect()
        }
        Json::Object(table) => table.iter().flat_map(|(name, it)| numbers(it, &format!("{key}.{name}"))).collect(),
        _ => Vec::new(),
    }
}

fn living() -> Scenario {
    let mut scenario = Scenario::from_toml(include_str!("../life/everything.toml")).unwrap();
    scenario.rescale(300).unwrap();
    scenario
}

/// `tune` makes everything anew from the scenario, so it knows nothing of slots.
#[test]
fn setting_any_number_gives_the_bits_of_tuning_it() {
    for scenario in [everything(), living()] {
        let (mut written, mut rebuilt) = (start(&scenario), start(&scenario));
        let all = numbers(&serde_json::to_value(&scenario).unwrap(), "");
        let has_slots = |key: &str| ["params", "scent", "actor", "species"].iter().any(|table| key.starts_with(table));
        let mut accepted = 0;
        for (key, value) in all.into_iter().filter(|(key, _)| has_slots(key)) {
            let (number, mut changed) = (0.9 * value + 0.01, rebuilt.scenario());
            let expected = changed.set(&key, &number.to_string()).and_then(|()| rebuilt.edit().tune(&changed));
            let result = written.edit().set(&key, number);
            accepted += usize::from(result.is_ok());
            assert_eq!(result.map_err(|it| it.to_string()), expected.map_err(|it| it.to_string()), "{key}");
            assert_eq!(written.scenario(), rebuilt.scenario(), "{key}");
            written.run(1).and(rebuilt.run(1)).unwrap();
            assert!(written.bits() == rebuilt.bits(), "{key}");
        }
        assert!(accepted > 20, "{accepted}");
        assert_eq!(format!("{:?}", written.variables().unwrap()), format!("{:?}", rebuilt.variables().unwrap()));
    }
}

#[test]
fn the_cells_and_the_metrics_follow_a_radius_up_and_down() {
    let toml = "world = { size = [80, 80], boundary = 'wrap' }\n[[species]]\nname = 'a'\ncount = 3000\nspeed = 20\n\
                rule = [{ kind = 'alignment', radius = 3 }, { kind = 'centering', radius = 2, nearest = 4 },\n\
                { kind = 'separation', radius = 2.5 }]";
    let mut scenario = Scenario::from_toml(toml).unwrap();
    let (mut written, mut rebuilt) = (start(&scenario), start(&scenario));
    for radius in [6.0, 2.2, 0.4, 9.0, 1.0] {
        for key in ["species.a.rule.alignment.radius", "species.a.rule.separation.radius"] {
            scenario.set(key, &radius.to_string()).unwrap();
            written.edit().set(key, radius).and(rebuilt.edit().tune(&scenario)).unwrap();
            written.run(2).and(rebuilt.run(2)).unwrap();
            assert!(written.bits() == rebuilt.bits(), "{key} = {radius}");
            assert_eq!(written.metrics().unwrap(), rebuilt.metrics().unwrap(), "{key} = {radius}");
        }
    }
}

#[test]
fn a_number_that_is_refused_names_the_cause_and_changes_nothing() {
    let mut scenario = everything();
    scenario.params.insert("many".into(), 56.0.into());
    scenario.species[0].count = "many".into();
    let (mut sim, mut untouched) = (start(&scenario), start(&scenario));
    for (key, number, cause) in [
        ("params.sight", -1.0, "is `params.sight`, which here must be"),
        ("params.many", 57.0, "cannot change `species.birds.count`"),
        ("scent.trail.cell", 5.0, "cannot change `scent.trail.cell`"),
        ("species.birds.noise", f64::NAN, "species.birds.noise"),
        ("species.birds.speed[0]", 10.0, "10 is above 9"),
        ("species.birds.spawn.center[1]", 31.0, "outside the world"),
        ("species.wolves.rule.couzin.repulsion", 4.0, "must be at least `repulsion`"),
    ] {
        let message = sim.edit().set(key, number).unwrap_err().to_string();
        assert!(message.contains(cause), "{key}: {message}");
    }
    sim.run(2).and(untouched.run(2)).unwrap();
    assert!(sim.scenario() == scenario && sim.bits() == untouched.bits());
}

#[test]
fn a_host_that_assigns_a_number_gets_that_number() {
    let toml = "world = { size = [10, 10], boundary = 'wrap' }\n\
                params = { loud = 90, pace = { keyframes = [[0, 1], [1, 9]] } }\n\
                [[species]]\nname = 'a'\ndensity = 2\nspeed = 'pace'\nnoise = 'loud'";
    let mut scenario = Scenario::from_toml(toml).unwrap();
    (scenario.species[0].noise, scenario.species[0].count) = (0.0.into(), 7.into());
    scenario.params.insert("pace".into(), Param::Fixed(3.0));
    let mut sim = start(&scenario);
    let (before, after) = (sim.bodies(), sim.after(30));
    assert_eq!(after.len(), 7);
    for (before, after) in before.iter().zip(&after) {
        assert!(after.velocity.distance(3.0 * before.velocity.normalize()) < 1e-3, "{before:?} became {after:?}");
    }
}

/// A key that takes a param but has no slot would read an unknown name as 0.
#[test]
fn every_number_refuses_a_name_that_is_no_param() {
    for scenario in [everything(), living()] {
        for (key, _) in numbers(&serde_json::to_value(&scenario).unwrap(), "") {
            assert!(scenario.clone().set(&key, "nowhere").is_err(), "{key}");
        }
    }
}
