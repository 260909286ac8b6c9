//! Starts small scenarios and reads them back in float64.

use std::ops::{Deref, DerefMut};
use std::sync::Mutex;

use driftwing::glam::DVec3;
use driftwing::{Gpu, Runner, Scenario, Simulation};

/// Runners that no test is using. Compiling shaders is most of the suite's time, and `restart` keeps them.
static IDLE: Mutex<Vec<Runner>> = Mutex::new(Vec::new());

pub struct Sim(Option<Runner>);

pub fn start(scenario: &Scenario) -> Sim {
    let idle = IDLE.lock().unwrap().pop();
    Sim(Some(if let Some(mut runner) = idle {
        runner.simulation_mut().restart(scenario).unwrap();
        runner
    } else {
        Runner::new(&Gpu::new().unwrap(), scenario).unwrap()
    }))
}

impl Drop for Sim {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            IDLE.lock().unwrap().extend(self.0.take());
        }
    }
}

impl Deref for Sim {
    type Target = Runner;

    fn deref(&self) -> &Runner {
        self.0.as_ref().unwrap()
    }
}

impl DerefMut for Sim {
    fn deref_mut(&mut self) -> &mut Runner {
        self.0.as_mut().unwrap()
    }
}

impl Sim {
    pub fn after(mut self, steps: u64) -> Self {
        self.run(steps).unwrap();
        self
    }

    pub fn edit(&mut self) -> &mut Simulation {
        self.simulation_mut()
    }

    pub fn var(&mut self, name: &str) -> Vec<f64> {
        self.variables().unwrap().column(name).unwrap().iter().map(|&value| value.into()).collect()
    }

    /// Positions and velocities in the scenario's coordinates. A flat world's z is 0.
    pub fn motion(&mut self) -> Vec<(DVec3, DVec3)> {
        let is_flat = self.simulation().scenario().world.is_flat();
        let turned = |it: DVec3| if is_flat { DVec3::new(it.x, -it.z, 0.0) } else { it };
        let agents = self.agents().unwrap();
        agents.iter().map(|agent| (turned(agent.position.as_dvec3()), turned(agent.velocity.as_dvec3()))).collect()
    }

    pub fn living(&mut self) -> Vec<usize> {
        self.agents().unwrap().iter().filter(|agent| agent.alive).map(|agent| agent.id as usize).collect()
    }

    /// A scent's whole amount.
    pub fn amount(&mut self, scent: &str) -> f64 {
        let room: f64 = self.simulation().scenario().world.size.iter().product();
        let densities = self.field(scent).unwrap().densities;
        densities.iter().map(|&density| f64::from(density)).sum::<f64>() * room / densities.len() as f64
    }
}

/// The TOML of a wrapped world of ten steps a second.
pub fn world(size: &[f64], tables: &str) -> String {
    format!("steps_per_second = 10\n[world]\nsize = {size:?}\nboundary = 'wrap'\n{tables}")
}

#[track_caller]
pub fn scene(size: &[f64], tables: &str) -> Scenario {
    scene_with(size, tables, &[])
}

#[track_caller]
pub fn scene_with(size: &[f64], tables: &str, files: &[(&str, &[u8])]) -> Scenario {
    let files = files.iter().map(|&(name, bytes)| (name.to_owned(), bytes.into())).collect();
    Scenario::from_parts(&world(size, tables), files).unwrap_or_else(|error| panic!("{error}\n{tables}"))
}

pub const FLAT: &[f64] = &[40.0, 30.0];
pub const BOX: &[f64] = &[20.0, 16.0, 12.0];

/// The shortest offset between two points of a wrapped world.
pub fn offset(size: &[f64], from: DVec3, to: DVec3) -> DVec3 {
    let period = DVec3::new(size[0], size[1], size.get(2).copied().unwrap_or(1.0));
    (to - from) - period * ((to - from) / period).round()
}

#[track_caller]
pub fn assert_near(actual: f64, expected: f64, tolerance: f64, what: &str) {
    assert!((actual - expected).abs() <= tolerance, "{what}: {actual}, not {expected} within {tolerance}");
}

/// The mean and the standard deviation.
pub fn moments(values: &[f64]) -> (f64, f64) {
    let mean = values.iter().sum::<f64>() / values.len() as f64;
    (mean, (values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / values.len() as f64).sqrt())
}
