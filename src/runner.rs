//! Running a simulation with no frame loop.

use web_time::{Duration, Instant};

use crate::{
    ActorState, Agent, Catches, Columns, Counters, Field, Gpu, Metrics, Readback, Result, Scenario, Simulation,
    Snapshot,
};

/// Long enough to hide the cost of a submission, and far short of any driver's watchdog.
const BATCH_TIME: Duration = Duration::from_millis(50);
const MOST_STEPS_IN_A_BATCH: u32 = 256;
/// Metal loses the device at 4,096 unsubmitted command buffers, and wgpu takes three for each pass.
const MOST_PASSES_IN_A_BATCH: u32 = 1000;

/// A simulation whose calls submit their work and wait for it.
///
/// ```no_run
/// use driftwing::{Gpu, Runner, Scenario};
///
/// let mut runner = Runner::new(&Gpu::new()?, &Scenario::built_in("vicsek")?)?;
/// runner.run(1000)?;
/// println!("polarization {:.3}", runner.metrics()?[0].polarization);
/// # Ok::<(), driftwing::Error>(())
/// ```
#[derive(Debug)]
pub struct Runner {
    gpu: Gpu,
    simulation: Simulation,
    batch: u32,
}

impl Runner {
    /// Starts a scenario.
    pub fn new(gpu: &Gpu, scenario: &Scenario) -> Result<Self> {
        Self::spawned(gpu, Simulation::new(&gpu.device, &gpu.queue, scenario))
    }

    /// Carries on from a snapshot.
    pub fn resume(gpu: &Gpu, snapshot: &Snapshot) -> Result<Self> {
        Self::spawned(gpu, Simulation::resume(&gpu.device, &gpu.queue, snapshot))
    }

    /// Takes over a simulation that was made on this `gpu`'s device.
    pub fn from_simulation(gpu: &Gpu, simulation: Simulation) -> Self {
        Self { gpu: gpu.clone(), simulation, batch: 1 }
    }

    fn spawned(gpu: &Gpu, simulation: Result<Simulation>) -> Result<Self> {
        // A lost device is the cause of whatever else went wrong.
        gpu.check()?;
        let mut runner = Self::from_simulation(gpu, simulation?);
        runner.run(0)?;
        Ok(runner)
    }

    /// The device that it runs on.
    pub fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    /// The simulation.
    pub fn simulation(&self) -> &Simulation {
        &self.simulation
    }

    /// The simulation, to change it between steps.
    pub fn simulation_mut(&mut self) -> &mut Simulation {
        // Its steps may now cost far more.
        self.batch = 1;
        &mut self.simulation
    }

    /// Applies the changes that wait, and runs that many steps.
    pub fn run(&mut self, steps: u64) -> Result<()> {
        let mut left = steps - self.run_batch(steps)?;
        while left > 0 {
            left -= self.run_batch(left)?;
        }
        Ok(())
    }

    /// Runs about a twentieth of a second's worth of steps, and says how many that were.
    pub fn run_batch(&mut self, at_most: u64) -> Result<u64> {
        let steps = at_most.min(self.batch.into()) as u32;
        let began = Instant::now();
        let mut encoder = self.gpu.encoder();
        self.simulation.encode_steps(&mut encoder, steps);
        self.gpu.submit(encoder)?;
        if steps > 0 {
            let would_fit = f64::from(steps) * BATCH_TIME.div_duration_f64(began.elapsed());
            let most = MOST_STEPS_IN_A_BATCH.min(MOST_PASSES_IN_A_BATCH / self.simulation.most_passes_in_a_step());
            self.batch = (would_fit as u32).clamp(1, (2 * self.batch).min(most));
        }
        Ok(steps.into())
    }

    /// Every agent, by id.
    pub fn agents(&mut self) -> Result<Vec<Agent>> {
        self.read(|simulation, encoder| Ok(simulation.read_agents(encoder)))
    }

    /// Every agent, as columns.
    pub fn columns(&mut self) -> Result<Columns> {
        self.read(|simulation, encoder| Ok(simulation.read_columns(encoder)))
    }

    /// Every actor, in the scenario's order.
    pub fn actors(&mut self) -> Result<Vec<ActorState>> {
        self.read(|simulation, encoder| Ok(simulation.read_actors(encoder)))
    }

    /// Each species' metrics, in the scenario's order.
    pub fn metrics(&mut self) -> Result<Vec<Metrics>> {
        self.read(Simulation::read_metrics)
    }

    /// The totals since step 0.
    pub fn counters(&mut self) -> Result<Counters> {
        self.read(|simulation, encoder| Ok(simulation.read_counters(encoder)))
    }

    /// The catches since the last call.
    pub fn catches(&mut self) -> Result<Catches> {
        self.read(|simulation, encoder| Ok(simulation.read_catches(encoder)))
    }

    /// The densities of the scent of that name.
    pub fn field(&mut self, scent: &str) -> Result<Field> {
        self.read(|simulation, encoder| simulation.read_field(encoder, scent))
    }

    /// The whole state.
    pub fn snapshot(&mut self) -> Result<Snapshot> {
        self.read(|simulation, encoder| Ok(simulation.read_snapshot(encoder)))
    }

    fn read<T>(
        &mut self,
        ask: impl FnOnce(&mut Simulation, &mut wgpu::CommandEncoder) -> Result<Readback<T>>,
    ) -> Result<T> {
        let mut encoder = self.gpu.encoder();
        let readback = ask(&mut self.simulation, &mut encoder);
        self.gpu.submit(encoder)?;
        self.gpu.take(readback?)
    }
}
