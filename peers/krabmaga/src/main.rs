//! The flat stress flock in krABMaga: `krabmaga-boids START.csv SIZE STEPS` prints its time and neighbors as JSON.

use std::any::Any;
use std::error::Error;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::time::Instant;

use krabmaga::engine::agent::Agent;
use krabmaga::engine::fields::field::Field;
use krabmaga::engine::fields::field_2d::{Field2D, Location2D, toroidal_distance, toroidal_transform};
use krabmaga::engine::location::Real2D;
use krabmaga::engine::schedule::Schedule;
use krabmaga::engine::state::State;

const RADIUS: f32 = 5.0;
const INNER: f32 = 1.5;
/// Of separation, alignment and cohesion.
const WEIGHTS: [f32; 3] = [0.3, 0.05, 0.03];

#[derive(Clone, Copy)]
struct Boid {
    id: u32,
    at: Real2D,
    heading: [f32; 2],
}

struct Flock {
    size: f32,
    field: Field2D<Boid>,
    neighbors: u64,
}

impl Agent for Boid {
    fn step(&mut self, state: &mut dyn State) {
        let flock: &mut Flock = state.as_any_mut().downcast_mut().expect("the state is a flock");
        // Each rule's sum, and then its count.
        let mut sums = [[0.0f32; 3]; 3];
        let mut add = |rule: usize, [x, y]: [f32; 2], by: f32| {
            sums[rule] = [sums[rule][0] + x * by, sums[rule][1] + y * by, sums[rule][2] + 1.0];
        };
        for other in flock.field.get_neighbors_within_relax_distance(self.at, RADIUS) {
            let x = toroidal_distance(other.at.x, self.at.x, flock.size);
            let y = toroidal_distance(other.at.y, self.at.y, flock.size);
            if x * x + y * y >= RADIUS * RADIUS || other.id == self.id {
                continue;
            }
            let distance = (x * x + y * y).sqrt().max(1e-15);
            add(1, other.heading, 1.0);
            if distance < INNER {
                add(0, [x, y], (distance / INNER - 1.0) / distance);
            } else {
                add(2, [x, y], (1.0 - (2.0 * distance - RADIUS - INNER).abs() / (RADIUS - INNER)) / distance);
            }
        }
        flock.neighbors += sums[1][2] as u64;

        let [mut x, mut y] = self.heading;
        for (sum, weight) in sums.iter().zip(WEIGHTS) {
            x += sum[0] * weight / sum[2].max(1.0);
            y += sum[1] * weight / sum[2].max(1.0);
        }
        let length = (x * x + y * y).sqrt();
        self.heading = [x / length, y / length];
        self.at.x = toroidal_transform(self.at.x + self.heading[0], flock.size);
        self.at.y = toroidal_transform(self.at.y + self.heading[1], flock.size);
        flock.field.set_object_location(*self, self.at);
    }
}

impl State for Flock {
    fn init(&mut self, _: &mut Schedule) {}
    fn reset(&mut self) {}
    fn update(&mut self, _: u64) {
        self.field.lazy_update();
    }
    fn as_any(&self) -> &dyn Any {
        self
    }
    fn as_any_mut(&mut self) -> &mut dyn Any {
        self
    }
    fn as_state(&self) -> &dyn State {
        self
    }
    fn as_state_mut(&mut self) -> &mut dyn State {
        self
    }
}

impl Location2D<Real2D> for Boid {
    fn get_location(self) -> Real2D {
        self.at
    }
    fn set_location(&mut self, at: Real2D) {
        self.at = at;
    }
}

impl PartialEq for Boid {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl Eq for Boid {}

impl Hash for Boid {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.id.hash(hasher);
    }
}

impl fmt::Display for Boid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "boid {}", self.id)
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let [_, start, size, steps] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: krabmaga-boids START.csv SIZE STEPS".into());
    };
    let (size, steps): (f32, u32) = (size.parse()?, steps.parse()?);
    // In 0.6.2 a query reaches across the seam only when the field is not marked toroidal.
    let mut flock = Flock { size, field: Field2D::new(size, size, RADIUS, false), neighbors: 0 };
    let mut schedule = Schedule::new();
    let mut count = 0;
    for row in std::fs::read_to_string(start)?.lines().skip(1) {
        let cells = row.split(',').skip(2).map(str::parse).collect::<Result<Vec<f32>, _>>()?;
        let [x, y] = [cells[0], cells[1]].map(|along| toroidal_transform(along + size / 2.0, size));
        let boid = Boid { id: count, at: Real2D { x, y }, heading: [cells[2], cells[3]] };
        flock.field.set_object_location(boid, boid.at);
        schedule.schedule_repeating(Box::new(boid), 0.0, 0);
        count += 1;
    }

    schedule.step(&mut flock);
    let neighbors = flock.neighbors as f64 / f64::from(count);
    let time = |_| {
        let began = Instant::now();
        schedule.step(&mut flock);
        began.elapsed().as_secs_f64() * 1e3
    };
    let best = (0..steps).map(time).fold(f64::INFINITY, f64::min);
    println!(r#"{{"ms_per_step": {best}, "neighbors": {neighbors}, "adapter": "one CPU thread"}}"#);
    Ok(())
}
