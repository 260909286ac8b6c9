//! Measures of order, summed on the GPU so that only a few kilobytes come back.

use glam::{DVec3, Vec4};

use super::builder::PassBuilder;
use super::counters::{CounterBuffer, FIRST_CAUGHT};
use super::search::{Search, SortPasses};
use super::shaders::scenario_shader;
use super::steering::SpeciesKernel;
use crate::error::Result;
use crate::gpu::{CommandList, Dispatch, Groups, Readback, Region, Shader, allocate};
use crate::model::Model;

const SUMS_BYTES: u64 = 64;
const AGENTS_A_THREAD: u32 = 64;
const MOST_THREADS: u32 = 4096;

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

pub(super) fn shader(model: &Model) -> Shader {
    scenario_shader(model, "metrics")
}

pub(super) struct MetricPasses {
    dispatches: Vec<Dispatch>,
    /// For each species, its partial sums and its census.
    results: Vec<[wgpu::Buffer; 2]>,
}

impl MetricPasses {
    pub fn new(builder: &mut PassBuilder<'_>, search: &Search, sort: &SortPasses) -> Result<Self> {
        let (model, shader) = (builder.model, shader(builder.model));
        let mut passes = Self { dispatches: Vec::new(), results: Vec::new() };
        for (species, span) in builder.ids.spans.iter().enumerate() {
            let threads = span.len().div_ceil(AGENTS_A_THREAD).clamp(1, MOST_THREADS).next_multiple_of(64);
            let [partial_sums, census, center] = allocate(&builder.kernels.device, |allocator| {
                [u64::from(threads) * SUMS_BYTES, 16, 16].map(|bytes| allocator.storage("metrics", bytes))
            })?;
            let own =
                [("partial_sums", (&partial_sums).into()), ("census", (&census).into()), ("center", (&center).into())];
            for (entry, threads) in [("sum_motion", threads), ("find_center", 1), ("sum_rotation", threads)] {
                let mut dispatch = builder.over_species(species, &shader, entry, &own)?;
                dispatch.groups = Groups::threads(threads);
                passes.dispatches.push(dispatch);
            }
            if let Some(kernel) = SpeciesKernel::census(model, species, search.sorted[species], search.records)? {
                passes.dispatches.push(kernel.pass(builder, &[], &[own[1], ("grids", (&sort.grids).into())])?);
            }
            passes.results.push([partial_sums, census]);
        }
        Ok(passes)
    }

    /// The agents must have been sorted where they now are.
    pub fn record(&self, commands: &mut CommandList) {
        self.results.iter().for_each(|[_, census]| commands.clear(census));
        commands.run_all(&self.dispatches);
    }

    pub fn read(
        &self,
        device: &wgpu::Device,
        encoder: &mut wgpu::CommandEncoder,
        counters: &CounterBuffer,
        step: u64,
    ) -> Readback<Vec<Metrics>> {
        let mut regions = vec![counters.totals()];
        regions.extend(self.results.iter().flatten().map(Region::whole));
        Readback::new(device, encoder, &regions, move |parts| {
            let counters: Vec<u64> = bytemuck::pod_collect_to_vec(parts[0]);
            let each = parts[1..].chunks_exact(2).zip(&counters[FIRST_CAUGHT as usize..]);
            each.map(|(parts, &caught)| Metrics { step, caught, ..total(parts[0], parts[1]) }).collect()
        })
    }
}

/// Adds up the `Sums` of `metrics.wgsl`.
fn total(partial_sums: &[u8], census: &[u8]) -> Metrics {
    let (mut heading, mut rotation, mut count, mut speed) = (DVec3::ZERO, DVec3::ZERO, 0.0, 0.0);
    for [first, second, _, fourth] in bytemuck::pod_collect_to_vec::<u8, [Vec4; 4]>(partial_sums) {
        heading += first.truncate().as_dvec3();
        count += f64::from(first.w);
        speed += f64::from(second.w);
        rotation += fourth.truncate().as_dvec3();
    }
    let [neighbors, candidates] = bytemuck::pod_read_unaligned::<[u64; 2]>(&census[..16]);
    let mean = |sum: f64| sum / count.max(1.0);
    Metrics {
        count: count as u32,
        polarization: mean(heading.length()).min(1.0),
        angular_momentum: mean(rotation.length()).min(1.0),
        mean_speed: mean(speed),
        mean_neighbors: mean(neighbors as f64),
        mean_candidates: mean(candidates as f64),
        ..Metrics::default()
    }
}
