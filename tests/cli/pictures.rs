//! `screenshot`, and the program with no command and no display.

use image::RgbImage;

use crate::support::{Folder, changed_share, stderr};

fn mean_color(picture: &RgbImage, rows: std::ops::Range<u32>) -> [f64; 3] {
    let pixels: Vec<_> = picture.enumerate_pixels().filter(|(_, y, _)| rows.contains(y)).collect();
    [0, 1, 2]
        .map(|channel| pixels.iter().map(|(.., pixel)| f64::from(pixel[channel])).sum::<f64>() / pixels.len() as f64)
}

#[test]
fn an_odd_size_shows_the_flock_the_ground_and_the_sky() {
    let folder = Folder::new();
    let view = "screenshot flock.toml --size 1001x563 --steps 5 --sun 50 --camera -20,20,-90 --look-at 0,20,0";
    assert_eq!(folder.run(&format!("{view} -o flock.png")), "flock.png\n");
    folder.run(&format!("{view} -o empty.png --agents 0"));
    let (flock, empty) = (folder.picture("flock.png"), folder.picture("empty.png"));
    assert_eq!(flock.dimensions(), (1001, 563));
    let ([sky_red, _, sky_blue], [sand_red, _, sand_blue]) = (mean_color(&flock, 0..60), mean_color(&flock, 500..563));
    assert!(sky_blue > sky_red + 10.0 && sand_red > sand_blue + 10.0);
    assert!((0.002..0.5).contains(&changed_share(&flock, &empty)));
}

#[test]
fn a_sun_below_the_horizon_darkens_a_jpeg() {
    let folder = Folder::new();
    let [noon, night] = [80, -12].map(|sun| {
        folder.run(&format!("screenshot flock.toml --size 64x36 --sun {sun} -o sun.JPG"));
        mean_color(&folder.picture("sun.JPG"), 0..36).iter().sum::<f64>()
    });
    assert!(folder.bytes("sun.JPG").starts_with(&[0xff, 0xd8]) && night < noon / 2.0);
}

#[test]
fn with_no_command_and_no_display_it_renders_a_new_png_and_says_where() {
    let folder = Folder::new();
    folder.write("driftwing-desert.png", "older");
    let output = folder.command("").output().unwrap();
    assert!(output.status.success() && stderr(&output).contains("driftwing-desert-2.png"), "{}", stderr(&output));
    assert_eq!(folder.picture("driftwing-desert-2.png").dimensions(), (1280, 720));
    assert_eq!(folder.text("driftwing-desert.png"), "older");
}
