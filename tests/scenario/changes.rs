//! `set` and `rescale`.

use driftwing::Scenario;

use crate::{clean, edited, refusal, with_table};

#[test]
fn set_does_what_editing_the_file_does() {
    let cohesion = "species.birds.rule.cohesion.radius";
    for (key, values, from, to) in [
        (cohesion, &["60", "60.0", " 6e1 ", "\"60\"", "'60'", "+60", "060", "60."][..], "radius = 6.0", "radius = 60"),
        (cohesion, &["sight", "\"sight\"", "'sight'"], "radius = 6.0", "radius = 'sight'"),
        ("species.birds.rule[1].weight", &[".5", "0.5"], "weight = 0.1", "weight = 0.5"),
        ("species.0.rule.1.weight", &["-2", "−2"], "weight = 0.1", "weight = -2"),
        ("species.\"birds\".rule.cohesion.weight", &["none"], ", weight = 0.1", ""),
        ("species.birds.rule.cohesion.priority", &["true", "True", "\"true\""], "0.1 }", "0.1, priority = true }"),
        ("species.birds.rule.flee", &["none"], "{ kind = \"flee\", from = \"cat\", radius = 20 },", ""),
        (
            "world.size",
            &["[90,50,80]", "\"[90, 50, 80]\"", "90,50,80", "(90, 50, 80)"],
            "100.0, 50.0, 100.0",
            "90,50,80",
        ),
        ("world.size[1]", &["70"], "50.0", "70"),
        ("world.boundary", &["bounce", "Bounce", "\"bounce\"", "“bounce”"], "\"wrap\"", "'bounce'"),
        (
            "world.boundary",
            &["[wrap,bounce,wrap]", "wrap,bounce,wrap", r#"["wrap", "bounce", "wrap"]"#, r#""wrap","bounce","wrap""#],
            "\"wrap\"",
            "['wrap', 'bounce', 'wrap']",
        ),
        ("params.sight", &["9"], "sight = 7.0", "sight = 9"),
        ("actor.cat.emit.trail.rate", &["8"], "rate = 5", "rate = 8"),
        ("obstacle[0].radius", &["4"], "radius = 3", "radius = 4"),
        ("scent.trail.half_life", &["2"], "cell = 4.0", "cell = 4\nhalf_life = 2"),
        ("species.birds.color", &["#102030", "'#102030'"], "#ff8800", "#102030"),
        ("sun.elevation", &["-5"], "[world]", "[sun]\nelevation = -5\n[world]"),
        ("seed", &["18446744073709551615"], "[world]", "seed = '18446744073709551615'\n[world]"),
        (
            "species.hawks.spawn",
            &["{center=[0,1,0],radius=.5}", "{ center = [0, 1, 0], radius = 0.5 }"],
            "count = 2",
            "count = 2\nspawn = { center = [0, 1, 0], radius = 0.5 }",
        ),
    ] {
        let expected = Scenario::from_toml(&edited(from, to)).unwrap();
        for value in values {
            let mut scenario = clean();
            scenario.set(key, value).unwrap_or_else(|error| panic!("{key}={value}: {error}"));
            assert_eq!(scenario, expected, "{key}={value}");
        }
    }
}

#[test]
fn a_bad_set_names_the_cause_and_changes_nothing() {
    for (key, value, cause) in [
        ("species.brids.count", "1", "`birds`?"),
        ("species.birds.rule.cohesoin.radius", "1", "`cohesion`?"),
        ("species.birds.rule.cohesion.raduis", "1", "`radius`?"),
        ("species.birds.rule.cohesion.raduis", "none", "`radius`?"),
        ("speceis.birds.count", "1", "`species`?"),
        ("species.birds.emit.trail.rate", "1", "list is empty"),
        ("params.sihgt", "1", "`sight`?"),
        ("species.birds.rule.cohesion.radius", "0", "greater than 0"),
        ("species.birds.rule.cohesion.radius", "nan", "finite"),
        ("species.birds.speed", "1,5", "decimals take a point"),
        ("species.birds.count", "1,000", "ambiguous"),
        ("species.birds.count", "", "no value"),
        ("species.birds.count.more", "1", "one value"),
        ("obstacle[1].radius", "1", "has 1 entries"),
        ("world.size", "[100, 100]", "2 numbers in a flat world"),
        ("", "1", "empty"),
    ] {
        let mut scenario = clean();
        let diagnostic = refusal(scenario.set(key, value));
        assert!(diagnostic.message.contains(cause), "{key}={value}: {diagnostic}");
        assert_eq!(scenario, clean());
    }
}

#[test]
fn keys_go_through_awkward_names() {
    for name in ["a.b", "=1+1", "a,\"b\"", "two words", "0", "[x]"] {
        let mut scenario = clean();
        scenario.species[1].name = name.into();
        scenario.set(&format!("species.{name}.count"), "9").unwrap();
        assert_eq!([0, 1].map(|at| scenario.count_of(&scenario.species[at])), [40, 9], "{name}");
    }
}

#[test]
fn two_rules_of_one_kind_need_a_name_or_an_index() {
    let mut scenario = Scenario::from_toml(&edited("\"alignment\"", "\"cohesion\"")).unwrap();
    assert!(refusal(scenario.set("species.birds.rule.cohesion.weight", "3")).message.contains("[1] or [2]"));
    scenario.set("species.birds.rule[2].name", "far").unwrap();
    scenario.set("species.birds.rule.far.weight", "3").unwrap();
    assert_eq!(scenario.species[0].rules[2].weight, 3.0);
}

#[test]
fn rescaling_keeps_the_total_the_shares_and_every_species() {
    for (total, expected) in [(420, [400, 20]), (100, [95, 5]), (4, [3, 1]), (1, [1, 0]), (0, [0, 0])] {
        let mut scenario = clean();
        scenario.rescale(total).unwrap();
        assert_eq!([0, 1].map(|at| scenario.count_of(&scenario.species[at])), expected);
    }
}

#[test]
fn a_spawn_file_fixes_its_count() {
    let mut scenario = with_table(b"x,y,vx,vy\n1,2,3,4\n").unwrap();
    assert!(refusal(scenario.rescale(5)).message.contains("spawn files fix the count at 1"));
    assert!(refusal(scenario.set("species.birds.count", "5")).message.contains("spawn file"));
    assert!(refusal(scenario.set("world.size", "[1, 1]")).message.contains("outside the world"));
}
