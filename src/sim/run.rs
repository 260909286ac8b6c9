//! One scenario under way: how it starts, and the order of a step.

use std::collections::BTreeMap;

use super::actors::{ActorRecord, Pilot};
use super::grid::Records;
use super::passes::{Passes, populate_shader};
use super::roster::Roster;
use super::state::{EDITS_IN_A_BATCH, MARK_BYTES, State, TRIPLE_BYTES};
use super::uniforms::{Clock, Edit, array_bytes};
use super::wiring::Wiring;
use crate::gpu::{CommandList, Groups, Kernels, WgslStruct};
use crate::scenario::{Cohort, Placed, Spawn};
use crate::{Result, Scenario};

pub(super) struct Run {
    pub scenario: Scenario,
    pub state: State,
    pub passes: Passes,
    pub pilots: Vec<Pilot>,
    pub step: u64,
    /// Work that waits for an encoder.
    pub script: CommandList,
    /// The host's changes to agents, by species and id.
    pub edits: BTreeMap<(usize, u32), Edit>,
    /// For each scent, whether its texture lags behind its buffer.
    pub stale_textures: Vec<bool>,
}

impl Run {
    /// Allocates the memory, lets `restore` set what the kernels' numbers depend on, and wires the kernels.
    pub fn unpopulated(
        kernels: &mut Kernels,
        scenario: &Scenario,
        records: Option<Records>,
        restore: impl FnOnce(&mut State) -> Result<()>,
    ) -> Result<(Self, Vec<Cohort>)> {
        scenario.validate()?;
        let cohorts = scenario.population()?;
        let roster = Roster::new(scenario.species.len(), &cohorts);
        let records = records.unwrap_or_else(|| Records::suiting(&kernels.device, roster.total));
        let mut state = State::new(&kernels.device, scenario, roster, records)?;
        restore(&mut state)?;
        let run = Self {
            passes: Passes::new(kernels, scenario, &state)?,
            scenario: scenario.clone(),
            pilots: vec![Pilot::new(); scenario.actors.len()],
            step: 0,
            script: CommandList::default(),
            edits: BTreeMap::new(),
            stale_textures: vec![true; scenario.scents.len()],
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
        let (mut run, cohorts) = Self::unpopulated(kernels, scenario, records, |_| Ok(()))?;
        let mut first = 0;
        for cohort in &cohorts {
            first += match cohort {
                Cohort::Seeded { count, .. } => u64::from(*count),
                Cohort::Placed(rows) => run.upload_rows(queue, first, rows),
            };
        }
        let shader = populate_shader(scenario);
        for (index, species) in scenario.species.iter().enumerate() {
            let entry = if matches!(species.spawn, Spawn::File(_)) { "settle_rows" } else { "spawn_all" };
            let dispatch = run.wiring(kernels).over_species(index, &shader, entry, &[])?;
            run.script.run(&dispatch);
        }
        let actors: Vec<_> = scenario.actors.iter().map(|actor| ActorRecord::at_start(scenario, actor)).collect();
        let departures: Vec<_> = actors.iter().map(|actor| glam::Vec3::from(actor.position).extend(0.0)).collect();
        run.script.write(&run.state.actors, 0, bytemuck::cast_slice(&actors));
        run.script.write(&run.state.departures, 0, bytemuck::cast_slice(&departures));
        Ok(run)
    }

    fn upload_rows(&self, queue: &wgpu::Queue, first: u64, rows: &[Placed]) -> u64 {
        let triples = |of: fn(&Placed) -> glam::Vec3| rows.iter().map(of).collect::<Vec<_>>();
        let marks: Vec<_> = rows.iter().map(|row| [row.species as u32, 0]).collect();
        queue.write_buffer(
            &self.state.positions,
            first * TRIPLE_BYTES,
            bytemuck::cast_slice(&triples(|row| row.position)),
        );
        queue.write_buffer(
            &self.state.velocities,
            first * TRIPLE_BYTES,
            bytemuck::cast_slice(&triples(|row| row.velocity)),
        );
        queue.write_buffer(&self.state.marks, first * MARK_BYTES, bytemuck::cast_slice(&marks));
        rows.len() as u64
    }

    pub fn wiring<'a>(&'a self, kernels: &'a mut Kernels) -> Wiring<'a> {
        Wiring { kernels, scenario: &self.scenario, state: &self.state, constants: &self.passes.constants }
    }

    /// Writes the host's changes into the script.
    pub fn settle(&mut self) {
        let edits: Vec<_> = std::mem::take(&mut self.edits).into_iter().collect();
        if !edits.is_empty() {
            self.write_clock();
        }
        let of_one_species = edits.chunk_by(|((a, _), _), ((b, _), _)| a == b);
        for batch in of_one_species.flat_map(|edits| edits.chunks(EDITS_IN_A_BATCH)) {
            let Some(mut editor) = self.passes.editors[batch[0].0.0].clone() else { continue };
            editor.groups = Groups::threads(batch.len() as u32);
            self.script.clear(&self.state.edits);
            self.script.write(&self.state.edits, 0, &array_bytes(batch.iter().map(|&(_, edit)| edit)));
            self.script.run(&editor);
        }
        for (scent, is_stale) in self.stale_textures.iter_mut().enumerate() {
            if std::mem::take(is_stale) {
                self.passes.fields[scent].write_texture(&self.state.fields[scent], &mut self.script);
            }
        }
    }

    pub fn write_clock(&mut self) {
        self.script.write(&self.state.clock, 0, &Clock::after(self.step, &self.scenario).bytes());
    }

    pub fn write_step(&mut self) {
        self.write_clock();
        let Self { scenario, state, passes, script, .. } = self;
        if let Some(actors) = &passes.actors {
            let pilots = self.pilots.iter_mut().zip(&scenario.actors);
            let orders = pilots.map(|(pilot, actor)| pilot.advance(scenario, &state.roster, actor));
            script.write(&state.orders, 0, &array_bytes(orders));
            script.run(actors);
            script.mark("actors");
        }
        if !passes.fields.is_empty() {
            passes.fields.iter().zip(&state.fields).for_each(|(passes, field)| passes.write_deposits(field, script));
            script.mark("deposit");
            passes.fields.iter().zip(&mut state.fields).for_each(|(passes, field)| passes.write_physics(field, script));
            script.mark("scent");
        }
        passes.sort.write(&state.sort, script);
        script.run_all(&passes.steering);
        script.mark("steer");
        self.step = self.step.wrapping_add(1);
    }
}
