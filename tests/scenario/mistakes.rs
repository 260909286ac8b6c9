//! Each mistake is reported with its line, its key and its cause.

use driftwing::Scenario;
use driftwing::scenario::{Boundary, Rule, Spawn, SpawnTable, Species, World};

use crate::{BOX, clean, edited, refusal};

#[track_caller]
fn assert_reported(cases: &[(&str, &str, usize, &str, &str)]) {
    for &(from, to, line, key, cause) in cases {
        let diagnostic = refusal(Scenario::from_toml(&edited(from, to)));
        assert_eq!((diagnostic.line, diagnostic.key.as_deref()), (Some(line), Some(key)), "{to}: {diagnostic}");
        assert!(diagnostic.message.contains(cause), "{to}: {diagnostic}");
    }
}

#[test]
fn misspellings_get_the_nearest_valid_spelling() {
    assert_reported(&[
        ("steps_per_second", "step_per_second", 1, "step_per_second", "`steps_per_second`?"),
        ("[world]", "[wrold]", 3, "wrold", "`world`?"),
        ("\"wrap\"", "\"warp\"", 5, "world.boundary", "`wrap`?"),
        ("[[scent]]", "[[scents]]", 10, "scents", "`scent`?"),
        ("path = \"loop\"", "path = \"lop\"", 20, "actor.cat.path", "`loop`?"),
        ("{ scent = \"trail\"", "{ scent = \"trial\"", 21, "actor.cat.emit.trial.scent", "`trail`?"),
        ("\"sphere\"", "\"spere\"", 24, "obstacle[0].shape", "`sphere`?"),
        ("count = 40", "cuont = 40", 30, "species.birds.cuont", "`count`?"),
        ("color", "colour", 32, "species.birds.colour", "`color`?"),
        ("from = \"cat\"", "from = \"Cat\"", 34, "species.birds.rule.flee.from", "`cat`?"),
        ("\"cohesion\"", "\"cohesoin\"", 35, "species.birds.rule.cohesoin.kind", "`cohesion`?"),
        ("kind = \"cohesion\"", "knid = \"cohesion\"", 35, "species.birds.rule[1].knid", "`kind`?"),
        ("radius = 6.0", "raduis = 6.0", 35, "species.birds.rule.cohesion.raduis", "`radius`?"),
        ("\"sight\"", "\"sigth\"", 36, "species.birds.rule.alignment.radius", "`sight`?"),
        ("[\"birds\"]", "[\"bird\"]", 36, "species.birds.rule.alignment.of[0]", "`birds`?"),
        ("count = 2", "count = 2\nspawn = { fiel = 'a.csv' }", 42, "species.hawks.spawn.fiel", "`file`?"),
        ("\"any\"", "\"anny\"", 50, "species.hawks.rule.follow_scent.response", "`any`?"),
        ("\"wrap\"", "\"torus\"", 5, "world.boundary", "`wrap`, `bounce`, `scatter`"),
    ]);
}

#[test]
fn bad_values_get_what_the_key_allows() {
    let radius = "species.birds.rule.cohesion.radius";
    assert_reported(&[
        ("radius = 6.0", "radius = 0", 35, radius, "greater than 0"),
        ("radius = 6.0", "radius = -1", 35, radius, "greater than 0"),
        ("radius = 6.0", "radius = nan", 35, radius, "greater than 0"),
        ("radius = 6.0", "radius = inf", 35, radius, "finite"),
        ("radius = 6.0", "radius = 1e39", 35, radius, "1e12"),
        ("radius = 6.0", "radius = true", 35, radius, "a name in [params]"),
        ("radius = 6.0, ", "", 35, radius, "is missing"),
        ("sight = 7.0", "sight = -7", 36, "species.birds.rule.alignment.radius", "`params.sight`"),
        ("sight = 7.0", "sight = nan", 8, "params.sight", "finite"),
        ("weight = 0.1", "nearest = 17", 35, "species.birds.rule.cohesion.nearest", "whole number from 1 to 16"),
        ("speed = 12.0", "speed = -inf", 31, "species.birds.speed", "finite"),
        ("[5, 9]", "[9, 5]", 42, "species.hawks.speed", "[min, max]"),
        ("count = 40", "count = 1.5", 30, "species.birds.count", "whole number"),
        ("count = 40", "count = -1", 30, "species.birds.count", "whole number"),
        ("count = 40\n", "", 28, "species.birds.count", "is missing"),
        ("\"#ff8800\"", "\"orange\"", 32, "species.birds.color", "#ff8800"),
        ("60.0", "0", 1, "steps_per_second", "from 0.001"),
        ("50.0, 100.0]", "50.0, 100.0, 1]", 4, "world.size", "2 numbers in a flat world or 3 in a box"),
        ("\"wrap\"", "[\"wrap\", \"bounce\"]", 5, "world.boundary", "each of the 3 axes"),
        ("steps_per_second = 60.0", "format = 2\nnovelty = 1", 1, "format", "newer"),
    ]);
}

#[test]
fn parts_must_agree() {
    assert_reported(&[
        ("center = [0, 0, 0]", "center = [0, 0]", 25, "obstacle[0].center", "3 numbers in a box"),
        ("[20, 10, 0]", "[20, 10]", 16, "path.loop.points[1]", "3 numbers in a box"),
        ("\"hawks\"", "\"birds\"", 40, "species[1].name", "`birds` is used twice"),
        ("\"hawks\"", "\"cat\"", 19, "actor.cat.name", "a species has this name"),
        ("radius = 3", "size = [1, 1, 1]", 23, "obstacle[0].radius", "a sphere takes `radius`"),
        ("path = \"loop\"\n", "", 18, "actor.cat", "`position` or a `path`"),
        ("path = \"loop\"", "position = [0, -1, 0]", 20, "actor.cat.position", "y runs from 0 to 50"),
        ("angle = 45\n", "", 44, "species.hawks.rule.follow_scent.angle", "`receptors`"),
        ("\"flee\", from", "\"pursue\", catch = 1, target", 34, "species.birds.rule.pursue.catch", "an actor"),
        ("[[obstacle]]", "[obstacle]", 23, "obstacle", "double brackets"),
        ("count = 2", "spawn.file = 'absent.csv'", 41, "species.hawks.spawn.file", "absent.csv cannot be read"),
    ]);
}

#[test]
fn custom_params_cannot_smuggle_wgsl() {
    for (name, cause) in [("'a: f32, b'", "WGSL name"), ("loop", "reserved")] {
        let rule = format!("\"custom\", file = 'a.wgsl', params = {{ {name} = 1 }}");
        assert!(refusal(Scenario::from_toml(&edited("\"cohesion\"", &rule))).message.contains(cause));
    }
}

#[test]
fn broken_toml_gets_its_line_and_a_hint() {
    for (from, to, line, hint) in [
        ("\"wrap\"", "“wrap”", 5, "straight quotes"),
        ("4.0", "4,5", 12, "decimals take a point"),
        ("count = 2", r#"spawn = { file = "data\start.csv" }"#, 41, "single quotes"),
        ("count = 2", "count = 2\ncount = 3", 42, "duplicate"),
    ] {
        let diagnostic = refusal(Scenario::from_toml(&edited(from, to)));
        assert!(diagnostic.line == Some(line) && diagnostic.message.contains(hint), "{diagnostic}");
    }
}

#[test]
fn a_message_starts_with_the_file_and_line() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("flock.toml");
    std::fs::write(&path, BOX.replace("count = 40", "cont = 40").replace('\n', "\r\n")).unwrap();
    let expected = format!("{}:30: species.birds.cont: unknown key; did you mean `count`?", path.display());
    assert_eq!(Scenario::from_file(&path).unwrap_err().to_string(), expected);
}

#[test]
fn scenarios_built_in_code_get_the_same_checks() {
    let key_of = |species: Species| {
        let mut scenario = Scenario::new(World::new([10.0, 10.0], Boundary::Wrap));
        scenario.species.push(species);
        refusal(scenario.validate()).key.unwrap()
    };
    let ants = || Species::new("ants", 1, 1.0);
    let vicsek = || Rule::new("vicsek").with("radius", 1.0);
    assert_eq!(key_of(Species::new("ants", 1, f64::NAN)), "species.ants.speed");
    assert_eq!(key_of(ants().with_rule(Rule::new("vicsek"))), "species.ants.rule.vicsek.radius");
    assert_eq!(key_of(ants().with_rule(vicsek().with("weight", 2.0))), "species.ants.rule.vicsek.weight");
    assert_eq!(key_of(ants().with_rule(vicsek().with("of", "ants"))), "species.ants.rule.vicsek.of");
    let mut placed = ants();
    placed.spawn = Spawn::Table(SpawnTable::new("start.csv"));
    assert_eq!(key_of(placed), "species.ants.spawn.file");

    let mut scenario = clean();
    scenario.world.boundary.clear();
    assert_eq!(refusal(scenario.validate()).key.unwrap(), "world.boundary");
}
