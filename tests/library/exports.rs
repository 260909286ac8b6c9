//! Tables, arrays, point clouds, checkpoints and a run's series.

use std::fs;

use driftwing::export::{self, Outputs};
use driftwing::scenario::Overrides;
use driftwing::{Event, Gpu, Scenario, Start, Warning};

use crate::support::{assert_refused, go_on, read_array, start, stop_if, straight};

#[test]
fn single_files_hold_the_state() {
    let (folder, scenario) = (tempfile::tempdir().unwrap(), straight());
    let path = |name: &str| folder.path().join(name);
    let mut runner = start(&scenario);
    runner.run(4).unwrap();
    let agents = runner.agents().unwrap();

    export::write_state(path("state.csv"), &scenario, &agents).unwrap();
    let expected = "id,species,x,y,vx,vy\n0,pair,-8.0,20.0,2.0,0.0\n1,pair,30.0,-3.0,0.0,2.0\n";
    assert_eq!(fs::read_to_string(path("state.csv")).unwrap().replace("-0.0", "0.0"), expected);

    export::write_metrics(path("metrics.csv"), &scenario, &[runner.metrics().unwrap()]).unwrap();
    let metrics = fs::read_to_string(path("metrics.csv")).unwrap();
    assert!(metrics.starts_with("step,time,species,count,polarization,") && metrics.contains("\n4,1,pair,2,0.7071"));

    export::write_ply(path("points.ply"), &scenario, 4, &agents).unwrap();
    let cloud = fs::read(path("points.ply")).unwrap();
    let (header, vertices) = cloud.split_at(cloud.len() - 2 * 32);
    assert!(header.ends_with(b"end_header\n"));
    assert_eq!(vertices[32..44], *[30f32, -3.0, 0.0].map(f32::to_le_bytes).as_flattened());

    export::write_field(path("puff.npy"), &runner.field("puff").unwrap()).unwrap();
    let (shape, densities) = read_array(path("puff.npy"));
    let strongest = (0..densities.len()).max_by(|&a, &b| densities[a].total_cmp(&densities[b]));
    // The source at [55, -25] is in the cell [15, 2].
    assert_eq!((shape, strongest), (vec![20, 10], Some(15 * 10 + 2)));
}

#[test]
fn arrays_of_any_shape_can_be_read_back() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("array.npy");
    for (shape, values) in [(vec![], vec![7.0]), (vec![0, 3], vec![]), (vec![1; 32], vec![0.5])] {
        export::write_npy(&path, &shape, &values).unwrap();
        assert_eq!(read_array(&path), (shape.iter().map(|&length| length as u64).collect(), values));
    }
}

#[test]
fn the_state_hash_is_fnv_1a_of_positions_and_velocities() {
    let agents = start(&straight()).agents().unwrap();
    let floats = agents.iter().flat_map(|it| [it.position.to_array(), it.velocity.to_array()]).flatten();
    let bytes = floats.flat_map(f32::to_le_bytes);
    let hash =
        bytes.fold(14_695_981_039_346_656_037, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(1_099_511_628_211));
    assert_eq!(export::state_hash(&agents), format!("{hash:016x}"));
}

#[test]
fn a_stopped_run_keeps_its_samples_and_resumes_to_the_same_bits() {
    let folder = tempfile::tempdir().unwrap();
    let mut outputs = Outputs::default();
    outputs.trajectory = Some(folder.path().join("trajectory.npy"));
    outputs.save = Some(folder.path().join("checkpoint"));
    outputs.every = 2;
    let stop_at_four = |event| stop_if(matches!(event, Event::Steps { done: 4, total: 100, .. }));
    let summary = export::run(&mut start(&straight()), 100, &outputs, stop_at_four).unwrap();
    assert_eq!((summary.step, summary.stopped, summary.agents), (4, true, 2));
    let positions = [0.0, 1.0, 2.0].map(|distance| [-10.0 + distance, 20.0, 30.0, -5.0 + distance]).concat();
    assert_eq!(read_array(outputs.trajectory.unwrap()), (vec![3, 2, 2], positions));

    let (checkpoint, none) = (outputs.save.unwrap(), Overrides::default());
    assert_refused(Start::resume(&checkpoint, Some("vicsek"), &none), "another scenario");
    let mut resumed = Start::resume(&checkpoint, None, &none).unwrap().runner(&Gpu::new().unwrap()).unwrap();
    let rest = export::run(&mut resumed, 6, &Outputs::default(), go_on).unwrap();
    let unbroken = export::run(&mut start(&straight()), 10, &Outputs::default(), go_on).unwrap();
    assert_eq!((rest.step, rest.stopped, rest.hash), (10, false, unbroken.hash));
}

#[test]
fn sampled_neighbors_are_reported_once_and_progress_reaches_its_total() {
    let crowded = Overrides::default().with("world.neighbor_budget", 16).with("world.size", "[3, 3]");
    let mut runner = start(&Scenario::load("vicsek", &crowded).unwrap());
    let mut events = Vec::new();
    let summary = export::run(&mut runner, 3, &Outputs::default(), |event| {
        events.push(event);
        stop_if(false)
    });
    assert!(summary.unwrap().over_budget > 0);
    let warnings = events.iter().filter(|it| matches!(it, Event::Warning(Warning::OverBudget { budget: 16, .. })));
    assert_eq!(warnings.count(), 1);
    assert!(events.iter().any(|event| matches!(event, Event::Steps { done: 3, total: 3, .. })));
}

#[test]
fn bad_arguments_are_refused_and_write_nothing() {
    let (folder, scenario) = (tempfile::tempdir().unwrap(), straight());
    let path = folder.path().join("out");
    let mut runner = start(&scenario);
    let mut agents = runner.agents().unwrap();
    agents[1].species = 1;
    assert_refused(export::write_state(&path, &scenario, &agents), "agent 1");
    assert_refused(export::write_ply(&path, &scenario, 0, &agents), "agent 1");
    assert_refused(export::write_metrics(&path, &scenario, &[Vec::new()]), "0 species");
    assert_refused(export::write_npy(&path, &[2, 3], &[0.0; 5]), "shape [2, 3]");
    assert_refused(export::write_npy(&path, &[usize::MAX, 2], &[]), "shape");
    assert_refused(export::write_npy(path.join("within"), &[0], &[]), "does not exist");

    let mut run = |steps, change: &dyn Fn(&mut Outputs)| {
        let mut outputs = Outputs::default();
        outputs.state = Some(path.clone());
        change(&mut outputs);
        export::run(&mut runner, steps, &outputs, go_on)
    };
    assert_refused(run(u64::MAX, &|_| ()), "`steps`");
    assert_refused(run(1, &|outputs| outputs.every = 0), "`every`");
    assert_refused(run(1, &|outputs| outputs.save_every = Some(5)), "`save`");
    assert_refused(
        run(1, &|outputs| outputs.fields.push(("pufff".into(), "puff.npy".into()))),
        "the scenario has puff",
    );
    assert_refused(run(1, &|outputs| outputs.metrics = Some(path.clone())), "`state` and `metrics` both name");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
}

#[test]
fn a_resumed_run_appends_to_its_series() {
    let folder = tempfile::tempdir().unwrap();
    let (trajectory, checkpoint) = (folder.path().join("trajectory.npy"), folder.path().join("checkpoint"));
    let mut outputs = Outputs::default();
    (outputs.trajectory, outputs.save, outputs.every) = (Some(trajectory.clone()), Some(checkpoint.clone()), 4);
    let mut runner = start(&straight());
    export::run(&mut runner, 5, &outputs, go_on).unwrap();
    outputs.append = true;
    assert_refused(export::run(&mut runner, 3, &outputs, go_on), "`resumed_from`");
    outputs.resumed_from = Some(checkpoint);
    export::run(&mut runner, 3, &outputs, go_on).unwrap();
    let positions = [[-10.0, 20.0, 30.0, -5.0], [-8.0, 20.0, 30.0, -3.0], [-6.0, 20.0, 30.0, -1.0]];
    assert_eq!(read_array(trajectory), (vec![3, 2, 2], positions.concat()));
}
