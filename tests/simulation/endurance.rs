//! Long runs.

use crate::harness::*;
use crate::obstacles::assert_clear_of_obstacles;
use crate::repeatability::everything;

const ALONE: &str = "DRIFTWING_TEST_ALONE";

/// Kilobytes of this process that are in memory. A software adapter's buffers are among them.
fn resident() -> u64 {
    let text = std::fs::read_to_string("/proc/self/status").unwrap();
    let line = text.lines().find_map(|line| line.strip_prefix("VmRSS:")).unwrap();
    line.trim_end_matches("kB").trim().parse().unwrap()
}

#[test]
fn twenty_five_thousand_steps_of_every_rule_stay_sound_with_memory_level() {
    if std::env::var_os(ALONE).is_none() {
        // Other tests would move the figure for memory, so this one runs again in a process of its own.
        let name = std::thread::current().name().unwrap().to_owned();
        let mut command = std::process::Command::new(std::env::current_exe().unwrap());
        let output = command.args(["--exact", &name, "--nocapture"]).env(ALONE, "1").output().unwrap();
        let text = String::from_utf8_lossy(&output.stdout) + String::from_utf8_lossy(&output.stderr);
        println!("{text}");
        assert!(output.status.success() && text.contains("1 passed"));
        return;
    }
    let (mut sim, mut memory) = (start(&everything()), Vec::new());
    for _ in 0..100 {
        sim.run(250).unwrap();
        assert_clear_of_obstacles(&mut sim, "a long run");
        assert!(sim.densities("trail").values.iter().all(|density| (0.0..=2.0).contains(density)));
        assert!(sim.metrics().unwrap().iter().all(|metrics| metrics.angular_momentum.is_finite()));
        memory.extend(cfg!(target_os = "linux").then(resident));
    }
    assert_eq!(sim.simulation().step(), 25_000);
    assert!(sim.metrics().unwrap()[0].caught > 100);
    let peak = |from: usize, count: usize| memory.iter().skip(from).take(count).copied().max().unwrap_or(0);
    let (early, late) = (peak(0, 30), peak(70, 30));
    println!("resident memory: {early} kB early, {late} kB late");
    // That is under 240 bytes a step.
    assert!(late <= early + 4000);
}

#[test]
fn a_runner_cuts_a_long_run_into_bounded_submissions() {
    let mut sim = start(&scene(&[10.0, 10.0], "wrap", &species("mote", 1, "speed = 1", "")));
    assert_eq!(sim.run_batch(0).unwrap(), 0);
    // How far they grow depends on the clock, so the unit tests of `pacer.rs` take them to the cap with made-up times.
    let batches = [(); 12].map(|()| sim.run_batch(u64::MAX).unwrap());
    assert!(batches.iter().all(|steps| (1..=256).contains(steps)), "{batches:?}");
    assert_eq!(sim.simulation().step(), batches.iter().sum::<u64>());
}

#[test]
fn a_batch_longer_than_one_schedule_changes_no_bit() {
    let tables = "[[scent]]\nname = 'musk'\ncell = 2\nwind = [0.37, 0.1]\nhalf_life = 9
                  [[path]]\nname = 'round'\nclosed = true\npoints = [[0, 0], [3, 1], [-2, 4]]
                  [[actor]]\nname = 'cat'\npath = 'round'\nspeed = 1\nemit = [{ scent = 'musk', rate = 5 }]";
    let scenario = scene(&[10.0, 10.0], "wrap", &(species("mote", 3, "speed = 1;noise = 9", "") + tables));
    let [mut whole, mut in_parts] = [(); 2].map(|()| start(&scenario));
    let mut encoder = whole.gpu().encoder();
    whole.edit().encode_steps(&mut encoder, 2100);
    whole.gpu().submit(encoder).unwrap();
    in_parts.run(2100).unwrap();
    assert!(whole.bits() == in_parts.bits());
}
