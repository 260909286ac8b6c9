//! Every key of `follow_scent`, against the field that is read back.

use driftwing::Scenario;
use driftwing::glam::{DVec3, Vec3};

use crate::compare::{Comparison, check_step};
use crate::harness::*;

const FLAT: &[f64] = &[101.0, 75.0];
const BOX: &[f64] = &[50.0, 31.0, 43.0];

fn flies(size: &[f64], boundary: &str, species_keys: &str, rule_keys: &str) -> Scenario {
    let rule = format!("{{ kind = 'follow_scent', scent = 'musk', {rule_keys} }}");
    let scents = "[[scent]]\nname = 'decoy'\ncell = 9\n[[scent]]\nname = 'musk'\ncell = 2\n";
    scene(size, boundary, &(species("flies", 600, species_keys, &rule) + scents))
}

/// Starts in a landscape of puffs, whose peaks are near 1 and which reaches the faces of the world.
fn among_puffs(scenario: &Scenario) -> Sim {
    let mut sim = start(scenario);
    let (space, mut dice) = (sim.space(), Dice(5));
    for _ in 0..14 {
        let amount = if space.flat { 150.0 } else { 2000.0 };
        sim.edit().deposit("musk", dice.anywhere(&space).as_vec3(), amount, 5.0).unwrap();
    }
    sim.edit().deposit("decoy", Vec3::ZERO, 1e5, 20.0).unwrap();
    sim
}

#[track_caller]
fn check_flies(species_keys: &str, rule_keys: &str) {
    for (size, boundary) in [(FLAT, "wrap bounce"), (BOX, "wrap bounce wrap")] {
        let mut sim = among_puffs(&flies(size, boundary, &format!("speed = 3;{species_keys}"), rule_keys));
        check_step(&mut sim, &format!("{rule_keys} in {size:?}"));
    }
}

#[test]
fn it_points_at_the_strongest_receptor_that_smells() {
    check_flies("", "distance = 6, angle = 40, threshold = 0.2");
    check_flies("", "distance = 1, angle = 100, threshold = 0.01");
}

#[test]
fn a_negative_weight_repels() {
    check_flies("", "distance = 6, angle = 40, threshold = 0.2, weight = -0.6");
}

#[test]
fn walkers_have_two_receptors() {
    check_flies("ground = true", "distance = 6, angle = 40, threshold = 0.05");
}

#[test]
fn with_any_each_receptor_that_smells_turns_the_next() {
    check_flies("inertia = 0", "distance = 6, angle = 45, threshold = 0.3, response = 'any'");
}

#[test]
fn listed_receptors_replace_the_usual_ones() {
    let list = "receptors = [{ distance = 3, yaw = 70 }, { distance = 9, yaw = -20 }, { distance = 5, yaw = -150 }]";
    check_flies("", &format!("threshold = 0.1, {list}"));
    check_flies("", &format!("threshold = 0.3, response = 'any', {list}"));
    let tilted = "threshold = 0.1, receptors = [{ distance = 4, yaw = 60, pitch = 35 }, { distance = 7, pitch = -50 }]";
    check_step(&mut among_puffs(&flies(BOX, "bounce", "speed = 3", tilted)), tilted);
}

#[test]
fn receptors_read_the_field_after_this_steps_deposit_and_drift() {
    let mut scenario = flies(FLAT, "wrap", "speed = 3", "distance = 4, angle = 45, threshold = 0.2");
    (scenario.scents[1].wind, scenario.scents[1].half_life) = (Some(vec![70.0.into(), 30.0.into()]), Some(0.2.into()));
    let mut sim = among_puffs(&scenario);
    Comparison::default().step(&mut sim).step(&mut sim).assert_proves("a field that changes fast");
}

#[test]
fn memory_turns_an_agent_around_when_the_scent_weakens() {
    let rule = "distance = 4, angle = 20, threshold = 0.05, memory = 0.8";
    for (size, keys) in [(FLAT, "inertia = 0"), (BOX, "inertia = 0"), (FLAT, "inertia = 0.5;turn_rate = 500")] {
        let mut scenario = flies(size, "wrap", &format!("speed = 15;{keys}"), rule);
        scenario.species[0].count = 200.into();
        if scenario.species[0].turn_rate.is_some() {
            // A wish straight behind may turn to either side. A light pull from elsewhere settles which.
            scenario.species[0].rules.push(driftwing::scenario::Rule::new("contain").with("margin", 1e3).weight(0.1));
        }
        let (mut sim, mut comparison) = (among_puffs(&scenario), Comparison::default());
        for _ in 0..20 {
            comparison.step(&mut sim);
        }
        comparison.assert_proves(keys);
        let reversals: u32 = comparison.memories.values().map(|memory| memory.reversals).sum();
        assert!(reversals > 100, "{keys}: only {reversals} reversals");
    }
}

/// Flies that head along +x in an even scent, and their bearings a step later.
fn bearings_in_even_scent(rule_keys: &str) -> Vec<f64> {
    let mut scenario = flies(FLAT, "wrap", "speed = 1;inertia = 0", rule_keys);
    scenario.scents[1].saturation = Some(1.0.into());
    place(&mut scenario, 0, vec![(flat(3.3, 1.7), flat(1.0, 0.0)); 1000]);
    let mut sim = start(&scenario);
    sim.edit().deposit("musk", Vec3::ZERO, 1e6, 15.0).unwrap();
    sim.after(1).iter().map(|fly| bearing(fly.velocity)).collect()
}

#[test]
fn a_tie_goes_to_the_first_receptor_which_is_on_the_left() {
    for angle in [10, 45, 77] {
        let bearings = bearings_in_even_scent(&format!("distance = 5, angle = {angle}, threshold = 0.5"));
        bearings.iter().for_each(|&bearing| assert_near(bearing, angle.into(), 0.01, "a bearing"));
    }
}

#[test]
fn a_reading_at_the_threshold_is_no_smell() {
    assert!(
        bearings_in_even_scent("distance = 5, angle = 45, threshold = 1").iter().all(|bearing| bearing.abs() < 0.01)
    );
}

#[test]
fn jitter_scales_each_turn() {
    let strongest = bearings_in_even_scent("distance = 5, angle = 50, threshold = 0.5, jitter = 0.1");
    assert!(strongest.iter().all(|bearing| (44.99..55.01).contains(bearing)));
    assert_uniform(strongest, 45.0, 55.0, "turns toward the strongest");

    // The left turn and the right turn are scaled apart, so their sum has a triangular distribution.
    let both = bearings_in_even_scent("distance = 5, angle = 50, threshold = 0.5, jitter = 0.1, response = 'any'");
    let triangle = |x: f64| 0.5 + x / 10.0 - x * x.abs() / 200.0;
    assert_distributed(both, triangle, "the sums of two turns");
}

#[test]
fn a_wide_receptor_reads_the_mean_over_its_diameter() {
    for size in [FLAT, BOX] {
        let fly = if size == BOX { DVec3::Y * 15.0 } else { DVec3::ZERO };
        let (receptor, rule) =
            (fly + flat(0.0, 6.0), "receptors = [{ distance = 6, yaw = 90, size = 10 }], threshold = 1");
        let mut scenario = flies(size, "bounce", "speed = 0.001;inertia = 0", rule);
        place(&mut scenario, 0, [(fly, flat(1.0, 0.0))]);
        // On a puff the mean is well under the reading at the center, and beside one it is well over.
        for puff in [receptor, receptor + flat(11.0, 0.0)] {
            let smells = |threshold: f64| {
                let mut sim = start(&scenario);
                sim.edit().set("species.flies.rule.follow_scent.threshold", threshold).unwrap();
                sim.edit().deposit("musk", puff.as_vec3(), 1000.0, 4.0).unwrap();
                (bearing(sim.after(1)[0].velocity) > 45.0, sim.densities("musk"), sim.space())
            };
            let ((_, field, space), mut dice) = (smells(1.0), Dice(2));
            let expected = mean((0..4000).map(|_| field.sample(receptor + dice.in_ball(&space) * 5.0)));
            assert!((field.sample(receptor) / expected - 1.0).abs() > 0.25);
            assert!(smells(expected * 0.87).0 && !smells(expected * 1.13).0, "a puff at {puff} in {size:?}");
        }
    }
}
