//! Ctrl-C, kills, full disks, closed pipes and exhausted memory. A lost device is tested in `src/export/run/job.rs`.

use crate::support::{FOREVER, Folder, assert_failure};

const OUTPUTS: [&str; 4] = ["s.csv", "m.csv", "t.npy", "c"];
const FLAGS: &str = "--state s.csv --metrics m.csv --trajectory t.npy --save c";

fn with_older_files() -> Folder {
    let folder = Folder::new();
    OUTPUTS.iter().for_each(|name| folder.write(name, "older"));
    folder
}

fn assert_untouched(folder: &Folder) {
    assert!(OUTPUTS.iter().all(|name| folder.bytes(name) == b"older"));
    assert_eq!(folder.names("."), with_older_files().names("."));
}

#[test]
fn ctrl_c_leaves_the_outputs_of_a_run_of_that_length() {
    for signal in ["INT", "TERM", "HUP"] {
        let (stopped, planned) = (with_older_files(), Folder::new());
        let line = |steps| format!("run flock.toml --steps {steps} {FLAGS} --ply points --every 3 --json");
        let output = stopped.signal_when(&line(FOREVER), signal, || stopped.names("points").len() > 3);
        assert_failure(&output, 1, "Interrupted");
        let summary: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
        planned.run(&line(summary["step"].as_u64().unwrap()));
        for name in ["s.csv", "m.csv", "t.npy"] {
            assert!(stopped.bytes(name) == planned.bytes(name), "{name}");
        }
        assert_eq!(stopped.summary("run --resume c --steps 0")["hash"], summary["hash"]);
        assert_eq!(stopped.names("points").len(), planned.names("points").len());
        let (older, others): (Vec<_>, Vec<_>) =
            stopped.names(".").into_iter().partition(|name| name.contains(".old-1"));
        assert!(older.len() == OUTPUTS.len() && older.iter().all(|name| stopped.bytes(name) == b"older"));
        older.iter().for_each(|name| assert_failure(&output, 1, &format!("now in {name}")));
        assert_eq!(others, planned.names("."));
    }
}

#[test]
fn outputs_stream_to_disk_and_a_kill_leaves_the_older_files() {
    let folder = with_older_files();
    let is_large_draft = |name: &String| folder.path(name).metadata().is_ok_and(|draft| draft.len() > 100_000);
    let line = format!("run flock.toml --steps {FOREVER} {FLAGS}");
    folder.signal_when(&line, "KILL", || folder.names(".").iter().any(is_large_draft));
    assert!(OUTPUTS.iter().all(|name| folder.bytes(name) == b"older"));
}

/// A limit on file size fails a write part of the way, as a full disk does.
#[test]
fn a_disk_that_fills_leaves_the_older_files() {
    let folder = with_older_files();
    let flock = "flock.toml --agents 20000 --set world.size=[600,400,600]";
    for (line, file) in [
        (format!("run {flock} --steps {FOREVER} --state s.csv --trajectory t.npy --save c"), "t.npy"),
        (format!("run {flock} --steps 1 --state s.csv"), "s.csv"),
        (format!("run {flock} --steps 1 --save c"), "c: "),
    ] {
        let output = folder.limited("-f 200", &line).env("MESA_SHADER_CACHE_DISABLE", "true").output().unwrap();
        assert_failure(&output, 1, file);
        assert_untouched(&folder);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn one_output_on_a_full_disk_does_not_cost_the_others() {
    let folder = Folder::new();
    let output = folder.command("run flock.toml --steps 2 --save /dev/full --state s.csv").output().unwrap();
    assert_failure(&output, 1, "No space left");
    assert_eq!(folder.rows("s.csv").len(), 200);
}

#[test]
fn a_closed_pipe_ends_with_one_message() {
    let folder = Folder::new();
    for line in ["list", "show desert", "schema", "completions zsh", "run flock.toml --steps 1 --json --state s.csv"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        assert_failure(&folder.command(line).stdout(writer).output().unwrap(), 1, "Broken pipe");
    }
    assert_eq!(folder.rows("s.csv").len(), 200);
}

/// A software adapter's memory is the process's own, which a limit on address space exhausts.
#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs Mesa's software drivers; `scripts/test mesa` runs it"]
fn exhausted_gpu_memory_ends_with_one_message() {
    let folder = with_older_files();
    let scents: Vec<String> = (0..8).map(|index| format!("{{ name = \"s{index}\", cell = 1 }}")).collect();
    let scenario = crate::support::FLOCK.replace("[60, 40, 60]", "[310, 310, 310]");
    folder.write("flock.toml", format!("scent = [{}]\n{scenario}", scents.join(", ")));
    let mut command = folder.limited("-v 1500000", &format!("run flock.toml --steps 1 --adapter llvmpipe {FLAGS}"));
    command.envs([("WGPU_BACKEND", "vulkan"), ("LP_NUM_THREADS", "1"), ("MALLOC_ARENA_MAX", "1")]);
    assert_failure(&command.output().unwrap(), 1, "memory");
    assert_untouched(&folder);
}
