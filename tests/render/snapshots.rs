//! Pictures compared with stored ones. After a change that is meant, run these with `UPDATE_SNAPSHOTS=1` and look.

use std::path::Path;

use driftwing::Runner;
use driftwing::glam::{Quat, Vec3};
use driftwing::render::{Shot, Sun};

use crate::{perceptual, place, shoot, shot_from, start};

const SCENE: &str = r#"
world = { size = [400, 140, 400], boundary = "bounce" }
scent = [{ name = "glow", cell = 8 }]
species = [{ name = "dragons", count = 300, speed = 0, size = 8 }]
obstacle = [
  { shape = "cylinder", center = [-90, 55, -60], radius = 16, height = 110 },
  { shape = "box", center = [120, 14, -30], size = [50, 28, 36] },
  { shape = "sphere", center = [60, 0, 70], radius = 15 },
]
"#;

/// Placed by formula, so that the pictures do not depend on how a flock evolves.
fn scene() -> Runner {
    let mut runner = start(SCENE);
    let on_spiral = |id: u16| {
        let (id, turn) = (f32::from(id), Quat::from_rotation_y(f32::from(id) * 0.045));
        (
            turn * Vec3::new(60.0 + 25.0 * (id * 2.4).sin(), 30.0 + id * 0.25 + 8.0 * (id * 1.7).cos(), 0.0),
            turn * Vec3::NEG_Z,
        )
    };
    place(
        &mut runner,
        [(Vec3::new(0.0, 40.0, 150.0), Vec3::new(-1.0, 0.1, 0.5))].into_iter().chain((1..300).map(on_spiral)),
    );
    runner.simulation_mut().deposit("glow", Vec3::Y * 70.0, 1000.0, 12.0).unwrap();
    runner.run(1).unwrap();
    runner
}

fn compare(name: &str, runner: &Runner, shot: &Shot) {
    let picture = shoot(runner, shot, [384, 216]);
    let stored = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/render/snapshots/{name}.png"));
    if std::env::var_os("UPDATE_SNAPSHOTS").is_some() {
        picture.save(&stored).unwrap();
    }
    let difference = perceptual::difference(&image::open(stored).unwrap().into_rgba8(), &picture);
    if difference.mean > 1.0 || difference.high > 6.0 {
        let actual = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{name}.png"));
        picture.save(&actual).unwrap();
        panic!("{difference:?}; the picture is now {}", actual.display());
    }
}

#[test]
fn close_up() {
    let runner = scene();
    compare("close-up", &runner, &shot_from(&runner, [-3.0, 43.5, 158.0], [0.0, 40.0, 150.0]));
}

#[test]
fn wide_shot() {
    let runner = scene();
    let mut shot = shot_from(&runner, [30.0, 70.0, 240.0], [0.0, 50.0, 0.0]);
    shot.sun = Sun::new(55.0, -120.0);
    compare("wide", &runner, &shot);
}

#[test]
fn sunset() {
    let runner = scene();
    let mut shot = shot_from(&runner, [30.0, 30.0, 190.0], [0.0, 55.0, 0.0]);
    shot.sun = Sun::new(3.0, 15.0);
    compare("sunset", &runner, &shot);
}
