//! One scenario under way: how it starts, and the order of a step.

use super::builder::PassBuilder;
use super::passes::Passes;
use super::search::Records;
use super::state::State;
use super::world::Clock;
use super::{capacity, populate};
use crate::error::Result;
use crate::gpu::{CommandList, Kernels, WgslStruct};
use crate::model::{IdRanges, Model};
use crate::scenario::{Cohort, Scenario};

pub(super) struct Run {
    pub scenario: Scenario,
    pub model: Model,
    pub state: State,
    pub passes: Passes,
    pub step: u64,
    /// Work that waits for an encoder.
    pub commands: CommandList,
    /// For each scent, whether its texture lags behind its buffer.
    pub stale_textures: Vec<bool>,
}

impl Run {
    /// Allocates the memory, lets `restore` set what the kernels' numbers depend on, and makes the passes.
    pub fn unpopulated(
        kernels: &mut Kernels,
        scenario: &Scenario,
        records: Option<Records>,
        restore: impl FnOnce(&Model, &mut State) -> Result<()>,
    ) -> Result<(Self, Vec<Cohort>)> {
        let model = Model::new(scenario)?;
        let cohorts = scenario.population()?;
        let ids = IdRanges::new(model.species.len(), &cohorts);
        let records = records.unwrap_or_else(|| Records::suiting(&kernels.caps, ids.total));
        capacity::check(&kernels.caps, &scenario.world, &model, &ids, records)?;
        let mut state = State::new(&kernels.device, &model, ids, records)?;
        restore(&model, &mut state)?;
        let run = Self {
            passes: Passes::new(kernels, &model, &state)?,
            scenario: scenario.clone(),
            step: 0,
            commands: CommandList::default(),
            stale_textures: vec![true; model.scents.len()],
            model,
            state,
        };
        Ok((run, cohorts))
    }

    pub fn start(
        kernels: &mut Kernels,
        queue: &wgpu::Queue,
        scenario: &Scenario,
        records: Option<Records>,
    ) -> Result<Self> {
        let (mut run, cohorts) = Self::unpopulated(kernels, scenario, records, |_, _| Ok(()))?;
        populate::upload_rows(queue, &run.state.agents, &cohorts);
        let spawning = populate::spawn_passes(&mut run.builder(kernels))?;
        run.commands.run_all(&spawning);
        run.state.actors.record_start(&run.model, &mut run.commands);
        Ok(run)
    }

    pub fn builder<'a>(&'a self, kernels: &'a mut Kernels) -> PassBuilder<'a> {
        self.passes.constants.builder(kernels, &self.model, &self.state)
    }

    /// Records the host's changes that still wait.
    pub fn record_changes(&mut self) {
        if !self.state.edits.pending.is_empty() {
            self.record_clock();
            self.state.edits.record(&self.passes.editors, &mut self.commands);
        }
        for (scent, is_stale) in self.stale_textures.iter_mut().enumerate() {
            if std::mem::take(is_stale) {
                self.passes.fields[scent].record_texture(&self.state.fields[scent], &mut self.commands);
            }
        }
    }

    pub fn record_clock(&mut self) {
        self.commands.write(&self.state.clock, 0, &Clock::after(self.step, &self.model).bytes());
    }

    pub fn record_step(&mut self) {
        self.record_clock();
        let Self { model, state, passes, commands, .. } = self;
        if let Some(actors) = &passes.actors {
            state.actors.record_orders(model, &state.ids, commands);
            commands.run(actors);
            commands.mark("actors");
        }
        if !passes.fields.is_empty() {
            passes.fields.iter().zip(&state.fields).for_each(|(passes, field)| passes.record_deposits(field, commands));
            commands.mark("deposit");
            passes
                .fields
                .iter()
                .zip(&mut state.fields)
                .for_each(|(passes, field)| passes.record_physics(field, commands));
            commands.mark("scent");
        }
        passes.sort.record(&state.search, commands);
        commands.run_all(&passes.steering);
        commands.mark("steer");
        self.step = self.step.wrapping_add(1);
    }
}
