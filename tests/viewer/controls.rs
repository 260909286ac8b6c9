//! The keyboard and the mouse.

use crate::desktop::Desktop;
use crate::picture::{center, changed, creatures, mean, part, share_near};
use crate::scenes::{self, FLOCK, FROM_ABOVE};

#[test]
fn the_window_flies_turns_dims_pauses_resizes_and_exits() {
    let mut desktop = Desktop::showing(FLOCK, "--size 400x240");
    let first = desktop.picture();
    desktop.wait_for_picture("the flock to move", |now| creatures(now) != creatures(&first));
    desktop.xdo("key space x h");
    let start = desktop.settled();

    desktop.xdo("keydown w");
    desktop.wait_for_picture("W to move the view", |now| changed(now, &start) > 0.05);
    desktop.xdo("keyup w key Home");
    assert_eq!(changed(&desktop.settled(), &start), 0.0);
    desktop.xdo("key w");
    assert!(creatures(&desktop.settled()).len() > creatures(&start).len(), "W flies toward the flock");

    desktop.xdo("key Home mousemove 200 120 mousedown 1 mousemove 260 120 mouseup 1");
    assert!(center(&desktop.settled())[0] < center(&start)[0] - 25.0, "a drag to the right turns to the right");

    desktop.xdo("key Home key --repeat 23 minus");
    let (noon, dusk) = (mean(&start), mean(&desktop.settled()));
    assert!(dusk.iter().sum::<f64>() < 0.9 * noon.iter().sum::<f64>(), "{dusk:?} is no darker than {noon:?}");
    assert!(dusk[0] / dusk[2] > 1.05 * noon[0] / noon[2], "{dusk:?} is no redder than {noon:?}");

    let paused = desktop.settled();
    desktop.xdo("key --repeat 10 period");
    assert_ne!(creatures(&desktop.settled()), creatures(&paused), "a full stop steps");

    desktop.xdo("windowsize WINDOW 500 300");
    desktop
        .wait_for_picture("the new corner", |now| now.width() == 500 && mean(&part(now, [480, 280, 20, 20]))[0] > 5.0);
    desktop.exit();
}

fn right_drag_gathers_the_flies(size: &str, camera: &str) {
    let mut desktop = Desktop::showing(&scenes::flies(size, camera), "--size 240x240");
    desktop.xdo("key h");
    let gathered = |picture: &_| share_near(picture, [150.0, 100.0], 40.0);
    desktop.wait_for_picture("scattered flies", |now| creatures(now).len() > 50 && gathered(now) < 0.3);
    desktop.xdo("mousemove 130 120 mousedown 3 mousemove 150 100");
    desktop.wait_for_picture("gathered flies", |now| gathered(now) > 0.8);
    desktop.xdo("mouseup 3");
    desktop.exit();
}

#[test]
fn right_drag_gathers_the_flies_in_a_flat_world() {
    right_drag_gathers_the_flies("[240, 240]", FROM_ABOVE);
}

#[test]
fn right_drag_gathers_the_flies_in_a_box() {
    right_drag_gathers_the_flies("[200, 160, 120]", "position = [0, 80, 280]\nlook_at = [0, 80, 0]\nfov = 50");
}

#[test]
fn the_cat_follows_the_pointer_takes_the_keys_and_can_be_removed() {
    let mut desktop = Desktop::showing(&scenes::cat(), "--size 240x240");
    desktop.xdo("key h mousemove 100 100 mousemove 60 180");
    desktop.wait_for_picture("the cat at the pointer", |now| share_near(now, [60.0, 180.0], 25.0) > 0.9);
    desktop.xdo("key Tab keydown w");
    desktop.wait_for_picture("the cat at the top", |now| center(now)[1] < 50.0 && center(now)[0] < 90.0);
    desktop.xdo("keyup w key y");
    desktop.wait_for_picture("no cat", |now| creatures(now).is_empty());
    desktop.xdo("key y");
    desktop.wait_for_picture("the cat again", |now| !creatures(now).is_empty());
    desktop.exit();
}

#[test]
fn the_cat_runs_back_to_its_path_when_the_pointer_leaves_the_world() {
    let path = "[[path]]\nname = 'home'\npoints = [[0, 0], [1, 0]]";
    let scene =
        format!("steps_per_second = 5\n{}\n{path}", scenes::cat().replace("position = [0, 0]", "path = 'home'"));
    let mut desktop = Desktop::showing(&scene, "--size 240x240 --paused");
    // A step of 20 units is 17 pixels, and the world ends 17 pixels from the window's edge.
    let mut x_after = |script: &str| {
        desktop.xdo(script);
        center(&desktop.settled())[0]
    };
    let home = x_after("key h");
    let away = x_after("mousemove 100 120 mousemove 34 120 key --repeat 7 period");
    let returning = x_after("mousemove 2 120 key --repeat 2 period");
    let back = x_after("key --repeat 6 period");
    assert!(
        away < 45.0 && (55.0..90.0).contains(&returning) && (back - home).abs() < 8.0,
        "{away}, {returning}, {back}"
    );
    desktop.exit();
}

#[test]
fn a_ride_keeps_its_creature_across_the_wrap() {
    let lone = FLOCK.replace("count = 40", "count = 1").replace("speed = 20", "speed = 900").replace("bounce", "wrap");
    let lone = lone.replace("\"wrap\"", "[\"wrap\", \"bounce\", \"wrap\"]");
    let mut desktop = Desktop::showing(&lone, "--size 240x160 --paused");
    desktop.xdo("key h");
    let far = creatures(&desktop.settled()).len();
    desktop.xdo("key f");
    assert!(creatures(&desktop.settled()).len() > 3 * far.max(10));
    // In these 60 steps it flies more than twice the width of the world.
    for _ in 0..6 {
        desktop.xdo("key --repeat 10 period");
        assert!(share_near(&desktop.settled(), [120.0, 80.0], 70.0) > 0.5);
    }
    desktop.exit();
}

#[test]
fn an_azerty_keyboard_flies_by_position_and_still_moves_the_sun() {
    let mut desktop = Desktop::new();
    desktop.xdo("key shift");
    assert!(desktop.command("setxkbmap", "fr").status().expect("setxkbmap comes with Xvfb").success());
    desktop.write("scene.toml", FLOCK);
    desktop.open(&mut desktop.driftwing("view scene.toml --size 300x200 --paused"));
    desktop.xdo("key h");
    let start = desktop.settled();
    desktop.xdo("key w");
    assert_eq!(changed(&desktop.settled(), &start), 0.0);
    desktop.xdo("key z");
    assert!(creatures(&desktop.settled()).len() > creatures(&start).len());

    desktop.xdo("key Home key --repeat 24 minus");
    let mut light = mean(&desktop.settled())[1];
    assert!(light < mean(&start)[1]);
    for plus in ["plus", "equal", "KP_Add"] {
        desktop.xdo(&format!("key {plus}"));
        let before = std::mem::replace(&mut light, mean(&desktop.settled())[1]);
        assert!(light > before, "{plus} did not raise the sun");
    }
    desktop.exit();
}

#[test]
fn the_camera_stops_when_another_window_takes_the_focus() {
    let mut desktop = Desktop::showing(FLOCK, "--size 300x200 --paused");
    let start = desktop.settled();
    desktop.xdo("keydown s");
    desktop.wait_for_picture("S to move the view", |now| changed(now, &start) > 0.05);
    desktop.xdo("windowfocus ROOT");
    let stopped = desktop.settled();
    desktop.xdo("keyup s windowfocus --sync WINDOW");
    assert_eq!(changed(&desktop.settled(), &stopped), 0.0);
    desktop.exit();
}
