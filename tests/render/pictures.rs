//! Sizes, refusals and repeatability.

use driftwing::glam::{Vec2, Vec3};
use driftwing::render::{Camera, Photographer};
use driftwing::{Error, Gpu, Runner, Scenario, wgpu};

use crate::{
    GPU, GREEN, color_at, green_pixels, perceptual, pixel_of, place, shoot, shot, shot_from, start, try_shoot, within,
};

fn green_flock(width: f64, count: u32) -> String {
    let size = format!("[{width}, {}, {width}]", width * 0.4);
    format!(
        "[world]\nsize = {size}\nboundary = \"wrap\"\n[[species]]\nname = \"it\"\ncount = {count}\nspeed = 1\n{GREEN}\n"
    )
}

#[test]
fn an_odd_size_shows_the_flock_the_ground_and_the_sky() {
    let runner = start(&green_flock(300.0, 2000));
    let picture = shoot(&runner, &shot(&runner), [1001, 563]);
    assert_eq!(picture.dimensions(), (1001, 563));
    let (sky, ground) = (color_at(&picture, [20, 5]), color_at(&picture, [20, 555]));
    assert!(sky.z > sky.x && ground.x > ground.z + 20.0, "{sky} above {ground}");
    assert!(green_pixels(&picture).len() > 2000);
}

#[test]
fn no_size_is_skewed() {
    let mut runner = start(&(green_flock(100.0, 1) + "model = \"orb\"\nsize = 1"));
    let spot = Vec3::new(6.0, 24.0, 0.0);
    place(&mut runner, [(spot, Vec3::X)]);
    let shot = shot_from(&runner, [0.0, 20.0, 30.0], [0.0, 20.0, 0.0]);
    assert_eq!(shoot(&runner, &shot, [1, 1]).dimensions(), (1, 1));
    for size in [[1001, 563], [333, 601], [3840, 2160]] {
        let picture = shoot(&runner, &shot, size);
        assert_eq!(picture.dimensions(), size.into());
        let (green, expected) = (green_pixels(&picture), pixel_of(&shot.camera, spot, size));
        assert!(!green.is_empty() && green.iter().all(|&pixel| within(pixel, expected, size[1] / 40)), "at {size:?}");
    }
}

#[test]
fn the_scenery_scales_with_the_world() {
    let [small, large] = [10.0, 100_000.0].map(|width| {
        let runner = start(&green_flock(width, 100));
        shoot(&runner, &shot(&runner), [320, 180])
    });
    let difference = perceptual::difference(&small, &large);
    assert!(difference.mean < 0.3 && green_pixels(&large).len() > 50, "{difference:?}");
}

#[test]
fn one_state_gives_one_picture() {
    // Thousands that lie over each other would show any change in the order of drawing.
    let toml =
        "[world]\nsize = [50, 50]\nboundary = \"wrap\"\n[[species]]\nname = \"it\"\ncount = 6000\nspeed = 1\nsize = 2";
    let (one, other) = (start(toml), start(toml));
    let first = shoot(&one, &shot(&one), [200, 150]);
    assert!(first == shoot(&one, &shot(&one), [200, 150]));
    assert!(first == shoot(&other, &shot(&other), [200, 150]));
}

#[test]
fn the_async_forms_take_the_same_picture() {
    let runner = start(&green_flock(100.0, 50));
    let (shot, size) = (shot(&runner), [96, 64]);
    let picture = pollster::block_on(async {
        let mut photographer = Photographer::new_async(&GPU).await?;
        photographer.shoot_async(runner.simulation().view(), &shot, size).await
    });
    let picture = picture.unwrap();
    assert!(picture == shoot(&runner, &shot, size) && !green_pixels(&picture).is_empty());
}

#[test]
fn what_cannot_be_drawn_is_refused() {
    let runner = start(&green_flock(100.0, 1));
    let mut shot = shot(&runner);
    assert!(matches!(try_shoot(&runner, &shot, [0, 10]), Err(Error::Input(_))));
    for size in [[1_000_000, 1], [u32::MAX; 2], [16_000; 2]] {
        assert!(matches!(try_shoot(&runner, &shot, size), Err(Error::TooLarge(_))));
    }
    shot.camera.position.x = f32::NAN;
    assert!(matches!(try_shoot(&runner, &shot, [8, 8]), Err(Error::Input(_))));
}

#[test]
fn a_camera_may_look_straight_down_or_at_itself() {
    let runner = start(&green_flock(100.0, 0));
    let down = color_at(&shoot(&runner, &shot_from(&runner, [20.0, 30.0, 0.0], [20.0, 0.0, 0.0]), [9, 9]), [4, 4]);
    assert!(down.x > down.z + 20.0, "{down}");
    let ahead = color_at(&shoot(&runner, &shot_from(&runner, [0.0, 30.0, 0.0], [0.0, 30.0, 0.0]), [30, 30]), [2, 2]);
    assert!(ahead.element_sum() > 200.0, "{ahead}");
}

#[test]
fn a_ray_passes_through_its_pixel() {
    let camera = Camera::new(Vec3::new(3.0, 9.0, 4.0), Vec3::new(-2.0, 1.0, 0.0));
    let (origin, direction) = camera.ray(Vec2::new(0.5, -0.25), 2.0);
    assert!(within(pixel_of(&camera, origin + direction * 7.0, [800, 400]), [600, 250], 1));
}

#[test]
fn more_agents_than_a_binding_holds_are_refused() {
    // WebGPU's default limits, but for bindings that hold the simulation's arrays and not the renderer's.
    let required_limits = wgpu::Limits { max_storage_buffer_binding_size: 1 << 20, ..Default::default() };
    // On GL, two devices of one adapter share a context, and so would disturb the other tests.
    let own = Gpu::new().unwrap();
    let asked = own.adapter.request_device(&wgpu::DeviceDescriptor { required_limits, ..Default::default() });
    let mut gpu = own.clone();
    (gpu.device, gpu.queue) = pollster::block_on(asked).unwrap();
    let mut photographer = Photographer::new(&gpu).unwrap();
    let mut try_count = |count| {
        let runner = Runner::new(&gpu, &Scenario::from_toml(&green_flock(100.0, count)).unwrap()).unwrap();
        photographer.shoot(runner.simulation().view(), &shot(&runner), [16, 16])
    };
    let error = try_count(45_000).unwrap_err();
    assert!(matches!(&error, Error::TooLarge(text) if text.contains("43690")), "{error}");
    assert!(try_count(10).is_ok());
}
