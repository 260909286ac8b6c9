//! Starting, tuning and stepping a simulation.

use super::passes::Passes;
use super::run::Run;
use super::search::Records;
use crate::error::{Error, Result};
use crate::gpu::{Kernels, Timer, scoped};
use crate::model::Model;
use crate::scenario::Scenario;

/// A scenario running on a device that you own.
///
/// Changes and steps take effect in the order of the calls, provided that every encoder that it is given is
/// submitted, in that same order. Points and directions are in world space: see [`crate::scenario`].
///
/// A browser reports the device's errors only later. There, the `_async` calls wait for them, and the others leave
/// them to the device's error handler.
pub struct Simulation {
    pub(super) kernels: Kernels,
    queue: wgpu::Queue,
    records: Option<Records>,
    pub(super) run: Run,
}

impl Simulation {
    /// Allocates the state and compiles the kernels. The agents are spawned by the first encoder that it gets.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue, scenario: &Scenario) -> Result<Self> {
        Self::build(device, queue, None, |kernels| Run::start(kernels, queue, scenario, None))
    }

    /// Like [`new`](Self::new), but also waits for the device's verdict in a browser.
    pub async fn new_async(device: &wgpu::Device, queue: &wgpu::Queue, scenario: &Scenario) -> Result<Self> {
        scoped(device, || Self::new(device, queue, scenario)).await
    }

    /// Like `new`, but forces where neighbor records are stored.
    #[doc(hidden)]
    pub fn with_records(
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        scenario: &Scenario,
        records: Records,
    ) -> Result<Self> {
        Self::build(device, queue, Some(records), |kernels| Run::start(kernels, queue, scenario, Some(records)))
    }

    pub(super) fn build(
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        records: Option<Records>,
        begin: impl FnOnce(&mut Kernels) -> Result<Run>,
    ) -> Result<Self> {
        let mut kernels = Kernels::new(device);
        Ok(Self { run: begin(&mut kernels)?, kernels, queue: queue.clone(), records })
    }

    /// Starts any scenario from step 0, reusing the kernels compiled so far. On an error the old one carries on.
    pub fn restart(&mut self, scenario: &Scenario) -> Result<()> {
        self.run = Run::start(&mut self.kernels, &self.queue, scenario, self.records)?;
        Ok(())
    }

    /// Like [`restart`](Self::restart), but also waits for the device's verdict in a browser.
    pub async fn restart_async(&mut self, scenario: &Scenario) -> Result<()> {
        let device = self.kernels.device.clone();
        self.run = scoped(&device, || Run::start(&mut self.kernels, &self.queue, scenario, self.records)).await?;
        Ok(())
    }

    /// Carries on with other numbers: of rules, species, scents, paths or obstacles.
    ///
    /// It refuses a change to the world's size, the counts, the scent cells, or what there is. Use
    /// [`restart`](Self::restart) for those.
    pub fn tune(&mut self, scenario: &Scenario) -> Result<()> {
        let tuned = self.prepare_tuning(scenario)?;
        self.apply_tuning(scenario, tuned);
        Ok(())
    }

    /// Like [`tune`](Self::tune), but also waits for the device's verdict in a browser.
    pub async fn tune_async(&mut self, scenario: &Scenario) -> Result<()> {
        let device = self.kernels.device.clone();
        let tuned = scoped(&device, || self.prepare_tuning(scenario)).await?;
        self.apply_tuning(scenario, tuned);
        Ok(())
    }

    fn prepare_tuning(&mut self, scenario: &Scenario) -> Result<(Model, Passes)> {
        let model = Model::new(scenario)?;
        if let Some(what) = self.run.state.incompatible_change(&self.run.model, &model) {
            return Err(Error::input(format!("a running simulation cannot change {what}; restart it instead")));
        }
        let passes = Passes::new(&mut self.kernels, &model, &self.run.state)?;
        Ok((model, passes))
    }

    fn apply_tuning(&mut self, scenario: &Scenario, (model, passes): (Model, Passes)) {
        self.run.record_changes();
        (self.run.scenario, self.run.model, self.run.passes) = (scenario.clone(), model, passes);
    }

    /// Changes one number by its key, such as `species.birds.rule.cohesion.radius` or `params.detection`.
    pub fn set(&mut self, key: &str, number: f64) -> Result<()> {
        let mut scenario = self.run.scenario.clone();
        scenario.set(key, &number.to_string())?;
        self.tune(&scenario)
    }

    /// Encodes the changes made since the last call, and then that many steps.
    ///
    /// A step takes two or three compute passes, and three more for each scent. Metal loses the device when about
    /// 1,300 passes wait unsubmitted, so submit a long run in parts, as [`Runner`](crate::Runner) does.
    pub fn encode_steps(&mut self, encoder: &mut wgpu::CommandEncoder, steps: u32) {
        self.encode_timed(encoder, steps, None);
    }

    pub(crate) fn encode_timed(&mut self, encoder: &mut wgpu::CommandEncoder, steps: u32, timer: Option<&mut Timer>) {
        self.run.record_changes();
        (0..steps).for_each(|_| self.run.record_step());
        self.run.commands.encode(&self.kernels.device, encoder, timer);
    }

    pub(crate) fn most_passes_in_a_step(&self) -> u32 {
        2 + 3 * self.run.scenario.scents.len() as u32
    }

    /// The steps encoded so far.
    pub fn step(&self) -> u64 {
        self.run.step
    }

    /// Those steps in simulated seconds.
    pub fn time(&self) -> f64 {
        self.run.step as f64 / self.run.scenario.steps_per_second
    }

    /// The scenario, with all changes to its numbers.
    pub fn scenario(&self) -> &Scenario {
        &self.run.scenario
    }

    /// The agents of all species, those switched off included. Ids run from 0 to one less.
    pub fn agent_count(&self) -> u32 {
        self.run.state.ids.total
    }

    /// The ids of the species of that name, in ascending order.
    pub fn ids_of(&self, species: &str) -> Result<Vec<u32>> {
        let index = self.run.model.species_named(species)?;
        let ids = &self.run.state.ids;
        Ok((ids.spans[index].first..ids.spans[index].end).filter(|&id| ids.species_of(id) == Some(index)).collect())
    }

    /// The bytes of GPU memory that it holds for agents and their search, and for scent.
    #[doc(hidden)]
    pub fn memory(&self) -> (u64, u64) {
        (self.run.state.agent_bytes, self.run.state.scent_bytes)
    }

    /// The kernels compiled so far.
    #[doc(hidden)]
    pub fn compilations(&self) -> usize {
        self.kernels.count()
    }
}

impl std::fmt::Debug for Simulation {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Simulation")
            .field("step", &self.step())
            .field("agents", &self.agent_count())
            .finish_non_exhaustive()
    }
}
