//! Sun, shadows, sky, scent and a scenario's own images.

use std::collections::BTreeMap;
use std::sync::Arc;

use driftwing::glam::Vec3;
use driftwing::render::Sun;
use driftwing::{Runner, Scenario};
use image::{ImageFormat, Rgb, RgbImage};

use crate::{GPU, color_at, pixel_of, place, shoot, shot, shot_from, start, try_shoot};

const FLAT: &str = "[world]\nsize = [100, 100]\nboundary = \"wrap\"\n";
const BOX: &str = "[world]\nsize = [100, 40, 100]\nboundary = \"wrap\"\n";

#[test]
fn sinking_the_sun_darkens_and_reddens_the_sky() {
    let runner = start(BOX);
    let mut shot = shot_from(&runner, [0.0, 20.0, 0.0], [0.0, 20.0, -50.0]);
    let [noon, sunset, dusk, night] = [80.0, 2.0, -4.0, -20.0].map(|elevation| {
        shot.sun = Sun::new(elevation, 0.0);
        let picture = shoot(&runner, &shot, [96, 54]);
        picture.pixels().map(|pixel| Vec3::from_slice(&pixel.0.map(f32::from))).sum::<Vec3>() / (96.0 * 54.0)
    });
    assert!(sunset.x / sunset.z > 1.15 * noon.x / noon.z, "{noon} then {sunset}");
    assert!(noon.y > sunset.y && sunset.y > dusk.y && dusk.y > night.y && night.y > 10.0);
}

#[test]
fn the_disc_stands_where_the_sun_is() {
    let runner = start(BOX);
    let mut shot = shot_from(&runner, [0.0, 20.0, 0.0], [10.0, 40.0, -30.0]);
    shot.sun = Sun::new(45.0, 30.0);
    let toward = Vec3::new(0.5, 1.0, -0.866);
    let picture = shoot(&runner, &shot, [200, 200]);
    assert!(
        color_at(&picture, pixel_of(&shot.camera, shot.camera.position + toward, [200, 200])).min_element() > 240.0
    );
}

/// Puts the sun 45 degrees high on each side in turn. The ground at `reach` on the opposite side must be darker.
pub fn assert_shadow_follows_the_sun(runner: &Runner, center: Vec3, reach: f32) {
    let mut shot = shot_from(runner, [0.0, 120.0, 60.0], [0.0; 3]);
    for side in [-1.0, 1.0] {
        shot.sun = Sun::new(45.0, 90.0 * side);
        let picture = shoot(runner, &shot, [300, 300]);
        let [lit, shaded] =
            [side, -side].map(|x| color_at(&picture, pixel_of(&shot.camera, center + Vec3::X * x * reach, [300; 2])));
        assert!(shaded.x < lit.x - 25.0, "{shaded} in the shadow, {lit} out of it");
    }
}

#[test]
fn the_shadow_of_a_rock_follows_the_sun() {
    let runner = start(&format!("{FLAT}[[obstacle]]\nshape = \"cylinder\"\ncenter = [0, 20]\nradius = 5\nheight = 30"));
    assert_shadow_follows_the_sun(&runner, Vec3::NEG_Z * 20.0, 16.0);
}

#[test]
fn the_shadow_of_a_creature_follows_the_sun() {
    let walkers = "[[species]]\nname = \"walkers\"\ncount = 0\nspeed = 1\nground = true";
    let floor = BOX.replace("wrap", "bounce");
    let mut runner = start(&format!(
        "{floor}[[species]]\nname = \"it\"\ncount = 1\nspeed = 1\nmodel = \"orb\"\nsize = 12\n{walkers}"
    ));
    place(&mut runner, [(Vec3::new(0.0, 25.0, -20.0), Vec3::X)]);
    assert_shadow_follows_the_sun(&runner, Vec3::NEG_Z * 20.0, 25.0);
}

#[test]
fn scent_shows_where_it_lies_in_its_own_color() {
    for (world, y) in [(FLAT, 0.0), (BOX, 25.0)] {
        let scents = "[[scent]]\nname = \"a\"\ncell = 2\ncolor = \"#00ff00\"\n\
             [[scent]]\nname = \"b\"\ncell = 3\ncolor = \"#0000ff\"";
        let mut runner = start(&format!("{world}{scents}"));
        let spots = [Vec3::new(-25.0, y, 20.0), Vec3::new(30.0, y, -10.0), Vec3::new(-25.0, y, -30.0)];
        let (shot, size) = (shot_from(&runner, [0.0, 130.0, 50.0], [0.0; 3]), [200, 200]);
        let colors = |runner: &Runner| {
            let picture = shoot(runner, &shot, size);
            spots.map(|spot| color_at(&picture, pixel_of(&shot.camera, spot + Vec3::X * 5.0, size)))
        };
        let before = colors(&runner);
        runner.simulation_mut().deposit("a", spots[0], 1e-3, 5.0).unwrap();
        runner.simulation_mut().deposit("b", spots[1], 1e6, 5.0).unwrap();
        runner.run(1).unwrap();
        let [green, blue, none] = colors(&runner);
        assert!(green.y - green.x > before[0].y - before[0].x + 40.0, "{green}");
        assert!(blue.z - blue.x > before[1].z - before[1].x + 40.0, "{blue}");
        assert!(none.distance(before[2]) < 2.0, "{none}");
    }
}

#[test]
fn the_faces_of_the_skybox_meet() {
    let face = |name| {
        image::open(format!("{}/assets/textures/sky-{name}.png", env!("CARGO_MANIFEST_DIR"))).unwrap().into_rgba8()
    };
    let [px, nx, py, pz, nz] = ["px", "nx", "py", "pz", "nz"].map(face);
    let last = px.width() - 1;
    let step = |a: &image::Rgba<u8>, b: &image::Rgba<u8>| (0..4).map(|c| u32::from(a[c].abs_diff(b[c]))).sum::<u32>();
    for (left, right) in [(&pz, &px), (&px, &nz), (&nz, &nx), (&nx, &pz)] {
        let across: u32 = (0..=last).map(|y| step(left.get_pixel(last, y), right.get_pixel(0, y))).sum();
        let inside: u32 = (0..=last).map(|y| step(left.get_pixel(last - 1, y), left.get_pixel(last, y))).sum();
        assert!(across <= 2 * inside + 100, "{across} across a seam, {inside} beside it");
    }
    assert!((0..=last).all(|x| step(py.get_pixel(x, last), pz.get_pixel(x, 0)) < 40));
}

fn with_images(scenery: &str, files: Vec<(String, Vec<u8>)>) -> Runner {
    let files: BTreeMap<_, Arc<[u8]>> = files.into_iter().map(|(name, bytes)| (name, bytes.into())).collect();
    Runner::new(
        &GPU,
        &Scenario::from_parts(&format!("{BOX}[sun]\nelevation = 89\n[scenery]\n{scenery}"), files).unwrap(),
    )
    .unwrap()
}

fn encoded(image: &RgbImage, format: ImageFormat) -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    image.write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

#[test]
fn a_scenario_can_bring_its_own_ground_and_sky() {
    let [red, green, blue] = [[200, 0, 0], [0, 200, 0], [0, 0, 200]].map(Rgb);
    let plain = |color| encoded(&RgbImage::from_pixel(7, 5, color), ImageFormat::Jpeg);
    let panorama = RgbImage::from_fn(64, 32, |x, _| if (24..40).contains(&x) { blue } else { red });
    let files = [
        ("r.jpg", plain(red)),
        ("g.jpg", plain(green)),
        ("b.jpg", plain(blue)),
        ("all.png", encoded(&panorama, ImageFormat::Png)),
    ];
    for sky in [r#"["all.png"]"#, r#"["r.jpg", "r.jpg", "r.jpg", "r.jpg", "r.jpg", "b.jpg"]"#] {
        let runner = with_images(
            &format!("ground = \"g.jpg\"\nsky = {sky}"),
            files.clone().map(|(name, bytes)| (name.into(), bytes)).into(),
        );
        let strongest = |look_at| {
            color_at(&shoot(&runner, &shot_from(&runner, [20.0, 20.0, 0.0], look_at), [9, 9]), [4, 4]).max_position()
        };
        assert_eq!([[90.0, 50.0, 0.0], [20.0, 0.0, 5.0], [20.0, 50.0, -70.0]].map(strongest), [0, 1, 2]);
    }
}

#[test]
fn an_image_that_cannot_be_read_is_named() {
    let mut cut = encoded(&RgbImage::new(40, 40), ImageFormat::Png);
    cut.truncate(50);
    let runner = with_images("ground = \"cut.png\"", vec![("cut.png".into(), cut)]);
    let error = try_shoot(&runner, &shot(&runner), [8, 8]).unwrap_err();
    assert!(error.is_bad_input() && error.to_string().starts_with("scenery.ground: `cut.png`"), "{error}");
}
