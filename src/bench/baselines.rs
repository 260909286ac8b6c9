//! What the engine is measured against, on the same device and through the same plumbing.

use glam::{IVec3, Vec3, Vec4};

use crate::gpu::{
    CommandList, Dispatch, Groups, Kernels, Region, Scan, WgslStruct, allocate, kernel_shader, wgsl_struct,
};
use crate::scenario::{Boundary, Speed};
use crate::{Agent, Error, Gpu, Readback, Result, Scenario};

wgsl_struct! {
    struct Flock {
        low: Vec3,
        agents: u32,
        size: Vec3,
        radius: f32,
        cells: IVec3,
        separation: f32,
        weights: Vec3,
        inner: f32,
        stride: f32,
    }
}

const BOID_BYTES: u64 = 32;

impl Flock {
    /// `None` unless the scenario is the one kind of flock that the textbook step runs.
    fn of(scenario: &Scenario) -> Option<Self> {
        let ([species], world) = (&scenario.species[..], &scenario.world) else { return None };
        let ([separation, alignment, cohesion], Speed::Constant(speed)) = (&species.rules[..], species.speed) else {
            return None;
        };
        let number = |rule: &crate::scenario::Rule, key| rule.number(key, &scenario.params).map(|number| number as f32);
        let (radius, (low, high)) = (number(alignment, "radius")?, world.bounds());
        // A flat world is one cell high.
        let size = (high - low).with_y(if world.is_flat() { radius } else { high.y });
        let cells = (size / radius).as_ivec3();
        let fits = species.rules.iter().map(|rule| &*rule.kind).eq(["separation", "alignment", "cohesion"])
            && species.rules.iter().all(|rule| rule.keys.keys().all(|key| key == "radius" || key == "inner"))
            && world.boundary.iter().all(|&boundary| boundary == Boundary::Wrap)
            && number(cohesion, "radius")? == radius
            && number(separation, "radius")? <= radius
            && cells.cmpge(IVec3::new(3, if world.is_flat() { 1 } else { 3 }, 3)).all()
            && cells.as_dvec3().element_product() < 1e7;
        fits.then_some(Self {
            low,
            size,
            cells,
            radius,
            agents: species.count,
            separation: number(separation, "radius")?,
            inner: number(cohesion, "inner")?,
            weights: [separation, alignment, cohesion].map(|rule| rule.weight.resolve(&scenario.params) as f32).into(),
            stride: (speed / scenario.steps_per_second) as f32,
        })
    }
}

/// Fixed work that can be run again and again.
pub(super) struct Baseline {
    gpu: Gpu,
    cleared: Option<wgpu::Buffer>,
    dispatches: Vec<Dispatch>,
    result: wgpu::Buffer,
}

impl Baseline {
    /// The textbook flocking step, from these agents.
    pub fn textbook(gpu: &Gpu, scenario: &Scenario, agents: &[Agent]) -> Result<Self> {
        let flock = Flock::of(scenario).ok_or_else(|| {
            Error::input(
                "the textbook step runs one species of constant speed in a wrapped world at least three radii wide, \
                 with plain separation, alignment and cohesion, the last two of one radius",
            )
        })?;
        let (count, cells) = (agents.len() as u64, flock.cells.element_product() as u32 + 1);
        let (boids, sorted, tickets, starts) = allocate(&gpu.device, |allocator| {
            let [boids, sorted] = ["boids", "sorted boids"].map(|label| allocator.storage(label, count * BOID_BYTES));
            (boids, sorted, allocator.storage("tickets", count * 4), Scan::new(allocator, "starts", cells))
        })?;
        let start: Vec<_> =
            agents.iter().map(|it| [it.position, it.velocity.normalize()].map(|v| v.extend(0.0))).collect();
        gpu.queue.write_buffer(&boids, 0, bytemuck::cast_slice(&start));

        let rows_up = format!("const ROWS_UP = {};", u32::from(!scenario.world.is_flat()));
        let shader = kernel_shader("bench::textbook").with_module("generated::textbook", Flock::wgsl() + &rows_up);
        let mut kernels = Kernels::new(&gpu.device);
        let constants = kernels.constants("flock", &flock.bytes());
        let buffers = [
            ("flock", &constants),
            ("boids", &boids),
            ("new_sorted", &sorted),
            ("sorted", &sorted),
            ("counts", starts.values()),
            ("starts", starts.values()),
            ("tickets", &tickets),
        ];
        let resources = buffers.map(|(name, buffer)| (name, buffer.into()));
        let mut dispatches = starts.dispatches(&mut kernels, cells)?;
        let mut pass = |entry| kernels.dispatch(&shader, entry, &resources, Groups::threads(flock.agents));
        dispatches.insert(0, pass("count")?);
        dispatches.extend([pass("scatter")?, pass("steer")?]);
        Ok(Self { gpu: gpu.clone(), cleared: Some(starts.values().clone()), dispatches, result: boids })
    }

    /// A kernel that copies that many cells, one to each thread.
    pub fn copy(gpu: &Gpu, cells: u32) -> Result<Self> {
        let bytes = u64::from(cells) * 4;
        let [before, after] =
            allocate(&gpu.device, |allocator| ["before", "after"].map(|it| allocator.storage(it, bytes)))?;
        let shader = kernel_shader("bench::copy");
        let resources = [("before", (&before).into()), ("after", (&after).into())];
        let dispatch = Kernels::new(&gpu.device).dispatch(&shader, "copy", &resources, Groups::threads(cells))?;
        Ok(Self { gpu: gpu.clone(), cleared: None, dispatches: vec![dispatch], result: after })
    }

    pub fn run(&self, steps: u32) -> Result<()> {
        let (mut commands, mut encoder) = (CommandList::default(), self.gpu.encoder());
        for _ in 0..steps {
            self.cleared.iter().for_each(|buffer| commands.clear(buffer));
            commands.run_all(&self.dispatches);
        }
        commands.encode(&self.gpu.device, &mut encoder, None);
        self.gpu.submit(encoder)
    }

    /// The textbook's agents as position and heading, the heading's fourth number being the neighbors in the last step.
    pub fn boids(&self) -> Result<Vec<[Vec4; 2]>> {
        let mut encoder = self.gpu.encoder();
        let regions = [Region::whole(&self.result)];
        let readback =
            Readback::new(&self.gpu.device, &mut encoder, &regions, |parts| bytemuck::pod_collect_to_vec(parts[0]));
        self.gpu.submit(encoder)?;
        self.gpu.take(readback)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Runner;
    use crate::bench::workloads::Workload;

    #[test]
    fn the_textbook_step_does_the_same_work_as_the_engine() {
        let gpu = Gpu::new().unwrap();
        for workload in [Workload::Box, Workload::Flat] {
            let scenario = workload.scenario(1500).unwrap();
            let mut runner = Runner::new(&gpu, &scenario).unwrap();
            let textbook = Baseline::textbook(&gpu, &scenario, &runner.agents().unwrap()).unwrap();
            let neighbors = runner.metrics().unwrap()[0].mean_neighbors;
            textbook.run(1).unwrap();
            runner.run(1).unwrap();

            let boids = textbook.boids().unwrap();
            let counted = boids.iter().map(|[_, heading]| f64::from(heading.w)).sum::<f64>() / 1500.0;
            assert!((counted - neighbors).abs() < 0.01, "{counted} against {neighbors}");
            for agent in runner.agents().unwrap() {
                let gap = |[position, heading]: &[Vec4; 2]| {
                    position.truncate().distance(agent.position) + heading.truncate().distance(agent.velocity)
                };
                assert!(boids.iter().any(|boid| gap(boid) < 1e-2), "{agent:?} has no twin");
            }
        }
    }
}
