//! Timing steps: after a warm-up, and until the GPU has finished.

use std::time::Instant;

use serde::Serialize;

use super::baselines::Baseline;
use crate::gpu::{Timer, allocate};
use crate::render::{Canvas, Shot};
use crate::{Gpu, Result, Runner, Scenario};

/// A timed submission lasts about this long, so that its fixed cost does not count.
const SAMPLE_MILLISECONDS: f64 = 20.0;
const PICTURE: [u32; 2] = [1280, 720];
const MOST_STEPS_IN_A_SAMPLE: f64 = 100.0;

/// One measured job.
#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Row {
    pub name: String,
    pub agents: u32,
    /// The fastest sample.
    pub ms_per_step: f64,
    pub median_ms_per_step: f64,
    pub agent_steps_per_second: f64,
    /// Milliseconds by pass, where the adapter has timestamps.
    pub passes: serde_json::Map<String, serde_json::Value>,
    /// For each agent, at the start.
    pub neighbors: Option<f64>,
    pub candidates: Option<f64>,
    pub memory_bytes: Option<u64>,
    pub scent_bytes: Option<u64>,
    pub over_budget: u64,
}

/// Work that runs a number of steps and waits for them.
pub(super) struct Stopwatch<'a> {
    run: Box<dyn FnMut(u32) -> Result<()> + 'a>,
    batch: u32,
    samples: Vec<f64>,
}

impl<'a> Stopwatch<'a> {
    /// Warms the work up with one step, and sizes its samples by a second.
    pub fn new(mut run: impl FnMut(u32) -> Result<()> + 'a) -> Result<Self> {
        run(1)?;
        let mut watch = Self { run: Box::new(run), batch: 1, samples: Vec::new() };
        watch.sample()?;
        watch.batch = (SAMPLE_MILLISECONDS / watch.best()).clamp(1.0, MOST_STEPS_IN_A_SAMPLE) as u32;
        Ok(watch)
    }

    pub fn of_runner(runner: &'a mut Runner) -> Result<Self> {
        Self::new(move |steps| {
            let mut encoder = runner.gpu().encoder();
            runner.simulation_mut().encode_steps(&mut encoder, steps);
            runner.gpu().submit(encoder)
        })
    }

    pub fn sample(&mut self) -> Result<()> {
        let began = Instant::now();
        (self.run)(self.batch)?;
        self.samples.push(began.elapsed().as_secs_f64() * 1e3 / f64::from(self.batch));
        Ok(())
    }

    /// Milliseconds a step. Other work on the machine only ever adds time, so the best sample is the truest.
    pub fn best(&self) -> f64 {
        self.samples.iter().copied().fold(f64::INFINITY, f64::min)
    }

    /// Times that many steps in all or, without a count, as many as suit the speed.
    pub fn row(mut self, name: &str, agents: u32, steps: Option<u64>) -> Result<Row> {
        let mut left =
            steps.map_or(u64::from(self.batch) * (600.0 / self.best()).clamp(1.0, 24.0) as u64, |steps| steps - 1);
        while left > 0 {
            self.batch = left.min(self.batch.into()) as u32;
            self.sample()?;
            left -= u64::from(self.batch);
        }
        self.samples.sort_by(f64::total_cmp);
        Ok(Row {
            name: name.to_owned(),
            agents,
            ms_per_step: self.best(),
            median_ms_per_step: self.samples[self.samples.len() / 2],
            agent_steps_per_second: f64::from(agents) * 1e3 / self.best(),
            ..Row::default()
        })
    }
}

/// The mean neighbors and candidates of all agents.
pub(super) fn census(runner: &mut Runner) -> Result<[f64; 2]> {
    let metrics = runner.metrics()?;
    let agents = f64::from(runner.simulation().agent_count().max(1));
    let sum = |of: fn(&crate::Metrics) -> f64| metrics.iter().map(|it| of(it) * f64::from(it.count)).sum::<f64>();
    Ok([sum(|it| it.mean_neighbors) / agents, sum(|it| it.mean_candidates) / agents])
}

/// Times the scenario from its start.
pub(crate) fn measure(runner: &mut Runner, name: &str, steps: Option<u64>) -> Result<Row> {
    let [neighbors, candidates] = census(runner)?;
    let (agents, (memory, scent)) = (runner.simulation().agent_count(), runner.simulation().memory());
    let row = Stopwatch::of_runner(runner)?.row(name, agents, steps)?;
    Ok(Row {
        passes: time_passes(runner)?.into_iter().map(|(name, ms)| (name.to_owned(), ms.into())).collect(),
        neighbors: Some(neighbors),
        candidates: Some(candidates),
        memory_bytes: Some(memory),
        scent_bytes: Some(scent),
        over_budget: runner.counters()?.over_budget,
        ..row
    })
}

fn time_passes(runner: &mut Runner) -> Result<Vec<(&'static str, f64)>> {
    let gpu = runner.gpu().clone();
    let mut encoder = gpu.encoder();
    let Some(mut timer) = Timer::start(&gpu.device, &mut encoder) else { return Ok(Vec::new()) };
    runner.simulation_mut().encode_timed(&mut encoder, 1, Some(&mut timer));
    let times = timer.finish(&gpu, &mut encoder);
    gpu.submit(encoder)?;
    gpu.take(times)
}

/// Times whole frames of the scenario's own view.
pub(super) fn measure_drawing(runner: &Runner, name: &str, frames: Option<u64>) -> Result<Row> {
    let (gpu, simulation, format) = (runner.gpu(), runner.simulation(), wgpu::TextureFormat::Rgba8Unorm);
    let picture = allocate(&gpu.device, |allocator| {
        let size = [PICTURE[0], PICTURE[1], 1];
        allocator.texture("picture", size, wgpu::TextureDimension::D2, format, wgpu::TextureUsages::RENDER_ATTACHMENT)
    })?;
    let (picture, shot) =
        (picture.create_view(&wgpu::TextureViewDescriptor::default()), Shot::of(simulation.scenario()));
    let mut canvas = Canvas::new(&gpu.device, &gpu.queue, format)?;
    let paint = |frames| {
        let mut encoder = gpu.encoder();
        (0..frames)
            .try_for_each(|_| canvas.paint(&gpu.queue, &mut encoder, simulation.view(), &shot, &picture, PICTURE))?;
        gpu.submit(encoder)
    };
    Stopwatch::new(paint)?.row(name, simulation.agent_count(), frames)
}

/// Times the textbook step on the scenario, from the same start as the engine's.
pub(crate) fn measure_textbook(gpu: &Gpu, scenario: &Scenario, name: &str, steps: Option<u64>) -> Result<Row> {
    let agents = Runner::new(gpu, scenario)?.agents()?;
    let textbook = Baseline::textbook(gpu, scenario, &agents)?;
    textbook.run(1)?;
    let neighbors: f64 = textbook.boids()?.iter().map(|[_, heading]| f64::from(heading.w)).sum();
    let row = Stopwatch::new(|steps| textbook.run(steps))?.row(name, agents.len() as u32, steps)?;
    Ok(Row { neighbors: Some(neighbors / agents.len().max(1) as f64), ..row })
}
