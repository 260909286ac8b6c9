//! Actors on paths, in a chase and under a player's control.

use driftwing::glam::{DVec3, Vec3};

use crate::harness::*;
use crate::reference::{Body, point};

const BOX: &[f64] = &[100.0, 40.0, 100.0];
const CORNERS: [[f64; 3]; 4] = [[-20.0, 5.0, 0.0], [10.0, 5.0, 0.0], [10.0, 8.0, 4.0], [-5.0, 20.0, 30.0]];

fn with_cat(size: &[f64], boundary: &str, keys: &str, tables: &str) -> Sim {
    let cat = format!("[[actor]]\nname = 'cat'\n{}\n{tables}\n", keys.replace(';', "\n"));
    start(&scene(size, boundary, &(cat + &species("mice", 300, "speed = 2", ""))))
}

fn on_path(closed: bool, speed: f64) -> Sim {
    let path = format!("[[path]]\nname = 'beat'\nclosed = {closed}\npoints = {CORNERS:?}");
    with_cat(BOX, "bounce", &format!("path = 'beat';speed = {speed};controlled = true"), &path)
}

fn cat_after(sim: &mut Sim, steps: u64) -> Body {
    sim.run(steps).unwrap();
    sim.actor_bodies()[0]
}

/// The point that lies this far along the path.
fn along(closed: bool, mut distance: f64) -> DVec3 {
    let mut corner = 0;
    while closed || corner < 3 {
        let (from, to) = (point(&CORNERS[corner % 4]), point(&CORNERS[(corner + 1) % 4]));
        if distance <= from.distance(to) {
            return from.move_towards(to, distance);
        }
        distance -= from.distance(to);
        corner += 1;
    }
    point(&CORNERS[3])
}

#[test]
fn an_actor_moves_along_its_path_at_its_speed() {
    // The fast one passes several corners, and whole laps, in a step.
    for (closed, speed) in [(false, 7.0), (true, 7.0), (true, 2345.0)] {
        let (mut sim, mut step) = (on_path(closed, speed), 0);
        for more in [0, 1, 20, 25, 40, 300] {
            step += more;
            let expected = along(closed, speed * step as f64 / 10.0);
            assert_at(cat_after(&mut sim, more).position, expected, 0.02, &format!("at step {step}, speed {speed}"));
        }
    }
}

#[test]
fn an_actors_velocity_is_its_motion_and_ends_with_an_open_path() {
    let mut sim = on_path(false, 7.0);
    assert_at(cat_after(&mut sim, 3).velocity, DVec3::X * 7.0, 1e-3, "under way");
    assert_at(cat_after(&mut sim, 200).velocity, DVec3::ZERO, 1e-6, "at the end");
}

#[test]
fn a_chaser_runs_at_the_nearest_agent() {
    for (size, position) in [(BOX, "[49.5, 20, 0]"), (&[300.0, 300.0][..], "[149.5, 0]")] {
        let mut sim = with_cat(size, "wrap", &format!("position = {position};speed = 3;chase = 'mice'"), "");
        let space = sim.space();
        for _ in 0..30 {
            let (cat, mice) = (cat_after(&mut sim, 0), sim.bodies());
            let offsets = mice.iter().map(|mouse| space.offset(cat.position, mouse.position));
            let nearest = offsets.min_by(|a, b| a.length().total_cmp(&b.length())).unwrap();
            let moved = space.offset(cat.position, cat_after(&mut sim, 1).position);
            assert_at(moved, nearest.clamp_length_max(0.3), 0.003, "the cat's move");
        }
    }
}

#[test]
fn a_chaser_ignores_agents_that_are_switched_off() {
    let mut sim = with_cat(BOX, "bounce", "position = [0, 20, 0];speed = 3;chase = 'mice'", "");
    (1..300).for_each(|id| sim.edit().set_agent_active(id, false).unwrap());
    let (cat, mouse) = (cat_after(&mut sim, 0), sim.bodies()[0]);
    let moved = cat_after(&mut sim, 1);
    assert_at(moved.position, cat.position.move_towards(mouse.position, 0.3), 0.003, "toward the last mouse");
    sim.edit().set_agent_active(0, false).unwrap();
    assert_at(cat_after(&mut sim, 5).position, moved.position, 0.0, "with no mouse left");
}

#[test]
fn steering_overrides_the_script_until_it_is_released() {
    let mut sim = on_path(true, 5.0);
    let taken = cat_after(&mut sim, 10).position;
    sim.edit().steer_actor("cat", Vec3::new(0.0, 0.3, -0.4)).unwrap();
    let steered = cat_after(&mut sim, 20);
    assert_at(steered.position, taken + DVec3::new(0.0, 3.0, -4.0), 1e-3, "at half speed");
    assert_at(steered.velocity, DVec3::new(0.0, 1.5, -2.0), 1e-3, "its velocity");

    sim.edit().steer_actor("cat", Vec3::ZERO).unwrap();
    assert_at(cat_after(&mut sim, 5).position, steered.position, 0.0, "held still");

    sim.edit().release_actor("cat").unwrap();
    let released = cat_after(&mut sim, 60).position;
    let off_path = (0..12_000).map(|n| along(true, f64::from(n) / 100.0).distance(released)).fold(f64::MAX, f64::min);
    assert!(off_path < 0.02, "{released} is {off_path} from the path");
}

#[test]
fn a_guided_actor_runs_to_its_target_and_stays() {
    let mut sim = with_cat(&[100.0, 100.0], "bounce", "position = [0, 0];speed = 10;chase = 'mice'", "");
    sim.edit().guide_actor("cat", flat(9.0, 12.0).as_vec3()).unwrap();
    assert_at(cat_after(&mut sim, 5).position, flat(3.0, 4.0), 1e-3, "on the way");
    assert_at(cat_after(&mut sim, 30).position, flat(9.0, 12.0), 1e-3, "at the target");
}

#[test]
fn a_moved_actor_is_there_at_once() {
    let mut sim = with_cat(BOX, "bounce", "position = [0, 5, 0];speed = 10", "");
    sim.edit().move_actor("cat", Vec3::new(7.0, 8.0, -9.0)).unwrap();
    for steps in [0, 3] {
        assert_at(cat_after(&mut sim, steps).position, DVec3::new(7.0, 8.0, -9.0), 0.0, "the cat");
    }
}

#[test]
fn a_steered_actor_stays_in_the_world() {
    let mut sim = with_cat(&[100.0, 100.0], "wrap bounce", "position = [45, 45];speed = 10", "");
    sim.edit().steer_actor("cat", flat(0.6, 0.8).as_vec3()).unwrap();
    assert_at(cat_after(&mut sim, 20).position, flat(-43.0, 50.0), 0.81, "past a seam and against a wall");
}

#[test]
fn an_actor_emits_along_its_way_and_not_while_switched_off() {
    let keys = "position = [0, 0];speed = 100;emit = [{ scent = 'musk', rate = 50, radius = 2 }]";
    let mut sim = with_cat(&[100.0, 100.0], "wrap", keys, "[[scent]]\nname = 'musk'\ncell = 1");
    sim.edit().steer_actor("cat", flat(0.6, 0.8).as_vec3()).unwrap();
    sim.run(1).unwrap();
    assert_at(sim.densities("musk").moments().0, flat(3.0, 4.0), 0.02, "the middle of its way");
    for (active, amount) in [(false, 5.0), (true, 25.0)] {
        sim.edit().set_actor_active("cat", active).unwrap();
        assert_eq!(cat_after(&mut sim, 4).active, active);
        assert_near(sim.densities("musk").amount(), amount, 0.01, "the amount");
    }
}
