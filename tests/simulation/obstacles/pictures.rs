//! A picture's dark pixels are walls.

use std::io::Cursor;

use driftwing::Scenario;
use driftwing::glam::DVec3;
use driftwing::scenario::Obstacle;
use image::{ImageFormat, Rgba, RgbaImage};

use super::walls::{WORLDS, runners};
use super::{BOX, FLAT};
use crate::harness::*;

/// Adds the picture twice, so that these tests share the kernels of those with two walls.
fn add_picture(scenario: &mut Scenario, [width, height]: [u32; 2], is_dark: impl Fn(u32, u32) -> bool) {
    // What is free is either light, or black and nearly clear.
    let free = [Rgba([140, 140, 140, 255]), Rgba([0, 0, 0, 100])];
    let pixel = |x, y| if is_dark(x, y) { Rgba([120, 110, 130, 255]) } else { free[x as usize % 2] };
    let mut png = Cursor::new(Vec::new());
    RgbaImage::from_fn(width, height, pixel).write_to(&mut png, ImageFormat::Png).unwrap();
    scenario.files.insert("walls.png".into(), png.into_inner().into());
    scenario.obstacles = vec![Obstacle::picture("walls.png"); 2];
}

/// The column and the row that a point is over. The picture's top is at -z.
fn pixel_at(size: &[f64], pixels: [u32; 2], point: DVec3) -> [u32; 2] {
    let shares = [point.x / size[0] + 0.5, point.z / size[size.len() - 1] + 0.5];
    [0, 1].map(|axis| ((shares[axis] * f64::from(pixels[axis])) as u32).min(pixels[axis] - 1))
}

#[test]
fn nobody_crosses_a_line_of_pixels_that_only_touch_at_their_corners() {
    for (seed, side) in (0..).zip([14, 41, 300, 120, 2500, 14]) {
        let (dice, (size, boundaries)) = (&mut Dice(seed), WORLDS[seed as usize % 4]);
        let mut scenario = runners(size, boundaries[seed as usize % 3], dice);
        // Two diagonals, which meet themselves across the seams, cut any world into bands.
        let (pixels, second) = ([side, side.min(100)], side.min(100) / 3);
        let diagonal = move |x: u32, y: u32| (x * pixels[1] / side + y) % pixels[1];
        add_picture(&mut scenario, pixels, |x, y| [0, second].contains(&diagonal(x, y)));
        let band = |point| {
            let [x, y] = pixel_at(size, pixels, point);
            assert!(![0, second].contains(&diagonal(x, y)), "seed {seed}: {point} is in a wall");
            diagonal(x, y) < second
        };
        let mut sim = start(&scenario);
        let mut birds = sim.bodies();
        for _ in 0..10 {
            let next = sim.after(1);
            for (before, after) in birds.iter().zip(&next) {
                let is_right = band(before.position) == band(after.position) && before.position != after.position;
                assert!(is_right, "seed {seed}: {before:?} came to {after:?}");
            }
            birds = next;
        }
        assert!(sim.counters().unwrap().contacts > 30, "seed {seed}");
    }
}

#[test]
fn agents_start_evenly_in_a_corridor_of_one_pixel_where_the_picture_shows_it() {
    let mut scenario = runners(FLAT, "bounce", &mut Dice(0));
    add_picture(&mut scenario, [9, 70], |x, y| y != 10 || x < 5);
    let birds = start(&scenario).bodies();
    // The eleventh row from the top is from y = 24 to 25, and the sixth column starts at x = 5.
    assert_uniform(birds.iter().map(|bird| -bird.position.z), 24.0, 25.0, "across");
    assert_uniform(birds.iter().map(|bird| bird.position.x), 5.0, 45.0, "along");
}

#[test]
fn fliers_pass_over_a_pictures_walls_and_bounce_off_their_tops() {
    let mut scenario = runners(BOX, "bounce", &mut Dice(0));
    add_picture(&mut scenario, [4, 1], |x, _| x == 2);
    scenario.obstacles.iter_mut().for_each(|walls| walls.height = Some(8.0));
    scenario.set("species.birds.speed", "100").unwrap();
    scenario.species[0].noise = 0.0.into();
    let rows = [([-2.0, 8.2, 0.0], DVec3::X), ([-2.0, 7.8, 0.0], DVec3::X), ([5.0, 11.0, 0.0], DVec3::NEG_Y)];
    place(&mut scenario, 0, rows.map(|(at, heading)| (at.into(), heading)));
    for (bird, expected) in start(&scenario).after(1).iter().zip([[8.0, 8.2, 0.0], [-8.0, 7.8, 0.0], [5.0, 15.0, 0.0]])
    {
        assert_at(bird.position, expected.into(), 0.1, "a flier");
    }
}
