//! The commands and flags of release 0.1.0.
//!
//! NEVER EDIT THIS FILE. It stands for the scripts that users wrote for that release. If it fails, mend the program.

use std::process::Command;

const SCENARIO_OPTIONS: &str = "--seed 3 --agents 10 --set world.size=[900,500] --set seed=2 --adapter any";
const FRAMING: &str = "--steps 2 --size 64x48 --sun -5 --receptors --full-detail";
const CAMERA: &str = "--camera -1,20,3 --look-at -4,0,0";
const OUTPUTS: &str = "--state s.csv --field a=a.npy --field b=b.npy --metrics m.csv --trajectory t.npy --ply points \
                       --every 2 --save s.ckpt --save-every 4";

/// The exit status, the output and the messages of the program, run in an empty folder.
fn run(line: &str) -> (Option<i32>, String, String) {
    let folder = tempfile::tempdir().unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_driftwing"));
    let output = command.args(line.split_whitespace()).current_dir(folder.path()).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code(), text(output.stdout), text(output.stderr))
}

/// A command that gets as far as looking for its missing input has accepted all of its flags.
#[track_caller]
fn assert_accepted(line: &str, missing: &str) {
    let (status, _, messages) = run(line);
    assert!(status == Some(2) && messages.contains(missing) && !messages.contains("Usage:"), "{line}: {messages}");
}

#[test]
fn every_flag_of_the_commands_that_take_a_scenario_is_accepted() {
    let can_resume = [
        "view --paused --size 640x480".to_owned(),
        format!("screenshot -o a.png {FRAMING} {CAMERA}"),
        "screenshot --output a.jpg".to_owned(),
        format!("record -o frames --seconds 0.5 --fps 12.5 --still {FRAMING} {CAMERA}"),
        "record --output frames --orbit --seconds 1".to_owned(),
        "record -o frames --orbit -90 --seconds 1".to_owned(),
        "record -o frames --follow --seconds 1".to_owned(),
        "record -o frames --follow birds --seconds 1".to_owned(),
        "record -o frames --keyframes --seconds 1".to_owned(),
        format!("run --steps 4 --json {OUTPUTS}"),
    ];
    let others = [
        "sweep --vary seed=1,2 --vary agents=5,6 --seeds 2 --steps 4 --every 2 -o a.csv --shard 0/2",
        "sweep --merge a.csv b.csv --steps 4 --output all.csv",
        "bench --steps 4 --seconds 1.5 --textbook --json",
        "check",
    ];
    for line in can_resume.iter().map(String::as_str).chain(others) {
        assert_accepted(&format!("{line} {SCENARIO_OPTIONS} absent.toml"), "absent.toml");
    }
    for line in &can_resume {
        assert_accepted(&format!("{line} --resume absent.ckpt"), "absent.ckpt");
    }
}

#[test]
fn the_flags_of_the_long_commands_are_accepted() {
    for line in
        ["bench --ratios", "bench --ratios custom", "validate vicsek couzin flies wolves march desert --plots p"]
    {
        let (status, _, messages) = run(&format!("{line} --adapter absent-adapter"));
        assert!(status != Some(0) && messages.contains("absent-adapter"), "{line}: {messages}");
        assert!(!messages.contains("Usage:"), "{line}: {messages}");
    }
}

#[test]
fn the_short_commands_print_their_results() {
    let shells = ["bash", "zsh", "fish", "elvish", "powershell"].map(|shell| format!("completions {shell}"));
    let lines = [("list", "desert"), ("show cat", "[world]"), ("schema", "\"properties\""), ("help run", "--steps")];
    let flags = ["--version", "-V", "--help", "-h"].into_iter().chain(shells.iter().map(String::as_str));
    for (line, expected) in lines.into_iter().chain(flags.map(|line| (line, "driftwing"))) {
        let (status, output, messages) = run(line);
        assert!(status == Some(0) && output.contains(expected), "{line}: {output}{messages}");
    }
    let (status, output, messages) = run("adapters");
    assert!(status == Some(0) && !output.is_empty(), "{messages}");
}

#[test]
fn a_run_reports_the_same_keys() {
    let (status, output, messages) = run("run vicsek --agents 20 --steps 3 --json");
    assert_eq!(status, Some(0), "{messages}");
    let report: serde_json::Value = serde_json::from_str(&output).unwrap();
    assert_eq!(["step", "agents", "over_budget"].map(|key| report[key].as_u64()), [Some(3), Some(20), Some(0)]);
    assert!(["hash", "adapter", "backend"].iter().all(|key| report[key].is_string()), "{report}");
    assert!(report["ms_per_step"].is_number(), "{report}");
}
