//! Measures of order, summed on the GPU so that only a few kilobytes come back.

use glam::{DVec3, Vec4};

use super::Simulation;
use super::uniforms::{shader, wgsl};
use super::wiring::Wiring;
use crate::gpu::{Dispatch, Groups, JoinedShader, Readback, Region, allocate};
use crate::{Result, Scenario};

const SHARE_BYTES: u64 = 64;
const AGENTS_IN_A_SHARE: u32 = 64;
const MOST_SHARES: u32 = 4096;
/// The tally's counters before the first species' losses.
const COUNTERS_BEFORE_LOSSES: usize = 2;

/// One species at one step. Agents that are switched off do not count.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Metrics {
    /// The step.
    pub step: u64,
    /// Its agents.
    pub count: u32,
    /// The length of the mean heading, from 0 to 1.
    pub polarization: f64,
    /// The length of the mean cross product of the unit offset from the species' center and the heading.
    pub angular_momentum: f64,
    /// Units a second.
    pub mean_speed: f64,
    /// The neighbors of the first rule with the largest radius.
    pub mean_neighbors: f64,
    /// The candidates examined to find those neighbors.
    pub mean_candidates: f64,
    /// Its losses since step 0.
    pub caught: u64,
}

pub(super) fn metrics_shader(scenario: &Scenario) -> JoinedShader {
    shader("metrics", scenario, &[wgsl!("metrics")])
}

pub(super) struct MetricPasses {
    dispatches: Vec<Dispatch>,
    /// For each species, its partial sums and its census.
    results: Vec<[wgpu::Buffer; 2]>,
}

impl MetricPasses {
    fn new(wiring: &mut Wiring<'_>) -> Result<Self> {
        let (scenario, state) = (wiring.scenario, wiring.state);
        let shader = metrics_shader(scenario);
        let mut passes = Self { dispatches: Vec::new(), results: Vec::new() };
        for (species, span) in state.roster.spans.iter().enumerate() {
            let threads = span.len().div_ceil(AGENTS_IN_A_SHARE).clamp(1, MOST_SHARES).next_multiple_of(64);
            let [shares, census, center] = allocate(&wiring.kernels.device, |allocator| {
                [u64::from(threads) * SHARE_BYTES, 16, 16].map(|bytes| allocator.storage("metrics", bytes))
            })?;
            let own = [("shares", (&shares).into()), ("census", (&census).into()), ("center", (&center).into())];
            for (entry, threads) in [("sum_motion", threads), ("find_center", 1), ("sum_swirl", threads)] {
                let mut dispatch = wiring.over_species(species, &shader, entry, &own)?;
                dispatch.groups = Groups::threads(threads);
                passes.dispatches.push(dispatch);
            }
            if let Some(kernel) = state.subject(scenario, species).census()? {
                passes.dispatches.push(kernel.wire(wiring, "count_neighbors", &own)?);
            }
            passes.results.push([shares, census]);
        }
        Ok(passes)
    }
}

impl Simulation {
    /// Each species' metrics, in the scenario's order. Counting the neighbors costs about as much as a step.
    pub fn read_metrics(&mut self, encoder: &mut wgpu::CommandEncoder) -> Result<Readback<Vec<Metrics>>> {
        let run = &mut self.run;
        let passes = match run.passes.metrics.take() {
            Some(passes) => passes,
            None => MetricPasses::new(&mut run.wiring(&mut self.kernels))?,
        };
        run.settle();
        run.write_clock();
        passes.results.iter().for_each(|[_, census]| run.script.clear(census));
        run.passes.sort.write(&run.state.sort, &mut run.script);
        run.script.run_all(&passes.dispatches);
        run.script.encode(&self.kernels.device, encoder, None);

        let mut regions = vec![Region::first(&run.state.tally, super::state::CATCH_COUNT_OFFSET)];
        regions.extend(passes.results.iter().flatten().map(Region::whole));
        let step = run.step;
        let readback = Readback::new(&self.kernels.device, encoder, &regions, move |parts| {
            let counters: Vec<u64> = bytemuck::pod_collect_to_vec(parts[0]);
            let each = parts[1..].chunks_exact(2).zip(&counters[COUNTERS_BEFORE_LOSSES..]);
            each.map(|(parts, &caught)| Metrics { step, caught, ..total(parts[0], parts[1]) }).collect()
        });
        run.passes.metrics = Some(passes);
        Ok(readback)
    }
}

/// Adds up the `Sums` of `metrics.wgsl`.
fn total(shares: &[u8], census: &[u8]) -> Metrics {
    let (mut heading, mut swirl, mut count, mut speed) = (DVec3::ZERO, DVec3::ZERO, 0.0, 0.0);
    for [first, second, _, fourth] in bytemuck::pod_collect_to_vec::<u8, [Vec4; 4]>(shares) {
        heading += first.truncate().as_dvec3();
        count += f64::from(first.w);
        speed += f64::from(second.w);
        swirl += fourth.truncate().as_dvec3();
    }
    let [neighbors, candidates] = bytemuck::pod_read_unaligned::<[u64; 2]>(&census[..16]);
    let mean = |sum: f64| sum / count.max(1.0);
    Metrics {
        count: count as u32,
        polarization: mean(heading.length()).min(1.0),
        angular_momentum: mean(swirl.length()).min(1.0),
        mean_speed: mean(speed),
        mean_neighbors: mean(neighbors as f64),
        mean_candidates: mean(candidates as f64),
        ..Metrics::default()
    }
}
