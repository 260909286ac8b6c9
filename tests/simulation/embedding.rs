//! A host's own device, encoder and view of the buffers.

use driftwing::glam::Vec3;
use driftwing::scenario::{Boundary, Rule, Species, Speed, World};
use driftwing::{Error, Gpu, Runner, Scenario, Simulation, Tuning, wgpu};

use crate::compare::check_step;
use crate::harness::*;
use crate::repeatability::everything;

/// A device with only these limits and no optional features, as a host might bring.
pub fn gpu_with(required_limits: wgpu::Limits) -> Gpu {
    let mut gpu = Gpu::new().unwrap();
    let descriptor = wgpu::DeviceDescriptor { required_limits, ..Default::default() };
    (gpu.device, gpu.queue) = pollster::block_on(gpu.adapter.request_device(&descriptor)).unwrap();
    gpu
}

#[test]
fn every_built_in_scenario_runs_within_webgpus_default_limits() {
    let gpu = gpu_with(wgpu::Limits::default());
    // The buffer is what real GPUs use.
    let simulation = Simulation::with_tuning(&gpu.device, &gpu.queue, &everything(), Tuning::Gpu).unwrap();
    let mut sim = Sim::from(Runner::from_simulation(&gpu, simulation));
    assert!(Scenario::built_in_names().count() >= 11);
    for scenario in Scenario::built_in_names().map(|name| Scenario::built_in(name).unwrap()).chain([everything()]) {
        sim.edit().restart(&scenario).unwrap();
        sim.run(2).unwrap();
        sim.assert_sound();
    }
    assert_eq!(sim.metrics().unwrap()[0].count, 56);
}

#[test]
fn a_scenario_built_in_code_runs_as_its_toml_does() {
    let mut scenario = Scenario::new(World::new([50.0, 40.0], Boundary::Wrap));
    let mut birds = Species::new("birds", 300, Speed::Constant(2.0.into()));
    birds.rules.push(Rule::new("alignment").with("radius", 5.0).weight(0.5));
    scenario.species.push(birds);
    scenario.steps_per_second = 10.0;
    let mut from_code = start(&scenario);
    check_step(&mut from_code, "built in code");

    let birds = species("birds", 300, "speed = 2", "{ kind = 'alignment', radius = 5, weight = 0.5 }");
    let mut from_toml = start(&scene(&[50.0, 40.0], "wrap", &birds));
    from_toml.run(1).unwrap();
    assert!(from_code.bits() == from_toml.bits());
}

#[test]
fn readbacks_hold_the_state_where_they_were_encoded_and_never_block() {
    let mut sim = start(&everything());
    let gpu = sim.gpu().clone();
    let (mut encoder, simulation) = (gpu.encoder(), sim.edit());
    let mut readbacks = Vec::from_iter((0..3).map(|_| {
        simulation.encode_steps(&mut encoder, 2);
        let metrics = simulation.read_metrics(&mut encoder).unwrap();
        (simulation.read_agents(&mut encoder), simulation.read_agent(&mut encoder, 61).unwrap(), metrics)
    }));
    // One that is never taken does no harm.
    drop(simulation.read_agents(&mut encoder));
    assert_eq!((simulation.step(), simulation.time(), simulation.agent_count()), (6, 0.3, 64));
    gpu.wait().unwrap();
    assert!(readbacks.iter_mut().all(|(agents, ..)| agents.try_take().is_none()), "ready before it was submitted");
    gpu.submit(encoder).unwrap();

    let mut stepwise = start(&everything());
    for (agents, wolf, metrics) in &mut readbacks {
        stepwise.run(2).unwrap();
        let expected = stepwise.agents().unwrap();
        assert_eq!(agents.try_take().unwrap().unwrap(), expected);
        assert_eq!(wolf.try_take().unwrap().unwrap(), expected[61]);
        assert_eq!(metrics.try_take().unwrap().unwrap(), stepwise.metrics().unwrap());
    }
}

#[test]
fn the_async_forms_give_what_the_blocking_ones_do() {
    let mut tuned = everything();
    tuned.set("params.sight", "9.5").unwrap();
    let agents = pollster::block_on(async {
        let gpu = Gpu::new_async().await?;
        let mut simulation = Simulation::new_async(&gpu.device, &gpu.queue, &fixture("vicsek")).await?;
        assert!(simulation.tune_async(&everything()).await.is_err());
        simulation.restart_async(&everything()).await?;
        simulation.tune_async(&tuned).await?;
        let mut encoder = gpu.encoder();
        simulation.encode_steps(&mut encoder, 2);
        let snapshot = simulation.read_snapshot(&mut encoder);
        gpu.submit_async(encoder).await?;

        let mut resumed = Simulation::resume_async(&gpu.device, &gpu.queue, &snapshot.await?).await?;
        let mut encoder = gpu.encoder();
        let agents = resumed.read_agents(&mut encoder);
        gpu.queue.submit([encoder.finish()]);
        gpu.take_async(agents).await
    });
    let mut blocking = Runner::new(&Gpu::new().unwrap(), &tuned).unwrap();
    blocking.run(2).unwrap();
    assert_eq!(agents.unwrap(), blocking.agents().unwrap());
}

#[test]
fn a_readback_outlives_its_simulation() {
    let mut sim = start(&everything());
    let (gpu, expected) = (sim.gpu().clone(), sim.agents().unwrap());
    let mut encoder = gpu.encoder();
    let agents = sim.edit().read_agents(&mut encoder);
    sim.edit().restart(&fixture("vicsek")).unwrap();
    gpu.submit(encoder).unwrap();
    assert_eq!(gpu.take(agents).unwrap(), expected);
}

#[test]
fn a_readback_whose_encoder_was_dropped_is_an_error() {
    let mut sim = start(&everything());
    let mut encoder = sim.gpu().encoder();
    let mut agents = sim.edit().read_agents(&mut encoder);
    drop(encoder);
    assert!(matches!(agents.try_take(), Some(Err(Error::Device(_)))));
}

#[test]
fn a_device_below_the_default_limits_is_refused_up_front() {
    let gpu = gpu_with(wgpu::Limits::downlevel_defaults());
    let result = Simulation::new(&gpu.device, &gpu.queue, &everything());
    assert!(matches!(&result, Err(Error::Unsupported(why)) if why.contains("storage buffers")), "{result:?}");
}

/// Runs a host's shader over the view, and returns what it wrote for each agent.
fn host_reads(sim: &Sim, wgsl: &str) -> Vec<[f32; 12]> {
    let (gpu, view) = (sim.gpu(), sim.simulation().view());
    let device = &gpu.device;
    let source = wgpu::ShaderSource::Wgsl(format!("{}{wgsl}", driftwing::SimView::WGSL).into());
    let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: None,
        layout: None,
        module: &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source }),
        entry_point: None,
        compilation_options: Default::default(),
        cache: None,
    });
    let size = u64::from(view.agent_count) * 48;
    let buffer =
        |usage| device.create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false });
    let output = buffer(wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_SRC);
    let mapped = buffer(wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST);
    let buffers =
        [view.positions, view.velocities, view.marks, view.actors, &output].map(|buffer| buffer.as_entire_binding());
    let resources = buffers.into_iter().chain([wgpu::BindingResource::TextureView(&view.scents[0])]);
    let entries =
        Vec::from_iter((0..).zip(resources).map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource }));
    let layout = pipeline.get_bind_group_layout(0);
    let group =
        device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout: &layout, entries: &entries });

    let mut encoder = gpu.encoder();
    let mut pass = encoder.begin_compute_pass(&Default::default());
    pass.set_pipeline(&pipeline);
    pass.set_bind_group(0, &group, &[]);
    pass.dispatch_workgroups(view.agent_count, 1, 1);
    drop(pass);
    encoder.copy_buffer_to_buffer(&output, 0, &mapped, 0, size);
    encoder.map_buffer_on_submit(&mapped, wgpu::MapMode::Read, .., Result::unwrap);
    gpu.submit(encoder).unwrap();
    bytemuck::cast_slice(&mapped.get_mapped_range(..).unwrap()).to_vec()
}

#[test]
fn a_read_with_no_step_shows_a_deposit_in_the_view() {
    let tables = species("bird", 1, "speed = 0;spawn = { center = [5, 0], radius = 0 }", "")
        + "[[scent]]\nname = 'musk'\ncell = 10";
    let mut sim = start(&scene(&[60.0, 50.0], "wrap", &tables));
    sim.edit().deposit("musk", Vec3::X * 5.0, 300.0, 0.0).unwrap();
    sim.agents().unwrap();
    // All of it lies in the bird's cell, whose area is 100.
    assert_near(host_reads(&sim, include_str!("host.wgsl"))[0][11].into(), 3.0, 1e-5, "the density under the bird");
}

#[test]
fn a_hosts_shader_finds_the_documented_layouts() {
    let mut sim = start(&everything());
    sim.edit().set_agent_active(5, false).unwrap();
    sim.run(31).unwrap();
    let seen = host_reads(&sim, include_str!("host.wgsl"));
    let (lure, trail) = (sim.actors().unwrap()[0].position, sim.densities("trail"));
    for (agent, seen) in sim.agents().unwrap().iter().zip(seen) {
        assert_eq!([0, 3, 6].map(|at| Vec3::from_slice(&seen[at..])), [agent.position, agent.velocity, lure]);
        assert_eq!((seen[9], seen[10]), (agent.species as f32, f32::from(agent.active)));
        let (low, cell) = (sim.space().low, trail.cell_size());
        let center = low + (((agent.position.as_dvec3() - low) / cell).floor() + 0.5) * cell;
        assert_near(seen[11].into(), trail.sample(center), 1e-7, "the density in the agent's cell");
    }
}
