//! Spawning, turning, speed, noise, `wander` and the boundaries.

use driftwing::Scenario;
use driftwing::glam::DVec3;
use driftwing::scenario::{Spawn, SpawnTable};

use crate::compare::{Comparison, check};
use crate::harness::*;
use crate::reference::{Body, degrees_between};

const FLAT: &[f64] = &[200.0, 100.0];
const BOX: &[f64] = &[200.0, 60.0, 100.0];

fn drifters(size: &[f64], boundary: &str, count: usize, keys: &str) -> Scenario {
    scene(size, boundary, &species("birds", count, keys, ""))
}

/// Checks that directions are uniform on the circle, or on the sphere.
#[track_caller]
fn assert_isotropic(directions: &[DVec3], flat: bool, what: &str) {
    assert_uniform(directions.iter().map(|&d| bearing(d)), -180.0, 180.0, what);
    if !flat {
        assert_uniform(directions.iter().map(|d| d.normalize().y), -1.0, 1.0, what);
    }
}

#[test]
fn a_plain_spawn_is_uniform_in_place_heading_and_speed() {
    for size in [FLAT, BOX] {
        let mut sim = start(&drifters(size, "wrap", 5000, "speed = [2, 7]"));
        let (bodies, space) = (sim.assert_sound(), sim.space());
        for &axis in space.axes() {
            let along = bodies.iter().map(|body| body.position[axis] - space.low[axis]);
            assert_uniform(along, 0.0, space.size[axis], "positions");
        }
        assert_isotropic(&Vec::from_iter(bodies.iter().map(Body::heading)), space.flat, "headings");
        assert_uniform(bodies.iter().map(Body::speed), 2.0, 7.0, "speeds");
    }
}

#[test]
fn a_ball_spawn_is_uniform_in_the_ball_and_may_cross_a_seam() {
    for size in [FLAT, BOX] {
        let center = DVec3::new(95.0, if size == BOX { 30.0 } else { 0.0 }, -20.0);
        let keys = format!("speed = 1;spawn = {{ center = {}, radius = 12 }}", written(size, center));
        let mut sim = start(&drifters(size, "wrap", 5000, &keys));
        let space = sim.space();
        let offsets = Vec::from_iter(sim.assert_sound().iter().map(|body| space.offset(center, body.position)));
        assert_distributed(offsets.iter().map(|o| o.length()), |r| (r / 12.0).powi(size.len() as i32), "radii");
        assert_isotropic(&offsets, space.flat, "directions from the center");
    }
}

#[test]
fn ids_follow_the_rows_of_a_spawn_file_that_species_share() {
    let rule = "{ kind = 'alignment', radius = 30, of = ['cats', 'mice'] }";
    let tables = species("cats", 1, "speed = [1, 2]", rule) + &species("mice", 1, "speed = [3, 4]", "");
    let mut scenario = scene(FLAT, "wrap", &tables);
    let is_cat = |id: usize| id % 3 == 1;
    let spot = |id: usize| flat(id as f64 - 60.0, id as f64 / 4.0);
    let mut table = String::from("species,x,y,vx,vy\n");
    for id in 0..120 {
        let (name, velocity) = (if is_cat(id) { "cats" } else { "mice" }, toward(id as f64 * 7.0) * 2.5);
        table += &format!("{name},{},{},{},{}\n", spot(id).x, -spot(id).z, velocity.x, -velocity.z);
    }
    scenario.files.insert("both.csv".into(), table.into_bytes().into());
    for (species, count) in scenario.species.iter_mut().zip([40, 80]) {
        (species.spawn, species.count) = (Spawn::Table(SpawnTable::new("both.csv")), count.into());
    }
    let mut sim = start(&scenario);
    for (id, body) in sim.bodies().iter().enumerate() {
        assert_eq!((body.species, body.position), (usize::from(!is_cat(id)), spot(id)));
        let clamped = if is_cat(id) { 2.0 } else { 3.0 };
        assert_at(body.velocity, toward(id as f64 * 7.0) * clamped, 1e-5, "a spawned velocity");
    }
    Comparison::default().step(&mut sim).assert_proves("interleaved species");
    assert!(sim.bodies().iter().enumerate().all(|(id, body)| body.species == usize::from(!is_cat(id))));
}

#[test]
fn turning_and_acceleration_are_limited() {
    let rules = "{ kind = 'alignment', radius = 9, weight = 3 }";
    for keys in ["turn_rate = 300;acceleration = 5", "turn_rate = 1200;acceleration = 0", "turn_rate = 5000"] {
        for size in [FLAT, BOX] {
            let birds = species("birds", 600, &format!("speed = [1, 6];{keys}"), rules);
            check(&scene(size, "wrap", &birds), keys);
        }
    }
}

#[test]
fn slow_turns_and_gentle_acceleration_add_up() {
    let keys = "speed = [1, 9];turn_rate = 0.5;acceleration = 0.02;inertia = 0";
    let tables = species("birds", 1, keys, "{ kind = 'pursue', target = 'post', radius = 1e6 }")
        + "[[actor]]\nname = 'post'\nposition = [0, 40000]\nspeed = 0\n";
    let mut scenario = scene(&[1e5, 1e5], "bounce", &tables);
    place(&mut scenario, 0, [(DVec3::ZERO, flat(2.0, 0.0))]);
    let bird = start(&scenario).after(400)[0];
    assert_near(bearing(bird.velocity), 20.0, 0.1, "the heading after 40 seconds");
    assert_near(bird.speed(), 2.8, 0.002, "the speed after 40 seconds");
}

#[test]
fn with_no_wish_the_heading_and_the_speed_hold() {
    for keys in ["speed = [1, 5];acceleration = 3", "speed = [1, 5];inertia = 0"] {
        let mut sim = start(&drifters(BOX, "wrap", 200, keys));
        let (before, space) = (sim.bodies(), sim.space());
        for (before, after) in before.iter().zip(sim.after(500)) {
            assert_at(after.velocity, before.velocity, 1e-3, "a velocity");
            let expected = before.position + before.velocity * 50.0;
            assert_at(space.offset(expected, after.position), DVec3::ZERO, 0.03, "a position");
        }
    }
}

/// The share of a normal distribution that lies within `z` standard deviations, by the midpoint rule.
fn normal_within(z: f64) -> f64 {
    let density = |n: i32| (-(z * (f64::from(n) + 0.5) / 40.0).powi(2) / 2.0).exp();
    (0..40).map(density).sum::<f64>() * z / 40.0 * (2.0 / std::f64::consts::PI).sqrt()
}

#[test]
fn noise_has_its_distribution_and_a_random_axis() {
    for size in [FLAT, BOX] {
        for (shape, inertia) in [("normal", 1), ("uniform", 1), ("normal", 0)] {
            let keys = format!("speed = 1;noise = 20;noise_shape = '{shape}';inertia = {inertia}");
            let mut sim = start(&drifters(size, "wrap", 4000, &keys));
            let states = [sim.bodies(), sim.after(1), sim.after(1)];
            let turns =
                |step: usize| states[step].iter().zip(&states[step + 1]).map(|(a, b)| (a.heading(), b.heading()));
            let within = |angle: f64| if shape == "normal" { normal_within(angle / 20.0) } else { angle / 10.0 };
            assert_distributed(turns(0).map(|(a, b)| degrees_between(a, b)), within, &keys);

            let leftward = |(a, b): (DVec3, DVec3)| b.dot(DVec3::Y.cross(a).normalize());
            let upward = |(a, b): (DVec3, DVec3)| b.dot(a.cross(DVec3::Y.cross(a)).normalize());
            if size == BOX {
                let around = turns(0).map(|turn| upward(turn).atan2(leftward(turn)).to_degrees());
                assert_uniform(around, -180.0, 180.0, "the side that it turns to");
            }
            let sides = |step| turns(step).map(|turn| leftward(turn).signum());
            assert_near(mean(sides(0)), 0.0, 0.06, "the balance of left and right");
            assert_near(mean(sides(0).zip(sides(1)).map(|(a, b)| a * b)), 0.0, 0.06, "the link between steps");
            assert_near(mean(sides(0).zip(sides(0).skip(1)).map(|(a, b)| a * b)), 0.0, 0.06, "the link between ids");
        }
    }
}

#[test]
fn noise_turns_the_wish_before_the_turn_limit() {
    let mut sim = start(&drifters(BOX, "wrap", 2000, "speed = 1;noise = 40;noise_shape = 'uniform';turn_rate = 50"));
    let turns =
        Vec::from_iter(sim.bodies().iter().zip(sim.after(1)).map(|(a, b)| degrees_between(a.velocity, b.velocity)));
    assert!(turns.iter().all(|&turn| turn < 5.01));
    assert_near(mean(turns.iter().map(|&turn| f64::from(turn > 4.99))), 0.75, 0.04, "the share at the limit");
}

fn wanderers(size: &[f64], boundary: &str, keys: &str, interval: f64) -> Scenario {
    let rule = format!("{{ kind = 'wander', interval = {interval} }}");
    scene(size, boundary, &species("flies", 2000, &format!("inertia = 0;{keys}"), &rule))
}

#[test]
fn wander_holds_a_random_direction_for_its_interval_each_on_its_own_phase() {
    for size in [FLAT, BOX] {
        let mut sim = start(&wanderers(size, "wrap", "speed = 1", 0.8));
        let states: Vec<Vec<Body>> = (0..25).map(|_| sim.after(1)).collect();
        assert_isotropic(&Vec::from_iter(states[24].iter().map(Body::heading)), size == FLAT, "held directions");
        let mut phases = [0.0; 8];
        for track in (0..2000).map(|id| Vec::from_iter(states.iter().map(|state| state[id].velocity))) {
            let changed = |&step: &usize| track[step - 1].distance(track[step]) > 5e-7;
            let changes: Vec<usize> = (1..25).filter(changed).collect();
            assert!(changes.len() == 3 && changes.windows(2).all(|pair| pair[1] - pair[0] == 8), "{changes:?}");
            phases[changes[0] % 8] += 1.0;
        }
        phases.iter().for_each(|&count| assert_near(count, 250.0, 60.0, "agents on one phase"));
    }
}

#[test]
fn wander_keeps_the_heading_that_a_wall_gave() {
    for boundary in ["bounce", "scatter"] {
        let mut sim = start(&wanderers(FLAT, boundary, "speed = 20", 10_000.0));
        let [first, second, third] = [(); 3].map(|()| sim.after(1));
        let same = |a: &Body, b: &Body| degrees_between(a.velocity, b.velocity) < 0.01;
        let turned = Vec::from_iter((0..2000).filter(|&id| !same(&first[id], &second[id])));
        let kept = turned.iter().filter(|&&id| same(&second[id], &third[id])).count();
        // The few others met a second wall in a corner.
        assert!(turned.len() > 20 && kept + 3 >= turned.len(), "{boundary}: {kept} of {}", turned.len());
    }
}

#[test]
fn wrap_and_bounce_match_the_model_on_each_axis() {
    let cases = [(FLAT, "wrap"), (FLAT, "bounce"), (FLAT, "bounce wrap"), (BOX, "bounce"), (BOX, "wrap bounce wrap")];
    for (size, boundary) in cases {
        // The fastest cross the world several times in a step.
        for speed in ["[100, 400]", "[1000, 9000]"] {
            let mut sim = start(&drifters(size, boundary, 500, &format!("speed = {speed}")));
            Comparison::default().step(&mut sim).step(&mut sim).assert_agrees(&format!("{boundary} at {speed}"));
            sim.assert_sound();
        }
    }
}

#[test]
fn scatter_turns_back_in_at_a_random_angle() {
    for size in [FLAT, BOX] {
        let space = crate::reference::Space::of(&drifters(size, "scatter", 1, "speed = 1").world);
        for (&axis, sign) in space.axes().iter().flat_map(|axis| [(axis, 1.0), (axis, -1.0)]) {
            let outward = DVec3::AXES[axis] * sign;
            let near_wall = space.low + space.size / 2.0 + outward * (space.size[axis] / 2.0 - 0.5);
            let mut scenario = drifters(size, "scatter", 1, "speed = 10;turn_rate = 10");
            place(&mut scenario, 0, vec![(near_wall, outward * 10.0); 1000]);
            let mut sim = start(&scenario);
            sim.run(1).unwrap();
            let bodies = sim.assert_sound();
            assert!(bodies.iter().all(|body| body.velocity.dot(outward) <= 0.0), "one still heads out along {outward}");
            assert!(bodies.iter().all(|body| body.position.distance(near_wall) < 1.01));
            for &across in space.axes().iter().filter(|&&across| across != axis) {
                assert_near(mean(bodies.iter().map(|body| body.heading()[across])), 0.0, 0.08, "the mean slant");
                assert!(mean(bodies.iter().map(|body| body.heading()[across].powi(2))) > 0.2, "too narrow a fan");
            }
        }
    }
}
