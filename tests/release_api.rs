//! A program that was written against release 0.1.0.
//!
//! NEVER EDIT THIS FILE. It stands for the programs of that release's users: it names every public item at its path
//! and with its type. If it stops compiling or fails, mend the library.

// Each signature is written out in full, because that is what is being tested.
#![allow(clippy::type_complexity, deprecated)]

use std::collections::BTreeMap;
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::path::PathBuf;
use std::sync::Arc;

use driftwing::glam::{Mat4, Vec2, Vec3};
use driftwing::render::{Camera, Canvas, Frame, Lens, Photographer, Renderer, Shot, Sun, Target};
use driftwing::scenario::{
    Actor, Boundary, CameraSetup, Emit, Keyframe, Look, Model, NoiseShape, Number, Obstacle, Path, Receptor, Rule,
    Scenery, Scent, Shape, Spawn, Species, Speed, SunSetup, Value, World, limits,
};
use driftwing::wgpu::{self, CommandEncoder, Device, Queue, RenderPass, TextureFormat, TextureView};
use driftwing::{
    ActorState, Agent, Catch, Catches, Counters, Diagnostic, Error, Field, Gpu, Metrics, Readback, Result, Runner,
    Scenario, SimView, Simulation, Snapshot, Tuning,
};
use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;

type Files = BTreeMap<String, Arc<[u8]>>;

/// Compiles if the type has these public fields, with exactly these types.
macro_rules! fields {
    ($owner:ty { $($field:ident: $type:ty),* $(,)? }) => {
        const _: fn($owner) = |mut value| {
            $(let _: *mut $type = &raw mut value.$field;)*
        };
    };
}

/// Compiles if each function has that signature.
macro_rules! signatures {
    ($($function:expr => $type:ty;)*) => { $(const _: $type = $function;)* };
}

/// Compiles if each type meets the bounds.
macro_rules! implements {
    ([$($bounds:tt)*]: $($type:ty),* $(,)?) => {
        const _: fn() = || {
            fn check<T: $($bounds)*>() {}
            $(check::<$type>();)*
        };
    };
}

// Errors.

fields!(Diagnostic { file: Option<String>, line: Option<usize>, key: Option<String>, message: String });
signatures! {
    Error::Input => fn(Box<Diagnostic>) -> Error;
    Error::TooLarge => fn(String) -> Error;
    Error::Unsupported => fn(String) -> Error;
    Error::NoAdapter => fn(String) -> Error;
    Error::Device => fn(String) -> Error;
    |error| if let Error::Io { path, source, .. } = error { Some((path, source)) } else { None }
        => fn(Error) -> Option<(PathBuf, std::io::Error)>;
    Error::is_bad_input => fn(&Error) -> bool;
    |results| results => fn((Result<u8>, Result<u8, ()>)) -> (std::result::Result<u8, Error>, std::result::Result<u8, ()>);
}
implements!([std::error::Error + From<Diagnostic> + Send + Sync + 'static]: Error);
implements!([Clone + Debug + Default + Display + PartialEq + Send + Sync]: Diagnostic);

// Scenarios.

fields!(Scenario {
    format: u32, seed: u64, steps_per_second: f64, world: World, params: BTreeMap<String, f64>, scents: Vec<Scent>,
    paths: Vec<Path>, actors: Vec<Actor>, obstacles: Vec<Obstacle>, species: Vec<Species>, camera: CameraSetup,
    sun: SunSetup, scenery: Scenery, files: Files,
});
fields!(World { size: Vec<f64>, boundary: Vec<Boundary>, neighbor_budget: u32 });
fields!(Species {
    name: String, count: u32, speed: Speed, turn_rate: Option<f64>, acceleration: Option<f64>, inertia: f64, noise: f64,
    noise_shape: NoiseShape, ground: bool, spawn: Spawn, emit: Vec<Emit>, rules: Vec<Rule>, look: Look,
});
fields!(Emit { scent: String, rate: f64, radius: f64, when: Option<String> });
fields!(Scent {
    name: String, cell: f64, half_life: Option<f64>, fade: f64, diffusion: f64, wind: Option<Vec<f64>>,
    saturation: Option<f64>, color: Option<[u8; 3]>,
});
fields!(Actor {
    name: String, position: Option<Vec<f64>>, path: Option<String>, speed: f64, controlled: bool, chase: Option<String>,
    emit: Vec<Emit>, look: Look,
});
fields!(Path { name: String, points: Vec<Vec<f64>>, closed: bool });
fields!(Obstacle {
    name: Option<String>, shape: Shape, center: Vec<f64>, radius: Option<f64>, size: Option<Vec<f64>>,
    height: Option<f64>,
});
fields!(Look { model: Option<Model>, size: Option<f64>, color: Option<[u8; 3]>, accent: Option<[u8; 3]> });
fields!(CameraSetup { position: Option<[f64; 3]>, look_at: Option<[f64; 3]>, fov: Option<f64>, keyframes: Vec<Keyframe> });
fields!(Keyframe { time: f64, position: [f64; 3], look_at: [f64; 3] });
fields!(SunSetup { elevation: Option<f64>, azimuth: Option<f64> });
fields!(Scenery { ground: Option<String>, sky: Vec<String>, smooth_wings: bool, warm_up: u32 });
fields!(Rule { kind: String, name: Option<String>, weight: Number, priority: bool, keys: BTreeMap<String, Value> });
fields!(Receptor { distance: Number, yaw: Number, pitch: Number, size: Number });

signatures! {
    [Boundary::Wrap, Boundary::Bounce, Boundary::Scatter] => [Boundary; 3];
    [NoiseShape::Normal, NoiseShape::Uniform] => [NoiseShape; 2];
    [Shape::Sphere, Shape::Box, Shape::Cylinder] => [Shape; 3];
    [Model::Dragon, Model::Bird, Model::Fly, Model::Wolf, Model::Cat, Model::Orb] => [Model; 6];
    Speed::Constant => fn(f64) -> Speed;
    Speed::Range => fn(f64, f64) -> Speed;
    Spawn::Anywhere => Spawn;
    |center, radius| Spawn::Ball { center, radius } => fn(Vec<f64>, f64) -> Spawn;
    Spawn::File => fn(String) -> Spawn;
    Number::Fixed => fn(f64) -> Number;
    Number::Param => fn(String) -> Number;
    Value::Number => fn(f64) -> Value;
    Value::Text => fn(String) -> Value;
    Value::Names => fn(Vec<String>) -> Value;
    Value::Receptors => fn(Vec<Receptor>) -> Value;
    Value::Numbers => fn(BTreeMap<String, Number>) -> Value;

    driftwing::scenario::Scenario::new => fn(World) -> Scenario;
    Scenario::built_in => fn(&str) -> Result<Scenario>;
    || Scenario::built_in_names().collect() => fn() -> Vec<&'static str>;
    Scenario::from_file => fn(PathBuf) -> Result<Scenario>;
    Scenario::from_file => fn(&'static str) -> Result<Scenario>;
    Scenario::from_toml => fn(&str) -> Result<Scenario>;
    Scenario::from_parts => fn(&str, Files) -> Result<Scenario>;
    Scenario::read_files => fn(&mut Scenario, PathBuf) -> Result<()>;
    Scenario::read_files => fn(&mut Scenario, &'static str) -> Result<()>;
    Scenario::validate => fn(&Scenario) -> Result<()>;
    Scenario::set => fn(&mut Scenario, &str, &str) -> Result<()>;
    Scenario::rescale => fn(&mut Scenario, u64) -> Result<()>;
    Scenario::to_toml => fn(&Scenario) -> String;
    World::new => fn([f64; 2], Boundary) -> World;
    World::new => fn(Vec<f64>, Boundary) -> World;
    World::is_flat => fn(&World) -> bool;
    World::bounds => fn(&World) -> (Vec3, Vec3);
    World::to_world => fn(&World, &[f64]) -> Vec3;
    World::to_scenario => fn(&World, Vec3) -> Vec<f32>;
    Species::new => fn(&'static str, u32, f64) -> Species;
    Species::new => fn(String, u32, Speed) -> Species;
    Species::with_rule => fn(Species, Rule) -> Species;
    |species, rule| species.with_rule(rule.into()) => fn(Species, HostRule) -> Species;
    Speed::limits => fn(Speed) -> (f64, f64);
    Scent::new => fn(&'static str, f64) -> Scent;
    Emit::new => fn(&'static str, f64, f64) -> Emit;
    Actor::new => fn(&'static str, [f64; 3]) -> Actor;
    Actor::on_path => fn(&'static str, String, f64) -> Actor;
    Path::new => fn(&'static str, [[f64; 2]; 3]) -> Path;
    Path::new => fn(String, Vec<Vec<f64>>) -> Path;
    Obstacle::sphere => fn([f64; 3], f64) -> Obstacle;
    Obstacle::cuboid => fn([f64; 3], Vec<f64>) -> Obstacle;
    Obstacle::cylinder => fn([f64; 3], f64, f64) -> Obstacle;
    Obstacle::half_extent => fn(&Obstacle, &World) -> Vec3;
    Keyframe::new => fn(f64, [f64; 3], [f64; 3]) -> Keyframe;
    Receptor::new => fn(f64, f64, f64) -> Receptor;
    Rule::new => fn(&'static str) -> Rule;
    Rule::with => fn(Rule, &'static str, f64) -> Rule;
    Rule::with => fn(Rule, String, Value) -> Rule;
    Rule::weight => fn(Rule, f64) -> Rule;
    Rule::weight => fn(Rule, &'static str) -> Rule;
    Rule::priority => fn(Rule) -> Rule;
    Rule::name => fn(&Rule) -> &str;
}

/// A host's own type that converts to a rule.
struct HostRule;

impl From<HostRule> for Rule {
    fn from(_: HostRule) -> Self {
        Rule::new("wander").with("interval", 1.0)
    }
}

implements!([Clone + Debug + PartialEq + Serialize + DeserializeOwned + JsonSchema + Send + Sync]:
    Scenario, World, Boundary, Species, NoiseShape, Emit, Scent, Actor, Path, Obstacle, Shape, Look, Model, CameraSetup,
    Keyframe, SunSetup, Scenery);
implements!([Clone + Debug + PartialEq + Serialize + DeserializeOwned + Send + Sync]:
    Speed, Spawn, Rule, Number, Value, Receptor);
implements!([Copy + Eq]: Boundary, NoiseShape, Shape, Model);
implements!([Hash]: Model);
implements!([Default]: NoiseShape, Spawn, Look, CameraSetup, SunSetup, Scenery);
implements!([Copy + From<f64> + From<[f64; 2]>]: Speed);
implements!([From<f64> + for<'a> From<&'a str>]: Number, Value);
implements!([From<Vec<Receptor>>]: Value);

// Devices and simulations.

fields!(Gpu { adapter: wgpu::Adapter, device: Device, queue: Queue });
fields!(Agent { id: u32, species: usize, active: bool, position: Vec3, velocity: Vec3 });
fields!(ActorState { position: Vec3, velocity: Vec3, active: bool });
fields!(Counters { over_budget: u64, contacts: u64 });
fields!(Catch { step: u64, prey: u32, hunter: u32, position: Vec3 });
fields!(Catches { catches: Vec<Catch>, dropped: u32 });
fields!(Field { shape: Vec<usize>, densities: Vec<f32> });
fields!(Metrics {
    step: u64,
    count: u32,
    polarization: f64,
    angular_momentum: f64,
    mean_speed: f64,
    mean_neighbors: f64,
    mean_candidates: f64,
    caught: u64,
});
fields!(SimView<'static> {
    scenario: &Scenario, step: u64, time: f64, agent_count: u32, generation: u64, positions: &wgpu::Buffer,
    velocities: &wgpu::Buffer, marks: &wgpu::Buffer, actors: &wgpu::Buffer, scents: &[TextureView],
});

signatures! {
    Gpu::new => fn() -> Result<Gpu>;
    Gpu::named => fn(&str) -> Result<Gpu>;
    Gpu::open => fn(&wgpu::Instance, Option<&str>, Option<&wgpu::Surface<'_>>) -> Result<Gpu>;
    Gpu::adapters => fn() -> Vec<wgpu::AdapterInfo>;
    Gpu::check => fn(&Gpu) -> Result<()>;
    Gpu::encoder => fn(&Gpu) -> CommandEncoder;
    Gpu::submit => fn(&Gpu, CommandEncoder) -> Result<()>;
    Gpu::wait => fn(&Gpu) -> Result<()>;
    Gpu::take::<Agent> => fn(&Gpu, Readback<Agent>) -> Result<Agent>;
    Readback::try_take => fn(&mut Readback<Agent>) -> Option<Result<Agent>>;

    Simulation::new => fn(&Device, &Queue, &Scenario) -> Result<Simulation>;
    Simulation::resume => fn(&Device, &Queue, &Snapshot) -> Result<Simulation>;
    Simulation::restart => fn(&mut Simulation, &Scenario) -> Result<()>;
    Simulation::tune => fn(&mut Simulation, &Scenario) -> Result<()>;
    Simulation::set => fn(&mut Simulation, &str, f64) -> Result<()>;
    Simulation::encode_steps => fn(&mut Simulation, &mut CommandEncoder, u32);
    Simulation::step => fn(&Simulation) -> u64;
    Simulation::time => fn(&Simulation) -> f64;
    Simulation::scenario => fn(&Simulation) -> &Scenario;
    Simulation::agent_count => fn(&Simulation) -> u32;
    Simulation::ids_of => fn(&Simulation, &str) -> Result<Vec<u32>>;
    Simulation::view => fn(&Simulation) -> SimView<'_>;
    Simulation::move_actor => fn(&mut Simulation, &str, Vec3) -> Result<()>;
    Simulation::steer_actor => fn(&mut Simulation, &str, Vec3) -> Result<()>;
    Simulation::guide_actor => fn(&mut Simulation, &str, Vec3) -> Result<()>;
    Simulation::release_actor => fn(&mut Simulation, &str) -> Result<()>;
    Simulation::set_actor_active => fn(&mut Simulation, &str, bool) -> Result<()>;
    Simulation::move_obstacle => fn(&mut Simulation, usize, Vec3) -> Result<()>;
    Simulation::deposit => fn(&mut Simulation, &str, Vec3, f32, f32) -> Result<()>;
    Simulation::place_agent => fn(&mut Simulation, u32, Vec3, Vec3) -> Result<()>;
    Simulation::set_agent_active => fn(&mut Simulation, u32, bool) -> Result<()>;
    Simulation::read_agents => fn(&mut Simulation, &mut CommandEncoder) -> Readback<Vec<Agent>>;
    Simulation::read_agent => fn(&mut Simulation, &mut CommandEncoder, u32) -> Result<Readback<Agent>>;
    Simulation::read_actors => fn(&mut Simulation, &mut CommandEncoder) -> Readback<Vec<ActorState>>;
    Simulation::read_counters => fn(&mut Simulation, &mut CommandEncoder) -> Readback<Counters>;
    Simulation::read_catches => fn(&mut Simulation, &mut CommandEncoder) -> Readback<Catches>;
    Simulation::read_field => fn(&mut Simulation, &mut CommandEncoder, &str) -> Result<Readback<Field>>;
    Simulation::read_metrics => fn(&mut Simulation, &mut CommandEncoder) -> Result<Readback<Vec<Metrics>>>;
    Simulation::read_snapshot => fn(&mut Simulation, &mut CommandEncoder) -> Readback<Snapshot>;
    SimView::WGSL => &str;

    Snapshot::scenario => fn(&Snapshot) -> &Scenario;
    Snapshot::step => fn(&Snapshot) -> u64;
    Snapshot::to_bytes => fn(&Snapshot) -> Vec<u8>;
    Snapshot::from_bytes => fn(&[u8]) -> Result<Snapshot>;
    Snapshot::from_file => fn(PathBuf) -> Result<Snapshot>;
    Snapshot::from_file => fn(&'static str) -> Result<Snapshot>;

    Runner::new => fn(&Gpu, &Scenario) -> Result<Runner>;
    Runner::resume => fn(&Gpu, &Snapshot) -> Result<Runner>;
    Runner::from_simulation => fn(&Gpu, Simulation) -> Runner;
    Runner::gpu => fn(&Runner) -> &Gpu;
    Runner::simulation => fn(&Runner) -> &Simulation;
    Runner::simulation_mut => fn(&mut Runner) -> &mut Simulation;
    Runner::run => fn(&mut Runner, u64) -> Result<()>;
    Runner::run_batch => fn(&mut Runner, u64) -> Result<u64>;
    Runner::agents => fn(&mut Runner) -> Result<Vec<Agent>>;
    Runner::actors => fn(&mut Runner) -> Result<Vec<ActorState>>;
    Runner::metrics => fn(&mut Runner) -> Result<Vec<Metrics>>;
    Runner::counters => fn(&mut Runner) -> Result<Counters>;
    Runner::catches => fn(&mut Runner) -> Result<Catches>;
    Runner::field => fn(&mut Runner, &str) -> Result<Field>;
    Runner::snapshot => fn(&mut Runner) -> Result<Snapshot>;
}

implements!([Debug + Send + Sync]: Gpu, Runner, Simulation, Snapshot, Readback<Vec<Agent>>, Readback<Snapshot>);
implements!([Clone]: Gpu);
implements!([Clone + Debug + PartialEq + Send + Sync]: Snapshot, Catches, Field);
implements!([Copy + Debug + PartialEq + Send + Sync]: Agent, ActorState, Counters, Catch, Metrics);
implements!([Default]: Counters, Catches, Metrics);
implements!([Eq]: Counters);
implements!([Copy + Debug + Send + Sync]: SimView<'static>);

// Items that the release hid from its documentation.

signatures! {
    [Tuning::Gpu, Tuning::Software] => [Tuning; 2];
    Simulation::with_tuning => fn(&Device, &Queue, &Scenario, Tuning) -> Result<Simulation>;
    Simulation::memory => fn(&Simulation) -> (u64, u64);
    Simulation::compilations => fn(&Simulation) -> usize;
    driftwing::shader_sources => fn(&Scenario, Tuning) -> Result<Vec<String>>;
}
implements!([Copy + Debug + Eq]: Tuning);

// Drawing.

fields!(Camera { position: Vec3, look_at: Vec3, fov: f32 });
fields!(Lens { view: Mat4, projection: Mat4 });
fields!(Sun { elevation: f32, azimuth: f32 });
fields!(Target {
    color_format: TextureFormat,
    depth_format: TextureFormat,
    samples: u32,
    reversed_depth: bool,
    tone_map: bool
});
fields!(Frame { lens: Lens, sun: Sun, size: [u32; 2], blend: f32, receptors: bool, full_detail: bool });
fields!(Shot { camera: Camera, sun: Sun, blend: f32, receptors: bool, full_detail: bool });

signatures! {
    Camera::new => fn(Vec3, Vec3) -> Camera;
    Camera::of => fn(&Scenario) -> Camera;
    Camera::lens => fn(&Camera, f32) -> Lens;
    Camera::ray => fn(&Camera, Vec2, f32) -> (Vec3, Vec3);
    Lens::new => fn(Mat4, Mat4) -> Lens;
    Lens::reversed => fn(Lens) -> Lens;
    Sun::new => fn(f32, f32) -> Sun;
    Sun::of => fn(&Scenario) -> Sun;
    Sun::direction => fn(&Sun) -> Vec3;
    Target::new => fn(TextureFormat, TextureFormat) -> Target;
    Frame::new => fn(Lens, Sun, [u32; 2]) -> Frame;
    Shot::of => fn(&Scenario) -> Shot;
    Canvas::new => fn(&Device, &Queue, TextureFormat) -> Result<Canvas>;
    Canvas::paint => fn(&mut Canvas, &Queue, &mut CommandEncoder, SimView<'_>, &Shot, &TextureView, [u32; 2]) -> Result<()>;
    Photographer::new => fn(&Gpu) -> Result<Photographer>;
    Photographer::shoot => fn(&mut Photographer, SimView<'_>, &Shot, [u32; 2]) -> Result<image::RgbaImage>;
    Renderer::new => fn(&Device, &Queue, &Target) -> Result<Renderer>;
    Renderer::prepare => fn(&mut Renderer, &Queue, &mut CommandEncoder, SimView<'_>, &Frame) -> Result<()>;
    Renderer::draw => fn(&Renderer, &mut RenderPass<'_>);
    Renderer::draw_sky => fn(&Renderer, &mut RenderPass<'_>);
    Renderer::draw_obstacles => fn(&Renderer, &mut RenderPass<'_>);
    Renderer::draw_ground => fn(&Renderer, &mut RenderPass<'_>);
    Renderer::draw_creatures => fn(&Renderer, &mut RenderPass<'_>);
    Renderer::draw_scent => fn(&Renderer, &mut RenderPass<'_>);
}

implements!([Copy + Debug + PartialEq + Send + Sync]: Camera, Lens, Sun, Target, Frame, Shot);
implements!([Debug + Send + Sync]: Canvas, Photographer, Renderer);

// Limits may be relaxed, but never tightened.

const _: () = {
    use limits::*;
    let _: [u32; 4] = [FORMAT, AGENTS, NEIGHBOR_BUDGET, WARM_UP];
    let _: [u64; 5] = [SCENARIO_BYTES, SPAWN_BYTES, SHADER_BYTES, IMAGE_BYTES, SCENT_CELLS];
    let _: [f64; 2] = [LARGEST, SMALLEST];
    let _: [usize; 7] = [NESTING, NAME_LENGTH, SPECIES, RULES, RECEPTORS, EMITS, CONDITIONAL_EMITS];
    let _: [usize; 7] = [ACTORS, OBSTACLES, PATH_POINTS, SCENTS, PARAMS, CUSTOM_PARAMS, KEYFRAMES];
    assert!(FORMAT >= 1 && AGENTS >= 1 << 30 && NEIGHBOR_BUDGET >= 1 << 24 && WARM_UP >= 100_000);
    assert!(SCENARIO_BYTES >= 1 << 20 && SPAWN_BYTES >= 2 << 30 && SHADER_BYTES >= 1 << 20 && IMAGE_BYTES >= 128 << 20);
    assert!(SCENT_CELLS >= 1 << 28 && LARGEST >= 1e12 && SMALLEST <= 1e-6 && NESTING >= 16 && NAME_LENGTH >= 128);
    assert!(SPECIES >= 64 && RULES >= 32 && RECEPTORS >= 16 && EMITS >= 16 && CONDITIONAL_EMITS >= 6 && ACTORS >= 256);
    assert!(OBSTACLES >= 1024 && PATH_POINTS >= 4096 && SCENTS >= 64 && PARAMS >= 1024 && CUSTOM_PARAMS >= 32);
    assert!(KEYFRAMES >= 4096);
};

#[track_caller]
fn assert_near(actual: Vec3, expected: [f32; 3]) {
    assert!(actual.distance(expected.into()) < 0.01, "{actual}, not {expected:?}");
}

#[test]
fn a_host_builds_runs_edits_saves_and_draws() -> Result<()> {
    let mut scenario = Scenario::new(World::new([100.0, 100.0], Boundary::Wrap));
    scenario.steps_per_second = 10.0;
    scenario.scents.push(Scent::new("trail", 10.0));
    scenario.actors.push(Actor::new("lamp", [0.0, 0.0]));
    scenario.actors[0].emit.push(Emit::new("trail", 30.0, 0.0));
    scenario.species.push(Species::new("birds", 2, 5.0).with_rule(Rule::new("alignment").with("radius", 1.0)));
    assert_eq!(Scenario::from_toml(&scenario.to_toml())?, scenario);
    let Err(Error::Input(mistake)) = scenario.set("species.birds.speed", "fast") else { panic!("`fast` is a speed") };
    assert_eq!(mistake.key.as_deref(), Some("species.birds.speed"));

    let gpu = Gpu::new()?;
    let mut sim = Simulation::new(&gpu.device, &gpu.queue, &scenario)?;
    sim.place_agent(0, Vec3::new(-20.0, 0.0, 0.0), Vec3::X * 5.0)?;
    sim.place_agent(1, Vec3::new(20.0, 0.0, 0.0), Vec3::Z * 5.0)?;
    sim.move_actor("lamp", Vec3::new(5.0, 0.0, 5.0))?;
    let mut encoder = gpu.encoder();
    sim.encode_steps(&mut encoder, 10);
    let first = sim.read_agent(&mut encoder, 0)?;
    gpu.submit(encoder)?;
    assert_near(gpu.take(first)?.position, [-15.0, 0.0, 0.0]);

    let mut runner = Runner::from_simulation(&gpu, sim);
    assert_near(runner.actors()?[0].position, [5.0, 0.0, 5.0]);
    let field = runner.field("trail")?;
    assert_eq!(field.shape, [10, 10]);
    // One second's emission, in cells of 100 square units.
    assert!((field.densities.iter().sum::<f32>() * 100.0 - 30.0).abs() < 0.1);
    assert!((runner.metrics()?[0].polarization - 0.5f64.sqrt()).abs() < 1e-3);
    assert_eq!((runner.counters()?, runner.catches()?), Default::default());

    let mut resumed = Runner::resume(&gpu, &Snapshot::from_bytes(&runner.snapshot()?.to_bytes())?)?;
    resumed.run(10)?;
    assert_eq!(resumed.simulation().step(), 20);
    assert_near(resumed.agents()?[1].position, [20.0, 0.0, 10.0]);

    let mut photographer = Photographer::new(&gpu)?;
    let mut brightness = |elevation| -> Result<u32> {
        let mut shot = Shot::of(&scenario);
        shot.sun = Sun::new(elevation, 0.0);
        let picture = photographer.shoot(resumed.simulation().view(), &shot, [32, 24])?;
        assert_eq!(picture.dimensions(), (32, 24));
        Ok(picture.pixels().map(|pixel| u32::from(pixel[1])).sum())
    };
    assert!(brightness(60.0)? > brightness(-30.0)?);
    Ok(())
}

#[test]
fn the_built_in_scenarios_are_still_there() {
    for name in "desert flies flies-classic cat dragons wolves hunt march trails vicsek couzin".split(' ') {
        assert!(Scenario::built_in_names().any(|known| known == name), "{name}");
        assert!(!Scenario::built_in(name).unwrap().species.is_empty(), "{name}");
    }
}

#[test]
fn a_hosts_shader_finds_the_names_for_the_buffers() {
    let host = "
        const_assert MARK_ACTIVE == 0x100u && MARK_JUMPED == 0x200u && MARK_TOP_TURN_RATE == 8.0;
        fn host(mark: vec2u) {
            let triple: Triple = to_triple(vec3f(1.0));
            let place: vec3f = from_triple(Triple(triple.x, triple.y, triple.z));
            let one = ActorState(place, 1u, place, 2.0, place);
            let sum: vec3f = one.position + one.velocity * one.travelled + one.heading * f32(one.is_active);
            let species: u32 = mark_species(mark);
            let flags: bool = mark_active(mark) && mark_jumped(mark) && mark_smells(mark, 0u);
            let rate: f32 = mark_turn_rate(mark);
            let square: vec2f = mark_fold(mark_last_heading(mark));
            let direction: vec3f = mark_unfold(square);
        }";
    let module = naga::front::wgsl::parse_str(&format!("{}{host}", SimView::WGSL)).unwrap();
    naga::valid::Validator::new(naga::valid::ValidationFlags::all(), Default::default()).validate(&module).unwrap();
}

/// Two birds with a custom rule, half a step from the wall at x = 50, in an even scent of density 2.
fn with_custom_rule(params: &str, wgsl: &str) -> Result<Runner> {
    let toml = format!(
        "steps_per_second = 10
         world = {{ size = [100, 100], boundary = ['bounce', 'wrap'] }}
         params = {{ shared = 7 }}
         scent = [{{ name = 'none', cell = 50 }}, {{ name = 'even', cell = 100 }}]
         actor = [{{ name = 'first', position = [0, 0] }}, {{ name = 'second', position = [3, 4] }}]
         [[species]]
         name = 'nobody'
         count = 0
         speed = 1
         [[species]]
         name = 'birds'
         speed = [1, 40]
         inertia = 0
         spawn.file = 'start.csv'
         rule = [{{ kind = 'custom', file = 'rule.wgsl', radius = 5, view = 300, nearest = 3, of = ['birds'], params = {params} }}]"
    );
    let files = [("rule.wgsl", wgsl), ("start.csv", "x,y,vx,vy\n49.5,49,10,0\n49.5,-48,20,0\n")];
    let scenario = Scenario::from_parts(&toml, files.map(|(name, text)| (name.into(), text.as_bytes().into())).into())?;
    let mut runner = Runner::new(&Gpu::new()?, &scenario)?;
    runner.simulation_mut().deposit("even", Vec3::ZERO, 20_000.0, 0.0)?;
    Ok(runner)
}

/// Each check that fails raises the speed that the rule asks for by a different amount.
const EVERY_NAME: &str = "
    var<private> seen: Neighbor;
    var<private> count: u32;

    fn neighbor(me: Agent, other: Neighbor) {
        seen = other;
        count += 1u;
    }

    fn same(a: vec3f, b: vec3f) -> bool { return distance(a, b) < 0.01; }

    fn steer(me: Agent) -> Steering {
        if me.id == 1u { return silent(); }
        if time() > 0.15 { return toward(vec3f(0.0, 0.0, 1.0)); }
        if time() > 0.05 { return toward_at(me.heading, state.x + state.y + state.z + state.w + f32(count)); }
        let x = vec3f(1.0, 0.0, 0.0);
        let z = vec3f(0.0, 0.0, 1.0);
        let draws = vec2f(random(), random());
        var checks = array<bool, 13>(
            me.species == 1u && same(me.position, vec3f(49.5, 0.0, -49.0)) && same(me.velocity, 10.0 * x),
            same(me.heading, x) && same(vec3f(me.speed, me.min_speed, me.max_speed), vec3f(10.0, 1.0, 40.0)),
            count == 1u && seen.id == 1u && seen.species == 1u && same(seen.offset, -3.0 * z),
            same(seen.direction, -z) && same(seen.velocity, 20.0 * x) && same(seen.heading, x),
            same(vec3f(seen.distance, seen.speed, seen.weight), vec3f(3.0, 20.0, 1.0)),
            same(vec3f(params.fixed, params.named, params.radius), vec3f(0.5, 7.0, 5.0)),
            all(state == vec4f(0.0)),
            same(vec3f(scent_at(0u, me.position), scent_at(1u, me.position), 10.0 * time_step()), vec3f(0.0, 2.0, 1.0)),
            same(actor(1u).position, vec3f(3.0, 0.0, -4.0)) && same(actor(1u).velocity, vec3f(0.0)),
            actor(1u).is_active == 1u && abs(length(actor(1u).heading) - 1.0) < 0.01,
            same(offset_to(45.0 * z, -45.0 * z), 10.0 * z) && same(unit(3.0 * x), x) && same(unit(vec3f(0.0)), vec3f(0.0)),
            all(draws > vec2f(0.0)) && all(draws < vec2f(1.0)) && draws.x != draws.y && abs(random_normal()) < 7.0,
            abs(length(random_direction().xz) - 1.0) < 0.01,
        );
        for (var index = 0u; index < 13u; index++) {
            if !checks[index] { return toward_at(x, 20.0 + f32(index)); }
        }
        state.x = 1.0;
        state.y = 2.0;
        return toward_at(x, 15.0);
    }

    fn bounced(me: Agent) {
        state.z = -3.0 * me.heading.x;
        state.w = 50.0 - me.position.x;
    }";

#[test]
fn a_custom_rule_has_every_hook_and_name() -> Result<()> {
    let mut runner = with_custom_rule("{ fixed = 0.5, named = 'shared' }", EVERY_NAME)?;
    runner.run(1)?;
    let agents = runner.agents()?;
    assert_near(agents[0].velocity, [-15.0, 0.0, 0.0]);
    assert_near(agents[1].velocity, [-20.0, 0.0, 0.0]);
    // The state is now (1, 2, 3, 1), and the count of neighbors starts again from 0 and reaches 1.
    runner.run(1)?;
    assert_near(runner.agents()?[0].velocity, [-8.0, 0.0, 0.0]);
    runner.run(1)?;
    assert_near(runner.agents()?[0].velocity, [0.0, 0.0, 8.0]);
    Ok(())
}

/// Its names are also documented ones, ones inside the engine, and words that WGSL reserves.
const OWN_NAMES: &str = "
    const target = 2.0;
    const PI = 3.0;
    const package = 1.0;
    alias Wish = f32;
    struct World { speed: Wish, world: f32 }
    var<private> world: World;
    var<private> positions = 4.0;
    var<private> import: f32;

    fn unit(number: f32) -> f32 { return number + package; }
    fn random() -> f32 { return 5.0; }
    fn filter(number: f32) -> f32 { return number * target; }
    fn step_agents() -> f32 { return params.world + params.steer; }

    fn neighbor(me: Agent, other: Neighbor) {
        world.speed = other.speed;
        import += 1.0;
    }

    fn steer(me: Agent) -> Steering {
        let clock = filter(unit(PI)) + positions + random() + step_agents() + import;
        return toward_at(vec3f(-1.0, 0.0, 0.0), clock + world.speed / 10.0 + world.world);
    }";

#[test]
fn a_custom_rules_own_names_may_be_any() -> Result<()> {
    let mut runner = with_custom_rule("{ world = 0.5, steer = 0.25 }", OWN_NAMES)?;
    runner.run(1)?;
    // (3 + 1) * 2 + 4 + 5 + 0.75 + 1, and a tenth of the neighbor's speed of 20.
    assert_near(runner.agents()?[0].velocity, [-20.75, 0.0, 0.0]);
    Ok(())
}

#[test]
fn a_mistake_in_a_custom_rule_has_its_file_and_line() {
    let wgsl = "fn steer(me: Agent) -> Steering {\n    return toward(me.absent);\n}";
    let Err(Error::Input(mistake)) = with_custom_rule("{}", wgsl) else { panic!("the rule was accepted") };
    assert_eq!((mistake.file.as_deref(), mistake.line), (Some("rule.wgsl"), Some(2)));
}
