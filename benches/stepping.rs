//! A whole step of the stress flocks, and of the built-in scenarios that lean on other kernels.

use criterion::{Criterion, SamplingMode, Throughput};
use driftwing::{Gpu, Result, Runner, Scenario};

fn main() -> Result<()> {
    let gpu = Gpu::new()?;
    let stress = |name| Scenario::from_file(format!("{}/tests/scenarios/{name}.toml", env!("CARGO_MANIFEST_DIR")));
    let scenarios = [
        ("box", stress("stress-3d")?),
        ("flat", stress("stress-2d")?),
        ("nearest", Scenario::built_in("hunt")?),
        ("scent", Scenario::built_in("trails")?),
        ("desert", Scenario::built_in("desert")?),
    ];

    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    let mut group = criterion.benchmark_group("step");
    group.sampling_mode(SamplingMode::Flat);
    for (name, scenario) in scenarios {
        let mut runner = Runner::new(&gpu, &scenario)?;
        group.throughput(Throughput::Elements(runner.simulation().agent_count().into()));
        group.bench_function(name, |bencher| {
            // Flocks gather as they run, so every sample times the same early steps.
            bencher.iter_custom(|steps| {
                runner.simulation_mut().restart(&scenario).and_then(|()| runner.run(1)).expect("it started before");
                let began = std::time::Instant::now();
                runner.run(steps).expect("it ran before");
                began.elapsed()
            });
        });
    }
    group.finish();
    criterion.final_summary();
    Ok(())
}
