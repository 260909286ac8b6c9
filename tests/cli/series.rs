//! Series across checkpoints: kills, `--append`, and the older series of a resumed run.

use std::fs;
use std::time::Duration;

use crate::support::{FOREVER, Folder, assert_failure, stderr, wait_for};

const SERIES: &str = "--metrics m.csv --trajectory t.npy --ply points";

/// The name and the bytes of every file of the three series.
fn series(folder: &Folder) -> Vec<(String, Vec<u8>)> {
    let clouds = folder.names("points").into_iter().filter(|name| !name.starts_with('.'));
    let names = clouds.map(|name| format!("points/{name}")).chain(["m.csv".to_owned(), "t.npy".to_owned()]);
    names.map(|name| (name.clone(), folder.bytes(&name))).collect()
}

#[track_caller]
fn assert_unbroken(folder: &Folder, steps: u64, every: u64) {
    let unbroken = Folder::new();
    unbroken.run(&format!("run flock.toml --steps {steps} --every {every} {SERIES}"));
    let (found, expected) = (series(folder), series(&unbroken));
    assert_eq!(found.len(), expected.len());
    for (found, expected) in found.iter().zip(&expected) {
        assert!(found == expected, "{} is not the unbroken run's {}", found.0, expected.0);
    }
}

/// The step in the checkpoint `c`, which follows its header.
fn saved_step(folder: &Folder) -> Option<u64> {
    fs::read(folder.path("c")).ok().map(|bytes| u64::from_le_bytes(bytes[24..32].try_into().unwrap()))
}

#[test]
fn a_run_that_is_killed_again_and_again_gives_the_series_of_an_unbroken_one() {
    let mut seed = 2024u64;
    let mut random = |below: u64| {
        seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (seed >> 33) % below
    };
    for (every, save_every) in [(1, 1), (3, 7), (5, 2), (1, 40)] {
        let folder = Folder::new();
        let options = format!("{SERIES} --every {every} --save c --save-every {save_every}");
        for kill in 0..7 {
            let start = if kill == 0 { "flock.toml" } else { "--resume c --append" };
            let before = saved_step(&folder);
            let mut child = folder.command(&format!("run {start} --steps {FOREVER} {options}")).spawn().unwrap();
            // Some kills come while the run starts, and the others after it has saved.
            let is_early = kill % 4 == 3;
            wait_for(&mut child, || is_early || saved_step(&folder) != before);
            std::thread::sleep(Duration::from_micros(random(if is_early { 400_000 } else { 60_000 })));
            child.kill().unwrap();
            let output = child.wait_with_output().unwrap();
            assert_eq!(output.status.code(), None, "{}", stderr(&output));

            let samples = saved_step(&folder).unwrap() / every + 1;
            assert!(folder.array("t.npy").0[0] >= samples);
            assert!(folder.text("m.csv").matches('\n').count() as u64 > 2 * samples);
            assert!(series(&folder).len() as u64 - 2 >= samples);
        }
        let (step, more) = (saved_step(&folder).unwrap(), random(10));
        folder.run(&format!("run --resume c --append --steps {more} {options}"));
        assert_unbroken(&folder, step + more, every);
    }
}

#[test]
fn appending_drops_what_came_after_the_checkpoint() {
    let folder = Folder::new();
    folder.run(&format!("run flock.toml --steps 7 --every 2 {SERIES} --save c"));
    folder.run(&format!("run --resume c --steps 13 --every 2 {SERIES} --append"));
    assert_unbroken(&folder, 20, 2);
    folder.write("m.csv", folder.text("m.csv") + "22,0.36,bir");
    folder.run(&format!("run --resume c --steps 3 --every 2 {SERIES} --append"));
    assert_unbroken(&folder, 10, 2);
}

#[test]
fn series_start_after_the_warm_up_and_outlast_a_kill() {
    let (folder, unbroken) = (Folder::new(), Folder::new());
    let options = "--every 3 --fields puff=f.npy --metrics m.csv --ply points --save c";
    let start = format!("run straight.toml --set scenery.warm_up=10 --warm-up {options}");
    let mut child = folder.command(&format!("{start} --steps {FOREVER} --save-every 4")).spawn().unwrap();
    wait_for(&mut child, || saved_step(&folder).is_some_and(|step| step > 16));
    child.kill().unwrap();
    child.wait().unwrap();
    let step = saved_step(&folder).unwrap();
    assert!(folder.array("f.npy").0[0] > (step - 10) / 3);
    folder.run(&format!("run --resume c --append --steps 5 {options}"));
    assert_eq!(unbroken.summary(&format!("{start} --steps {}", step - 5))["step"], step + 5);
    assert!(["f.npy", "m.csv"].iter().all(|name| folder.bytes(name) == unbroken.bytes(name)));

    let samples = (step - 5) / 3 + 1;
    let (shape, densities) = folder.array("f.npy");
    assert_eq!(shape, [samples, 20, 10]);
    for (sample, step) in [10, 13, 16].into_iter().enumerate() {
        assert_eq!(folder.rows("m.csv")[sample]["step"], step.to_string());
        // 2 a step, in the one cell of area 100 that holds (55, -25).
        assert!((densities[sample * 200 + 15 * 10 + 2] - 0.02 * step as f32).abs() < 1e-4);
    }
    assert!(folder.path("points/points_000000.ply").exists());
    folder.refuses("run straight.toml --steps 1 --fields smoke=f.npy", "--fields smoke=f.npy");
    folder.refuses("run straight.toml --steps 1 --fields puff=f.npy --field puff=f.npy", "--fields");
}

#[test]
fn a_series_of_another_run_is_refused_and_nothing_changes() {
    let folder = Folder::new();
    folder.run(&format!("run flock.toml --steps 5 --every 2 {SERIES} --save c"));
    let others = "--metrics other.csv --trajectory other.npy --ply other";
    folder.run(&format!("run flock.toml --set species.gnats.noise=31 --steps 8 --every 2 {others}"));
    folder.run(&format!("run --resume c --steps 4 --every 2 {SERIES} --append"));
    folder.write("short.csv", &folder.bytes("m.csv")[..200]);
    let before = (series(&folder), folder.bytes("other.csv"), folder.bytes("other.npy"), folder.names("other"));
    for (from, to, cause) in [
        ("m.csv", "other.csv", "another run"),
        ("t.npy", "other.npy", "another run"),
        ("points", "other", "another run"),
        ("m.csv", "pair.csv", "another run"),
        ("m.csv", "short.csv", "cut off"),
        ("t.npy", "absent.npy", "is missing"),
        ("m.csv", "/dev/stdout", "cannot be read back"),
        ("--every 2", "--every 1", "--every 2, not 1"),
    ] {
        let options = format!("--every 2 {SERIES}").replace(from, to);
        folder.refuses(&format!("run --resume c --steps 1 --append {options}"), cause);
    }
    assert!(before == (series(&folder), folder.bytes("other.csv"), folder.bytes("other.npy"), folder.names("other")));
}

#[test]
fn a_checkpoint_with_no_record_knows_its_series_by_the_sample_of_its_step() {
    let folder = Folder::new();
    folder.run("run flock.toml --steps 4 --save c");
    folder.run("run flock.toml --seed 8 --steps 4 --save other");
    folder.run(&format!("run flock.toml --steps 8 --every 2 {SERIES}"));
    for option in ["--metrics m.csv", "--trajectory t.npy", "--ply points"] {
        folder.refuses(&format!("run --resume other --steps 2 --every 2 --append {option}"), "another run");
    }
    folder.refuses(&format!("run --resume c --steps 2 --every 3 --append {SERIES}"), "no sample to compare");
    folder.run(&format!("run --resume c --steps 2 --every 2 --append {SERIES}"));
    assert_unbroken(&folder, 6, 2);
}

#[test]
fn without_append_the_older_series_are_set_aside() {
    let folder = Folder::new();
    folder.run(&format!("run flock.toml --steps 3 {SERIES} --save c"));
    folder.write("m.old-1.csv", "taken");
    folder.write("points/notes.txt", "mine");
    let older = ["m.csv", "t.npy", "points/points_000003.ply"].map(|name| folder.bytes(name));
    let output = folder.command(&format!("run --resume c --steps 1 {SERIES}")).output().unwrap();
    for name in ["m.old-2.csv", "t.old-1.npy", "points.old-1"] {
        assert_failure(&output, 0, name);
    }
    assert!(older == ["m.old-2.csv", "t.old-1.npy", "points.old-1/points_000003.ply"].map(|name| folder.bytes(name)));
    assert_eq!((folder.text("m.old-1.csv").as_str(), folder.names("points.old-1").len()), ("taken", 4));
    assert_eq!(folder.names("points"), ["notes.txt", "points_000003.ply", "points_000004.ply"]);
    assert_eq!(folder.rows("m.csv")[0]["step"], "3");
}

#[test]
fn a_run_that_filled_the_disk_goes_on_from_its_last_checkpoint() {
    let folder = Folder::new();
    let options = format!("{SERIES} --save c --save-every 10");
    let mut limited = folder.limited("-f 200", &format!("run flock.toml --steps {FOREVER} {options}"));
    assert_failure(&limited.env("MESA_SHADER_CACHE_DISABLE", "true").output().unwrap(), 1, "t.npy");
    let step = saved_step(&folder).unwrap();
    assert_eq!(folder.array("t.npy").0, [step + 1, 200, 3]);
    folder.run(&format!("run --resume c --append --steps 15 {options}"));
    assert_unbroken(&folder, step + 15, 1);
}

#[test]
fn a_series_that_is_being_written_is_not_appended_to() {
    let folder = Folder::new();
    let line = format!("run flock.toml --steps {FOREVER} --metrics m.csv --save c --save-every 5");
    let mut first = folder.command(&line).spawn().unwrap();
    wait_for(&mut first, || folder.path("c").exists());
    let second = folder.command("run --resume c --steps 1 --metrics m.csv --append").output().unwrap();
    first.kill().unwrap();
    first.wait().unwrap();
    assert_failure(&second, 2, "another job is writing");
}
