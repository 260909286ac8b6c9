//! What it costs to change a number: by `Simulation::set`, and by keyframes.

use std::time::Instant;

use criterion::{Criterion, SamplingMode};
use driftwing::{Ensemble, Gpu, Result, Runner, Scenario};

const WORLDS: u64 = 256;
/// The sets between two submissions, which are not timed.
const SETS_A_FRAME: u64 = 64;

fn set(criterion: &mut Criterion, gpu: &Gpu) -> Result<()> {
    let mut group = criterion.benchmark_group("set");
    for (name, key, value) in [
        ("vicsek", "species.particles.noise", 40.0),
        ("vicsek", "species.particles.rule.vicsek.radius", 1.0),
        ("cat", "params.detection", 70.0),
        ("ecosystem", "scent.grass.regrow", 0.1),
        ("desert", "species.dragons.rule.alignment.weight", 1.0),
        ("desert", "species.dragons.rule.alignment.radius", 6.0),
    ] {
        let mut runner = Runner::new(gpu, &Scenario::built_in(name)?)?;
        runner.simulation_mut().set(key, value)?;
        group.bench_function(format!("{name} {key}"), |bencher| {
            bencher.iter_custom(|sets| {
                let frames = (0..sets).step_by(SETS_A_FRAME as usize).map(|first| {
                    let began = Instant::now();
                    for nth in first..sets.min(first + SETS_A_FRAME) {
                        let number = value * (0.8 + 0.05 * (nth % 9) as f64);
                        runner.simulation_mut().set(key, number).expect("it is in the key's range");
                    }
                    let (elapsed, mut encoder) = (began.elapsed(), gpu.encoder());
                    runner.simulation_mut().encode_steps(&mut encoder, 0);
                    gpu.submit(encoder).and_then(|_| gpu.wait()).expect("the device works");
                    elapsed
                });
                frames.sum()
            });
        });
    }
    Ok(())
}

fn keyframes(criterion: &mut Criterion, gpu: &Gpu) -> Result<()> {
    let mut group = criterion.benchmark_group("step of 256 worlds");
    group.sampling_mode(SamplingMode::Flat);
    // The noise hardly changes, so that both flock alike, but it has other bits in every step.
    for (name, param) in [("fixed", "200"), ("keyframed", "{ keyframes = [[0, 200], [1000, 201]] }")] {
        let mut world = Scenario::built_in("vicsek")?;
        world.set("params", &format!("{{ noise = {param} }}"))?;
        world.set("species.particles.noise", "noise")?;
        let mut worlds = vec![world; WORLDS as usize];
        worlds.iter_mut().zip(1..).for_each(|(world, seed)| world.seed = seed);
        let mut ensemble = Ensemble::new(&gpu.device, &gpu.queue, &worlds)?;
        let mut run = |steps: u64| {
            let (began, mut encoder) = (Instant::now(), gpu.encoder());
            ensemble.encode_steps(&mut encoder, steps as u32, |_| false);
            let encoding = began.elapsed();
            gpu.submit(encoder).and_then(|_| gpu.wait()).expect("the device works");
            (encoding, began.elapsed())
        };
        run(50);
        group.bench_function(name, |bencher| bencher.iter_custom(|steps| run(steps).1));
        group.bench_function(format!("{name}, the CPU's share"), |bencher| {
            bencher.iter_custom(|steps| run(steps.min(32)).0.mul_f64(steps as f64 / steps.min(32) as f64))
        });
    }
    Ok(())
}

fn main() -> Result<()> {
    let (gpu, mut criterion) = (Gpu::new()?, Criterion::default().sample_size(10).configure_from_args());
    set(&mut criterion, &gpu)?;
    keyframes(&mut criterion, &gpu)?;
    criterion.final_summary();
    Ok(())
}
