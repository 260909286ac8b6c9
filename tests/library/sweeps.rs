//! Plans, rows in memory, resumable files and merging.

use std::fs;

use driftwing::sweep::{self, Plan, Shard, SweepFile};
use driftwing::{Event, Gpu, Scenario};

use crate::support::{assert_refused, go_on, stop_if, straight};

fn plan() -> Plan {
    let mut scenario = straight();
    scenario.seed = 5;
    Plan::builder(scenario, 4).vary("species.pair.speed", [2, 3]).seeds(2).batch(2).build().unwrap()
}

#[test]
fn rows_come_in_the_order_asked_for_and_hold_the_known_means() {
    let rows = sweep::run(&Gpu::new().unwrap(), &plan(), &[3, 0], go_on).unwrap();
    let labels: Vec<_> = rows.iter().map(|row| (row.run, &*row.values[0], row.seed, &*row.species)).collect();
    assert_eq!(labels, [(3, "3", 6, "pair"), (0, "2", 5, "pair")]);
    for (row, speed) in rows.iter().zip([3.0, 2.0]) {
        // The mean of two unit headings at right angles has the length √½.
        assert!((row.means.polarization - 0.5f64.sqrt()).abs() < 1e-5, "{row:?}");
        assert!((row.means.mean_speed - speed).abs() < 1e-5 && row.means.count == 2.0, "{row:?}");
    }
}

#[test]
fn resuming_adding_rows_and_merging_all_give_the_same_file() {
    let (folder, gpu, plan) = (tempfile::tempdir().unwrap(), Gpu::new().unwrap(), plan());
    let path = |name: &str| folder.path().join(name);
    let open = |name, shard| SweepFile::open(path(name), &plan, shard).unwrap();

    let stop_after_two = |event| stop_if(matches!(event, Event::Runs { done: 2, total: 4, .. }));
    open("resumed.csv", Shard::ALL).run(&gpu, stop_after_two).unwrap();
    let mut resumed = open("resumed.csv", Shard::ALL);
    assert_eq!(resumed.pending(), [2, 3]);
    resumed.run(&gpu, go_on).unwrap();
    let rows = sweep::run(&gpu, &plan, &plan.runs(Shard::ALL), go_on).unwrap();
    assert_eq!((resumed.rows().unwrap(), resumed.pending()), (rows.clone(), Vec::new()));

    let mut even = open("even.csv", Shard::new(0, 2).unwrap());
    assert_refused(even.add(&rows), "another sweep or shard");
    even.add(&[rows[2].clone(), rows[0].clone()]).unwrap();
    even.add(&rows[..1]).unwrap();
    assert_eq!(fs::read_to_string(path("even.csv")).unwrap().lines().count(), 3);
    assert_refused(sweep::merge(&plan, &[path("even.csv")], path("merged.csv")), "2 of 4 runs");
    open("odd.csv", "1/2".parse().unwrap()).run(&gpu, go_on).unwrap();
    sweep::merge(&plan, &[path("odd.csv"), path("even.csv")], path("merged.csv")).unwrap();
    assert_eq!(fs::read(path("merged.csv")).unwrap(), fs::read(path("resumed.csv")).unwrap());

    let longer = Plan::builder(plan.base().clone(), 6).axis(plan.axes()[0].clone()).seeds(2).build().unwrap();
    assert_refused(SweepFile::open(path("merged.csv"), &longer, Shard::ALL), "different sweep");
    assert_refused(SweepFile::open(path("longer.csv"), &longer, Shard::ALL).unwrap().add(&rows), "another sweep");
}

/// Version 0.1.0 wrote the file, as shard 0/2 of `sweep scenario.toml --vary world.neighbor_budget=512,1024 --seeds 2
/// --steps 4 --every 2`.
#[test]
fn a_table_of_the_first_release_resumes() {
    let (folder, fixtures) = (tempfile::tempdir().unwrap(), concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures"));
    let path = folder.path().join("sweep.csv");
    fs::copy(format!("{fixtures}/format-1/sweep.csv"), &path).unwrap();
    let scenario = Scenario::from_file(format!("{fixtures}/format-1/scenario.toml")).unwrap();
    let plan = Plan::builder(scenario, 4).vary("world.neighbor_budget", [512, 1024]).seeds(2).every(2).build();
    assert_eq!(SweepFile::open(&path, &plan.unwrap(), Shard::ALL).unwrap().pending(), [1, 3]);
}

#[test]
fn a_bad_plan_is_refused_without_an_adapter() {
    let builder = || Plan::builder(straight(), 4);
    assert_refused(Plan::builder(straight(), 0).build(), "`steps`");
    assert_refused(builder().seeds(0).build(), "`seeds`");
    assert_refused(builder().every(0).build(), "`every`");
    assert_refused(builder().vary("seed", [1, 2]).build(), "`seeds` varies the seed");
    assert_refused(builder().vary("species.pair.speed", [0; 0]).build(), "one or more");
    assert_refused(builder().vary("species.pair.speed", ["1", "1.0"]).build(), "twice");
    assert_refused(builder().vary("species.pair.speed", [1, 2]).seeds(500_001).build(), "`seeds` 500000 would fit");
    assert_refused(builder().vary("species.pair.noise", [1, -5]).build().unwrap().check(&[0, 1]), "noise");
    assert_refused(plan().scenario(4), "from 0 to 3");
    assert_refused(Shard::new(0, 0), "no shard 0 of 0");
}
