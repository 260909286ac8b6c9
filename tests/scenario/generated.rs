//! Any scenario survives being written and read, and no input makes a reader panic.

use std::collections::BTreeMap;

use driftwing::Scenario;
use driftwing::scenario::{
    Actor, Boundary, Emit, Keyframe, Model, NoiseShape, Number, Obstacle, Path, Receptor, Rule, Scent, Spawn, Species,
    Speed, Value, World,
};
use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use crate::{BOX, clean, with_table};

fn positive() -> impl Strategy<Value = f64> + Clone {
    prop_oneof![(1u32..1000).prop_map(f64::from), (-6.0..12.0).prop_map(|power| 10f64.powf(power).clamp(1e-6, 1e12))]
}

fn real() -> impl Strategy<Value = f64> + Clone {
    prop_oneof![positive(), positive().prop_map(|number| -number), Just(0.0), Just(5e-324)]
}

/// Names with quotes, dots, brackets and letters of any script. The prefix keeps them apart.
fn name(prefix: &'static str) -> impl Strategy<Value = String> {
    vec(select(&['a', 'É', '猫', '"', '\'', '\\', '.', '=', '[', '#', ' ', '1'][..]), 0..6)
        .prop_map(move |letters| format!("{prefix}{}", String::from_iter(letters)).trim().to_owned())
}

#[derive(Clone, Debug)]
struct Names {
    scent: String,
    path: String,
    actor: String,
    param: String,
}

fn rule(names: Names) -> impl Strategy<Value = Rule> {
    (0..11, positive(), real(), any::<[bool; 2]>()).prop_map(move |(kind, length, number, [priority, named])| {
        let Names { scent, path, actor, param } = names.clone();
        let reach = if named { Value::Text(param.clone()) } else { Value::Number(length) };
        let around = |kind| Rule::new(kind).with("radius", reach.clone());
        let smell = Rule::new("follow_scent").with("scent", &*scent).with("threshold", length);
        let numbers = BTreeMap::from([("gain".into(), number.into()), ("far".into(), Number::Param(param.clone()))]);
        let mut rule = match kind {
            0 => around("separation").with("nearest", 7.0).with("view", 270.5),
            1 => around("cohesion").with("inner", length).with("of", Value::Names(vec!["first".into()])),
            2 => around("flee").with("from", &*actor),
            3 => around("pursue").with("target", "first").with("catch", length),
            4 => around("follow_path").with("path", &*path),
            5 => around("custom").with("file", "rule.wgsl").with("params", Value::Numbers(numbers)),
            6 => around("custom").with("file", "rule.wgsl").with("params", Value::Numbers(BTreeMap::new())),
            7 => smell.with("distance", length).with("angle", 45.0).with("response", "any"),
            8 => smell.with("receptors", vec![Receptor::new(length, 30.0, -10.0), Receptor::new(1.0, 0.0, 0.0)]),
            9 => Rule::new("follow_leader").with("leader", &*actor).with("distance", reach),
            _ => Rule::new("wander").with("interval", length),
        };
        (rule.priority, rule.weight) = (priority, if named { param.into() } else { number.into() });
        rule
    })
}

fn species(names: Names, axes: usize) -> impl Strategy<Value = Species> {
    let numbers = (positive(), positive(), option::of(positive()), option::of(positive()));
    let look = (option::of(any::<[u8; 3]>()), option::of(select(&[Model::Dragon, Model::Wolf, Model::Orb][..])));
    (name("s"), 0..1_000_000u32, numbers, any::<[bool; 4]>(), look, vec(rule(names.clone()), 0..4)).prop_map(
        move |(name, count, (a, b, turn_rate, radius), [ranged, uniform, ground, emits], (color, model), rules)| {
            let mut species =
                Species::new(name, count, if ranged { Speed::from([a.min(b), a.max(b)]) } else { a.into() });
            (species.turn_rate, species.acceleration) = (turn_rate.map(Into::into), radius.map(Into::into));
            (species.inertia, species.noise) = (a.into(), b.into());
            species.noise_shape = if uniform { NoiseShape::Uniform } else { NoiseShape::Normal };
            species.spawn = radius.map_or(Spawn::Anywhere, |radius| Spawn::Ball {
                center: vec![0.0.into(); axes],
                radius: radius.into(),
            });
            species.emit.extend(emits.then(|| Emit::new(&names.scent, a, b)));
            (species.ground, species.rules, species.look.color, species.look.model) = (ground, rules, color, model);
            species
        },
    )
}

fn scenario() -> impl Strategy<Value = Scenario> {
    (2..=3usize, name("t"), name("p"), name("a"), name("n")).prop_flat_map(|(axes, scent, path, actor, param)| {
        let names = Names { scent, path, actor, param };
        let boundary = select(&[Boundary::Wrap, Boundary::Bounce, Boundary::Scatter][..]);
        let world = (vec(positive(), axes), prop_oneof![vec(boundary.clone(), 1), vec(boundary, axes)]);
        let points = vec(vec(real(), axes), 1..4);
        (world, any::<u64>(), positive(), points, vec(species(names.clone(), axes), 0..3)).prop_map(
            move |((size, boundary), seed, number, points, species)| {
                let mut scent = Scent::new(&names.scent, size.iter().copied().fold(0.0, f64::max));
                (scent.half_life, scent.wind) =
                    (Some(number.into()), Some(points[0].iter().map(|&it| it.into()).collect()));
                let mut scenario = Scenario::new(World::new(size.clone(), Boundary::Wrap));
                (scenario.world.boundary, scenario.seed) = (boundary, seed);
                scenario.params.insert(names.param.clone(), number.into());
                scenario.scents.push(scent);
                scenario.obstacles.push(Obstacle::cylinder(points[0].clone(), number, number));
                scenario.obstacles.push(Obstacle::cuboid(points[0].clone(), size));
                scenario.paths.push(Path::new(&names.path, points));
                scenario.actors.push(Actor::on_path(&names.actor, &names.path, number));
                scenario.camera.keyframes.push(Keyframe::new(number, [number; 3], [0.0; 3]));
                scenario.species.push(Species::new("first", 1, 1.0));
                for (index, mut species) in species.into_iter().enumerate() {
                    species.name.insert_str(0, &index.to_string());
                    if species.rules.iter().any(|rule| rule.kind == "custom") {
                        scenario.files.insert("rule.wgsl".into(), b"// Never compiled.".as_slice().into());
                    }
                    scenario.species.push(species);
                }
                scenario
            },
        )
    })
}

const SCRAPS: &[&str] = &[
    "nan",
    "-inf",
    "0",
    "-1",
    "1e300",
    "1,234",
    "1.234",
    "9223372036854775807",
    "[]",
    "{}",
    "[[",
    "]",
    "\"",
    "'",
    "\n",
    "\r",
    "=",
    ".",
    ",",
    ";",
    "\t",
    "#",
    "é",
    "\0",
    "\u{feff}",
    "none",
    "1979-05-27",
    "species",
    "birds",
    "rule",
    "[0]",
    "params",
    "world",
    "size",
    "spawn",
    "file",
    "x",
    " ",
];

/// `text` with a few stretches replaced by scraps.
fn damaged(text: &'static str) -> impl Strategy<Value = Vec<u8>> {
    vec((any::<Index>(), 0..6usize, select(SCRAPS)), 1..4).prop_map(move |cuts| {
        let mut bytes = text.as_bytes().to_vec();
        for (index, length, scrap) in cuts {
            let start = index.index(bytes.len());
            bytes.splice(start..(start + length).min(bytes.len()), scrap.bytes());
        }
        bytes
    })
}

fn scraps() -> impl Strategy<Value = String> {
    (vec(select(SCRAPS), 0..5), select(&["", "."][..])).prop_map(|(scraps, joint)| scraps.join(joint))
}

/// A reader either refuses the input as such, or gives a valid scenario.
fn assert_sound(result: driftwing::Result<Scenario>) {
    match result {
        Ok(scenario) => scenario.validate().unwrap(),
        Err(error) => assert!(error.is_bad_input(), "{error}"),
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 500, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn any_scenario_survives_writing(scenario in scenario()) {
        scenario.validate().unwrap();
        prop_assert_eq!(Scenario::from_parts(&scenario.to_toml(), scenario.files.clone()).unwrap(), scenario);
    }

    #[test]
    fn no_bytes_panic_the_scenario_reader(bytes in prop_oneof![1 => vec(any::<u8>(), 0..200), 4 => damaged(BOX)]) {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, bytes).unwrap();
        assert_sound(Scenario::from_file(&file));
    }

    #[test]
    fn no_bytes_panic_the_spawn_reader(bytes in prop_oneof![
        vec(any::<u8>(), 0..200),
        damaged("id,species,x,y,vx,vy\n0,birds,1.5,-2,3e1,4\n1,\"birds\",0,0,0,0\n"),
        damaged("sep=;\r\nx;y;vx;vy\r\n1.234,5;-2,5;3;4\r\n"),
    ]) {
        assert_sound(with_table(&bytes));
    }

    #[test]
    fn no_text_panics_set(key in scraps(), value in scraps()) {
        let mut scenario = clean();
        assert_sound(scenario.set(&key, &value).map(|()| scenario));
    }
}
