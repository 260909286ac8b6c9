//! What culling and levels of detail save in the default view of `desert`, and what they change in the picture.
//! Then what the same flock costs as a model of 5,000 triangles, or as the GLB file that `MODEL` names.
//! `WARM_UP` replaces the scenario's steps before the picture.

#[path = "../examples/reef/fish.rs"]
mod fish;
#[path = "../tests/render/perceptual.rs"]
mod perceptual;

use std::error::Error;
use std::time::{Duration, Instant};

use criterion::{Criterion, SamplingMode};
use driftwing::mesh::Gltf;
use driftwing::render::{Frame, Photographer, Renderer, Shot, Target};
use driftwing::{Gpu, Result, Runner, Scenario, SimView, wgpu};

const SIZE: [u32; 2] = [1280, 720];

/// A pass like the window's, in which only the creatures are drawn.
struct CreaturePass {
    gpu: Gpu,
    renderer: Renderer,
    color: wgpu::TextureView,
    depth: wgpu::TextureView,
}

impl CreaturePass {
    fn new(gpu: &Gpu) -> Result<Self> {
        let mut target = Target::new(wgpu::TextureFormat::Rgba8Unorm, wgpu::TextureFormat::Depth32Float);
        target.samples = 4;
        let [color, depth] = [target.color_format, target.depth_format].map(|format| {
            let texture = gpu.device.create_texture(&wgpu::TextureDescriptor {
                label: None,
                size: wgpu::Extent3d { width: SIZE[0], height: SIZE[1], depth_or_array_layers: 1 },
                mip_level_count: 1,
                sample_count: target.samples,
                dimension: wgpu::TextureDimension::D2,
                format,
                usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
                view_formats: &[],
            });
            texture.create_view(&Default::default())
        });
        Ok(Self { gpu: gpu.clone(), renderer: Renderer::new(&gpu.device, &gpu.queue, &target)?, color, depth })
    }

    /// The time to cull the creatures and draw them and their shadows, until the GPU has finished.
    fn time(&mut self, mut view: SimView<'_>, frame: &Frame) -> Result<Duration> {
        view.scents = &[];
        let start = Instant::now();
        let mut encoder = self.gpu.encoder();
        self.renderer.prepare(&self.gpu.queue, &mut encoder, view, frame)?;
        let ops = wgpu::Operations::default();
        let color = wgpu::RenderPassColorAttachment { view: &self.color, depth_slice: None, resolve_target: None, ops };
        let depth_ops = Some(wgpu::Operations { load: wgpu::LoadOp::Clear(1.0), store: wgpu::StoreOp::Store });
        let depth = wgpu::RenderPassDepthStencilAttachment { view: &self.depth, depth_ops, stencil_ops: None };
        self.renderer.draw_creatures(&mut encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(color)],
            depth_stencil_attachment: Some(depth),
            ..Default::default()
        }));
        self.gpu.submit(encoder)?;
        Ok(start.elapsed())
    }
}

/// The seconds that all threads of this process have run, where the system tells. On a software adapter that is the
/// work of drawing, and unlike the clock it does not depend on what else the machine does.
fn cpu_seconds() -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/stat").ok()?;
    let ticks = status.rsplit(") ").next()?.split(' ').skip(11).take(2).map(|field| field.parse::<f64>().ok());
    Some(ticks.sum::<Option<f64>>()? / 100.0)
}

/// Draws the flock in turn with its dragons and with the loaded model.
fn compare_models(gpu: &Gpu, dragons: SimView<'_>, frame: &Frame) -> Result<(), Box<dyn Error>> {
    const ROUNDS: u32 = 8;
    let model = match std::env::var_os("MODEL") {
        Some(file) => std::fs::read(file)?,
        None => fish::fish(63, 40)?.to_bytes()?,
    };
    let mut scenario = dragons.scenario.clone();
    scenario.files.insert("model.glb".into(), model.into());
    scenario.set("species.dragons.model", "model.glb")?;
    let mut loaded = dragons;
    loaded.scenario = &scenario;
    let mut runs = [(dragons, CreaturePass::new(gpu)?, 0.0, 0.0), (loaded, CreaturePass::new(gpu)?, 0.0, 0.0)];
    // The first round loads the models and compiles the pipelines.
    for round in 0..=ROUNDS {
        for (view, pass, clock, cpu) in &mut runs {
            let (before, weight) = (cpu_seconds(), f64::from(round.min(1)) * 1e3 / f64::from(ROUNDS));
            *clock += weight * pass.time(*view, frame)?.as_secs_f64();
            *cpu += weight * cpu_seconds().zip(before).map_or(f64::NAN, |(after, before)| after - before);
        }
    }
    let triangles = Gltf::open("model.glb", &scenario.files)?.triangles()?.len();
    println!("dragons against a model of {triangles} triangles, mean of {ROUNDS}, interleaved");
    for (name, dragons, model) in [("clock", runs[0].2, runs[1].2), ("CPU time", runs[0].3, runs[1].3)] {
        println!("{name}: {dragons:.1} ms and {model:.1} ms, 1 to {:.2}", model / dragons);
    }
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    let gpu = Gpu::new()?;
    let scenario = Scenario::built_in("desert")?;
    let mut runner = Runner::new(&gpu, &scenario)?;
    runner.run(std::env::var("WARM_UP").map_or(Ok(scenario.scenery.warm_up.into()), |steps| steps.parse())?)?;
    let simulation = runner.simulation();
    let mut shot = Shot::of(&scenario);
    let usual = Frame::new(shot.camera.lens(SIZE[0] as f32 / SIZE[1] as f32), shot.sun, SIZE);
    let mut full = usual;
    full.full_detail = true;

    compare_models(&gpu, simulation.view(), &usual)?;

    let mut pass = CreaturePass::new(&gpu)?;
    let mut best = [Duration::MAX; 2];
    for _ in 0..3 {
        for (best, frame) in best.iter_mut().zip([&usual, &full]) {
            *best = pass.time(simulation.view(), frame)?.min(*best);
        }
    }
    let mut photographer = Photographer::new(&gpu)?;
    let seen = photographer.shoot(simulation.view(), &shot, SIZE)?;
    shot.full_detail = true;
    let difference = perceptual::difference(&seen, &photographer.shoot(simulation.view(), &shot, SIZE)?);
    println!("{} at {}x{}, best of 3, interleaved", gpu.adapter.get_info().name, SIZE[0], SIZE[1]);
    println!("creatures: {:.1?} culled and in levels of detail, {:.1?} all in full detail", best[0], best[1]);
    println!("ratio: 1 to {:.1}", best[1].div_duration_f64(best[0]));
    println!(
        "color difference (CIE76; 2.3 is just noticeable): mean {:.2}, 99th percentile {:.2}",
        difference.mean, difference.high
    );

    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    let mut group = criterion.benchmark_group("creatures");
    group.sampling_mode(SamplingMode::Flat);
    for (name, frame) in [("levels of detail", &usual), ("full detail", &full)] {
        group.bench_function(name, |bencher| {
            bencher.iter(|| pass.time(simulation.view(), frame).expect("it drew before"))
        });
    }
    group.finish();
    criterion.final_summary();
    Ok(())
}
