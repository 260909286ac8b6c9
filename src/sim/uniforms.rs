//! The numbers that kernels read, and the WGSL that every kernel of a scenario starts with.

use glam::{DVec3, IVec3, UVec2, UVec3, Vec3};

use super::roster::Span;
use crate::gpu::{JoinedShader, WgslStruct, wgsl_struct};
use crate::scenario::{self, Boundary, NoiseShape, Scenario, Shape, Spawn};

/// Seconds over which the turn rate that a creature banks by is smoothed.
const BANK_SECONDS: f64 = 0.25;
/// Stands for "no limit" in float32 arithmetic.
pub(super) const UNLIMITED: f32 = 1e36;

/// The text of a file in `shaders/sim`.
macro_rules! wgsl {
    ($name:literal) => {
        include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/shaders/sim/", $name, ".wgsl"))
    };
}
pub(super) use wgsl;

wgsl_struct! {
    struct World {
        low: Vec3,
        dt: f32,
        high: Vec3,
        diagonal: f32,
        /// The size along wrapped axes, and 0 along others.
        period: Vec3,
        neighbor_budget: u32,
        /// One over `period`, or 0.
        frequency: Vec3,
        bank_smoothing: f32,
        scatters: UVec3,
        /// A number that no compiler can see through.
        two: u32,
        seed: UVec2,
    }

    struct Clock {
        step: UVec2,
        time: f32,
    }

    struct Obstacle {
        center: Vec3,
        shape: u32,
        half: Vec3,
        skin: f32,
    }

    struct Traits {
        spawn_center: Vec3,
        /// Negative for anywhere.
        spawn_radius: f32,
        species: u32,
        first: u32,
        span: u32,
        memory_words: u32,
        on_ground: u32,
        min_speed: f32,
        max_speed: f32,
        speed_change: f32,
        inertia: f32,
        noise: f32,
        uniform_noise: u32,
        steps_to_turn_around: u32,
        /// How far apart two unit headings are after the sharpest turn of one step.
        turn_chord: f32,
        turn_cosine: f32,
        turn_sine: f32,
    }

    struct Grid {
        per_unit: Vec3,
        first_cell: u32,
        width: Vec3,
        end_cell: u32,
        /// Cells across the world.
        cells: Vec3,
        /// A cell with more agents than this is split before they are ranked.
        crowd: u32,
        /// Cells that are stored.
        tile: Vec3,
        /// Cells by which rounding can misplace a point.
        slack: Vec3,
        /// Where the records start in their buffer, after the sketches.
        first_record: u32,
        /// One over the period of a sketch.
        sketch_frequency: Vec3,
        /// How far a sketch can misplace a point.
        sketch_blur: f32,
    }

    struct Edit {
        position: Vec3,
        id: u32,
        velocity: Vec3,
        what: u32,
    }

    /// What an actor does in one step.
    struct Order {
        vector: Vec3,
        action: u32,
        stride: f32,
        /// The species to chase, and the span of its ids.
        species: u32,
        first: u32,
        end: u32,
    }

    struct Field {
        cells: IVec3,
        pitch: u32,
        per_unit: Vec3,
        /// The share that decays in one step.
        loss: f32,
        /// Diffusion times dt over the cell's width squared.
        spread: Vec3,
        fade: f32,
        saturation: f32,
    }

    struct Drift {
        offset: Vec3,
        shift: IVec3,
    }

    struct Emitter {
        position: Vec3,
        actor: u32,
        reach: IVec3,
        gate: u32,
        sharpness: Vec3,
        amount: f32,
    }
}

/// A kernel for this scenario's world, made of these parts.
pub(super) fn shader(label: &'static str, scenario: &Scenario, parts: &[&str]) -> JoinedShader {
    let declarations = [
        format!("const FLAT = {};\n", scenario.world.is_flat()),
        World::wgsl(),
        Clock::wgsl(),
        Obstacle::wgsl(),
        Traits::wgsl(),
        Grid::wgsl(),
        Edit::wgsl(),
        Order::wgsl(),
        Field::wgsl(),
        Drift::wgsl(),
        Emitter::wgsl(),
    ];
    let common = [&declarations.concat(), super::SimView::WGSL, wgsl!("world"), wgsl!("random"), wgsl!("species")];
    JoinedShader::new(label, &[&common, parts].concat())
}

/// The WGSL for kernels that meet obstacles.
pub(super) fn obstacles_wgsl(scenario: &Scenario) -> String {
    format!("const OBSTACLES = {}u;\n{}", scenario.obstacles.len(), wgsl!("obstacles"))
}

/// The bytes of an array with at least one element.
pub(super) fn array_bytes<T: WgslStruct + Default>(items: impl IntoIterator<Item = T>) -> Vec<u8> {
    let bytes: Vec<u8> = items.into_iter().flat_map(|item| item.bytes()).collect();
    if bytes.is_empty() { T::default().bytes() } else { bytes }
}

pub(super) fn extent(world: &scenario::World) -> DVec3 {
    world.vector(&world.size).abs()
}

pub(super) fn wrapped_axes(world: &scenario::World) -> [bool; 3] {
    world.boundaries().map(|boundary| boundary == Boundary::Wrap)
}

impl World {
    pub fn of(scenario: &Scenario) -> Self {
        let (low, high) = scenario.world.bounds();
        let dt = 1.0 / scenario.steps_per_second;
        let period = Vec3::select(wrapped_axes(&scenario.world).into(), high - low, Vec3::ZERO);
        // SplitMix64's finalizer, so that neighboring seeds differ in all their bits.
        let mixed = [(30, 0xbf58_476d_1ce4_e5b9), (27, 0x94d0_49bb_1331_11eb), (31, 1)]
            .into_iter()
            .fold(scenario.seed.wrapping_add(0x9e37_79b9_7f4a_7c15), |z, (shift, by)| {
                (z ^ (z >> shift)).wrapping_mul(by)
            });
        Self {
            low,
            high,
            dt: dt as f32,
            diagonal: (high - low).length() * 1.001,
            period,
            frequency: period.map(|size| if size > 0.0 { 1.0 / size } else { 0.0 }),
            neighbor_budget: scenario.world.neighbor_budget,
            bank_smoothing: -(-dt / BANK_SECONDS).exp_m1() as f32,
            scatters: scenario.world.boundaries().map(|boundary| u32::from(boundary == Boundary::Scatter)).into(),
            two: 2,
            seed: words(mixed),
        }
    }
}

fn words(number: u64) -> UVec2 {
    UVec2::new(number as u32, (number >> 32) as u32)
}

impl Clock {
    /// For the step that follows `step` finished ones. Streams differ from the spawn's, which is step 0's.
    pub fn after(step: u64, scenario: &Scenario) -> Self {
        Self { step: words(step.wrapping_add(1)), time: (step as f64 / scenario.steps_per_second) as f32 }
    }
}

impl Obstacle {
    pub fn of(obstacle: &scenario::Obstacle, world: &scenario::World) -> Self {
        let (center, half) = (world.to_world(&obstacle.center), obstacle.half_extent(world));
        let shape = match obstacle.shape {
            Shape::Sphere => 0,
            Shape::Box => 1,
            Shape::Cylinder => 2,
        };
        Self { center, shape, half, skin: 4e-6 * (center.abs() + half).max_element() + 1e-4 * half.min_element() }
    }
}

impl Traits {
    pub fn of(scenario: &Scenario, index: usize, span: Span) -> Self {
        let species = &scenario.species[index];
        let dt = 1.0 / scenario.steps_per_second;
        let (min_speed, max_speed) = species.speed.limits();
        let turn = species.turn_rate.map_or(180.0, |rate| (rate * dt).min(180.0));
        let (spawn_center, spawn_radius) = match &species.spawn {
            Spawn::Ball { center, radius } => (scenario.world.to_world(center), *radius as f32),
            Spawn::Anywhere | Spawn::File(_) => (Vec3::ZERO, -1.0),
        };
        Self {
            spawn_center,
            spawn_radius,
            species: index as u32,
            first: span.first,
            span: span.len(),
            memory_words: super::steering::memory_words(species),
            on_ground: species.ground.into(),
            min_speed: min_speed as f32,
            max_speed: max_speed as f32,
            speed_change: species.acceleration.map_or(UNLIMITED, |acceleration| (acceleration * dt) as f32),
            inertia: species.inertia as f32,
            noise: species.noise.to_radians() as f32,
            uniform_noise: (species.noise_shape == NoiseShape::Uniform).into(),
            steps_to_turn_around: ((180.0 / turn - 1e-9).ceil() as u32).max(1),
            turn_chord: if turn >= 180.0 { 3.0 } else { (2.0 * (turn.to_radians() / 2.0).sin()) as f32 },
            turn_cosine: turn.to_radians().cos() as f32,
            turn_sine: turn.to_radians().sin() as f32,
        }
    }
}
