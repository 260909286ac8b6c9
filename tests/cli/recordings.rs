//! `record`: its frames, its cameras and ffmpeg.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use crate::support::{FLOCK, Folder, assert_failure, changed_share, succeed};

const SMALL: &str = "--size 96x54";

/// Checks that a frame is the screenshot with these options.
#[track_caller]
fn assert_frame(folder: &Folder, frame: u32, screenshot: &str) {
    folder.run(&format!("screenshot flock.toml {SMALL} -o expected.png {screenshot}"));
    let frame = folder.picture(&format!("frames/frame_{frame:06}.png"));
    assert!(changed_share(&frame, &folder.picture("expected.png")) < 0.001);
}

/// What ffprobe finds on decoding: width, height, frame rate and frames.
fn probe(folder: &Folder, video: &str) -> String {
    let entries = "stream=width,height,r_frame_rate,nb_read_frames";
    let options = ["-v", "error", "-count_frames", "-show_entries", entries, "-of", "csv=p=0"];
    succeed(folder.other_program("ffprobe").args(options).arg(folder.path(video))).trim().to_owned()
}

#[test]
fn frames_follow_simulated_time_and_an_orbit_circles_the_point_looked_at() {
    let folder = Folder::new();
    let view = "--look-at 0,20,0 --camera";
    folder.run(&format!("record flock.toml {SMALL} -o frames --steps 10 --seconds 2 --fps 2 --orbit {view} 0,30,70"));
    assert_eq!(folder.names("frames"), [0, 1, 2, 3].map(|frame| format!("frame_00000{frame}.png")));
    assert_frame(&folder, 1, &format!("--steps 40 {view} 70,30,0"));
}

#[test]
fn the_camera_flies_through_keyframes_unless_told_to_hold_still() {
    let folder = Folder::new();
    let keyframes = "[camera]\nkeyframe = [\
        { time = 0, position = [0, 10, 80], look_at = [0, 20, 0] },\
        { time = 1, position = [60, 50, 80], look_at = [20, 0, 0] }]";
    folder.write("flight.toml", format!("{FLOCK}{keyframes}"));
    let record = format!("record flight.toml {SMALL} -o frames --seconds 1 --fps 2");
    folder.run(&record);
    assert_frame(&folder, 1, "--steps 30 --camera 30,30,80 --look-at 10,10,0");
    folder.run(&format!("{record} --still"));
    assert_frame(&folder, 1, "--steps 30");
}

#[test]
fn a_following_camera_keeps_its_creature_across_the_wrap() {
    let folder = Folder::new();
    let lone = "world = { size = [40, 200, 40], boundary = \"wrap\" }\n\
        species = [{ name = \"lone\", speed = 30, size = 3, spawn = { file = \"lone.csv\" }, color = \"#00ff00\", accent = \"#00ff00\" }]";
    folder.write("lone.toml", lone);
    folder.write("lone.csv", "x,y,z,vx,vy,vz\n0,100,0,30,0,0\n");
    folder.run("record lone.toml --size 160x90 --sun 60 -o frames --seconds 2 --fps 7 --follow lone");
    for name in folder.names("frames") {
        let frame = folder.picture(&format!("frames/{name}"));
        let is_green = |[red, green, blue]: [u8; 3]| green > red.max(blue).saturating_add(30);
        assert!(frame.enumerate_pixels().any(|(x, _, pixel)| (60..100).contains(&x) && is_green(pixel.0)), "{name}");
    }
}

#[test]
fn videos_have_their_size_rate_length_and_colors() {
    let folder = Folder::new();
    let record = "record flock.toml --agents 0 --seconds 0.5 --fps 10";
    for (video, size) in [("a:b.mp4", "96x54"), ("-odd.mp4", "97x55"), ("odd.webm", "97x55"), ("odd.GIF", "97x55")] {
        folder.run(&format!("{record} --size {size} --output={video}"));
        assert_eq!(probe(&folder, video), format!("{},10/1,5", size.replace('x', ",")));
        if !video.ends_with("GIF") {
            let entries = "-v error -of csv=p=0 -show_entries stream=color_space,color_transfer,color_primaries";
            let tags = succeed(folder.other_program("ffprobe").args(entries.split(' ')).arg(folder.path(video)));
            assert_eq!(tags.trim(), "bt709,iec61966-2-1,bt709", "{video}");
        }
        folder.run(&format!("screenshot flock.toml --agents 0 --size {size} -o expected.png"));
        let mut decode = folder.other_program("ffmpeg");
        succeed(decode.arg("-i").arg(folder.path(video)).args(["-y", "-frames:v", "1", "first.png"]));
        assert!(changed_share(&folder.picture("first.png"), &folder.picture("expected.png")) < 0.1, "{video}");
    }
}

#[test]
fn ctrl_c_leaves_a_video_that_plays() {
    let folder = Folder::new();
    let has_begun = |name: &String| name.ends_with(".part") && !folder.bytes(name).is_empty();
    let line = format!("record flock.toml {SMALL} -o stopped.mp4 --seconds 80000");
    let output = folder.signal_when(&line, "INT", || folder.names(".").iter().any(has_begun));
    let frames = probe(&folder, "stopped.mp4").rsplit(',').next().unwrap().to_owned();
    assert_failure(&output, 1, &format!("Interrupted after {frames} of"));
}

#[test]
fn a_missing_or_failing_ffmpeg_ends_with_one_message_and_keeps_the_older_video() {
    let folder = Folder::new();
    fs::create_dir(folder.path("bin")).unwrap();
    folder.write("out.mp4", "older");
    let names = folder.names(".");
    let record = |cause| {
        let mut command = folder.command(&format!("record flock.toml {SMALL} -o out.mp4 --seconds 0.2"));
        assert_failure(&command.env("PATH", folder.path("bin")).output().unwrap(), 1, cause);
        assert_eq!((folder.text("out.mp4"), folder.names(".")), ("older".to_owned(), names.clone()));
    };
    record("needs ffmpeg");
    for (script, cause) in [
        ("echo Unknown encoder >&2; exit 1", "Unknown encoder"),
        ("/bin/cat >/dev/null; echo Out of luck >&2; exit 3", "Out of luck"),
        ("/bin/cat >/dev/null", "wrote nothing"),
    ] {
        folder.write("script", format!("#!/bin/sh\n{script}\n"));
        // A copy by another process is never open for writing in this one, where a fork could keep it busy.
        succeed(folder.other_program("cp").args(["script", "bin/ffmpeg"]));
        fs::remove_file(folder.path("script")).unwrap();
        fs::set_permissions(folder.path("bin/ffmpeg"), fs::Permissions::from_mode(0o755)).unwrap();
        record(cause);
    }
}
