//! Overrides, tunables and the schema, as a program uses them.

use driftwing::Scenario;
use driftwing::scenario::{Overrides, Rule};

use crate::{BOX, clean, edited, refusal};

#[test]
fn overrides_are_checked_together() {
    let rename = Overrides::default().with("actor.cat.name", "lynx");
    assert_eq!(refusal(clean().overridden(&rename)).key.unwrap(), "species.birds.rule.flee.from");
    let renamed = clean().overridden(&rename.with("species.birds.rule.flee.from", "lynx")).unwrap();
    assert_eq!(renamed, Scenario::from_toml(&BOX.replace("\"cat\"", "\"lynx\"")).unwrap());
}

#[test]
fn a_file_or_a_built_in_name_loads_with_overrides() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("box.toml");
    std::fs::write(&path, edited("sight = 7.0", "sight = -1")).unwrap();
    let overrides = Overrides::default().with_seed(9).with_agents(420).with("params.sight", 2.5);
    let scenario = Scenario::load(&path, &overrides).unwrap();
    assert_eq!((scenario.seed, &scenario.params["sight"]), (9, &2.5.into()));
    assert_eq!([scenario.count_of(&scenario.species[0]), scenario.count_of(&scenario.species[1])], [400, 20]);

    assert_eq!(Scenario::load("cat", &Overrides::default()).unwrap(), Scenario::built_in("cat").unwrap());
    assert!(refusal(Scenario::load("catt", &overrides)).message.contains("did you mean `cat`?"));
}

#[test]
fn an_invalid_scenario_still_lists_its_tunables() {
    let mut scenario = clean();
    scenario.species[0].rules = vec![Rule::new("unknown").weight(f64::NAN), Rule::new("wander").with("interval", "x")];
    let keys: Vec<String> = scenario.tunables().into_iter().map(|tunable| tunable.key).collect();
    assert_eq!(keys[..3], ["params.sight", "species.birds.rule.unknown.weight", "species.birds.rule.wander.weight"]);
}

#[test]
fn a_param_may_be_spelled_like_any_key() {
    for name in ["kind", "file", "rule", "count"] {
        let mut scenario = Scenario::from_toml(&edited("[params]", &format!("[params]\n{name} = 1"))).unwrap();
        scenario.set(&format!("params.{name}"), "none").unwrap();
        assert_eq!(scenario, clean());
    }
}

#[test]
fn only_a_key_that_is_declared_as_a_file_is_read_as_one() {
    let mut scenario = clean();
    scenario.species[0].rules = vec![Rule::new("wander").with("interval", 1.0).with("file", "absent.wgsl")];
    assert!(refusal(scenario.read_files("")).message.starts_with("unknown key"));
}
