//! With births, deaths and kills in play, one seed gives the same bits however the run is cut up, packed or resumed.

use driftwing::{Ensemble, Gpu, Runner, Scenario, Snapshot};

fn everything() -> Scenario {
    Scenario::from_toml(include_str!("everything.toml")).unwrap()
}

/// Runs each batch as one submission, and looks at everything in between.
fn after(runner: &mut Runner, batches: &[u32]) -> (Vec<u8>, Vec<Option<f32>>) {
    let gpu = runner.gpu().clone();
    for &steps in batches {
        runner.metrics().and(runner.measures()).and(runner.life_events()).unwrap();
        let mut encoder = gpu.encoder();
        runner.simulation_mut().encode_steps(&mut encoder, steps);
        gpu.submit(encoder).unwrap();
    }
    (runner.snapshot().unwrap().to_bytes(), runner.measures().unwrap())
}

#[test]
fn batching_and_resuming_change_no_bit() {
    let mut runner = Runner::new(&Gpu::new().unwrap(), &everything()).unwrap();
    let whole = after(&mut runner, &[30]);
    let counters = runner.counters().unwrap();
    assert!(counters.births > 500 && counters.deaths > 500 && counters.refused_births > 500, "{counters:?}");
    assert!(runner.metrics().unwrap()[0].caught > 100 && !counters.not_finite);
    for batches in [&[1; 30][..], &[0, 7, 0, 1, 22]] {
        runner.simulation_mut().restart(&everything()).unwrap();
        assert!(after(&mut runner, batches) == whole, "in batches of {batches:?}");
    }
    runner.simulation_mut().restart(&everything()).unwrap();
    let partway = after(&mut runner, &[13]);
    let mut resumed = Runner::resume(runner.gpu(), &Snapshot::from_bytes(&partway.0).unwrap()).unwrap();
    assert!(after(&mut resumed, &[]) == partway && after(&mut resumed, &[17]) == whole);
}

#[test]
fn packing_changes_no_bit() {
    let mut scenarios = vec![everything(); 3];
    scenarios[1].seed = 9;
    for (key, value) in [("params.appetite", "1"), ("params.sight", "3"), ("species.wolves.die", "fat < 0.3")] {
        scenarios[2].set(key, value).unwrap();
    }
    let gpu = Gpu::new().unwrap();
    let (mut ensemble, mut encoder) = (Ensemble::new(&gpu.device, &gpu.queue, &scenarios).unwrap(), gpu.encoder());
    ensemble.encode_steps(&mut encoder, 25, |step| step % 4 == 0);
    let packed = [0, 1, 2].map(|world| {
        (ensemble.read_columns(&mut encoder, world).unwrap(), ensemble.read_measures(&mut encoder, world).unwrap())
    });
    gpu.submit(encoder).unwrap();
    let mut runner = Runner::new(&gpu, &scenarios[0]).unwrap();
    for (scenario, (columns, measures)) in scenarios.iter().zip(packed) {
        runner.simulation_mut().restart(scenario).unwrap();
        runner.run(25).unwrap();
        assert!(gpu.take(columns).unwrap() == runner.columns().unwrap());
        assert_eq!(gpu.take(measures).unwrap(), runner.measures().unwrap());
    }
}
