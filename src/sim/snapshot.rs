//! The whole state of a run, apart from any device.
//!
//! Checkpoints store these sections, so their layouts are part of the checkpoint format. All are little-endian.
//!
//! | Section | Holds |
//! |---|---|
//! | `positions`, `velocities`, `marks`, `actors` | the buffers of [`SimView`](super::SimView) |
//! | `memory.N` | for each id in species N's span, the words of its rules, in their order |
//! | `departures` | four `f32` for each actor: where it ended the last step |
//! | `pilots` | a `Pilot` for each actor |
//! | `counters` | 66 `u64`: sampled agent-steps, contacts, and each species' losses |
//! | `scent.N` | `f32` densities by z, y and x, with each row padded to a multiple of 64 cells |
//! | `drift` | three `f64` for each scent: the fraction of a cell that its wind has blown |

use std::collections::BTreeMap;

use glam::DVec3;

use super::Simulation;
use super::actors::Pilot;
use super::run::Run;
use super::state::{ACTOR_BYTES, CATCH_COUNT_OFFSET, MARK_BYTES, State, TRIPLE_BYTES};
use super::steering::memory_words;
use crate::gpu::{Readback, Region};
use crate::{Error, Result, Scenario};

/// A run at one step. Resuming it gives the same bits as carrying on would have.
#[derive(Clone, PartialEq)]
pub struct Snapshot {
    pub(crate) scenario: Scenario,
    pub(crate) step: u64,
    pub(crate) sections: BTreeMap<String, Vec<u8>>,
}

impl Snapshot {
    /// The scenario, with its numbers as they were.
    pub fn scenario(&self) -> &Scenario {
        &self.scenario
    }

    /// The steps that had been run.
    pub fn step(&self) -> u64 {
        self.step
    }

    fn section(&self, name: &str, bytes: u64) -> Result<&[u8]> {
        let section = self.sections.get(name).filter(|section| section.len() as u64 == bytes);
        section.map(Vec::as_slice).ok_or_else(|| misfit(name))
    }
}

impl std::fmt::Debug for Snapshot {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Snapshot").field("step", &self.step).finish_non_exhaustive()
    }
}

fn misfit(section: &str) -> Error {
    Error::input(format!("the checkpoint's `{section}` do not fit its scenario"))
}

/// The sections that live on the GPU.
fn regions<'a>(scenario: &Scenario, state: &'a State) -> Vec<(String, Region<'a>)> {
    let (agents, actors) = (u64::from(state.roster.total), scenario.actors.len() as u64);
    let fixed = [
        ("positions", &state.positions, agents * TRIPLE_BYTES),
        ("velocities", &state.velocities, agents * TRIPLE_BYTES),
        ("marks", &state.marks, agents * MARK_BYTES),
        ("actors", &state.actors, actors * ACTOR_BYTES),
        ("departures", &state.departures, actors * 16),
        ("counters", &state.tally, CATCH_COUNT_OFFSET),
    ];
    let mut regions = Vec::from(fixed.map(|(name, buffer, bytes)| (name.to_owned(), Region::first(buffer, bytes))));
    for (index, species) in scenario.species.iter().enumerate() {
        let bytes = u64::from(state.roster.spans[index].len()) * u64::from(memory_words(species)) * 4;
        regions.push((format!("memory.{index}"), Region::first(&state.memories[index], bytes)));
    }
    let fields = state.fields.iter().enumerate();
    regions.extend(fields.map(|(index, field)| (format!("scent.{index}"), Region::whole(field.current()))));
    regions
}

impl Simulation {
    /// The whole state.
    pub fn read_snapshot(&mut self, encoder: &mut wgpu::CommandEncoder) -> Readback<Snapshot> {
        self.encode_steps(encoder, 0);
        let Run { scenario, state, pilots, step, .. } = &self.run;
        let drift: Vec<DVec3> = state.fields.iter().map(|field| field.offset).collect();
        let on_cpu = [("pilots", bytemuck::cast_slice::<_, u8>(pilots)), ("drift", bytemuck::cast_slice(&drift))];
        let sections = on_cpu.map(|(name, bytes)| (name.to_owned(), bytes.to_vec())).into();
        let mut snapshot = Snapshot { scenario: scenario.clone(), step: *step, sections };
        let (names, regions): (Vec<_>, Vec<_>) = regions(scenario, state).into_iter().unzip();
        Readback::new(&self.kernels.device, encoder, &regions, move |parts| {
            snapshot.sections.extend(names.into_iter().zip(parts.iter().map(|part| part.to_vec())));
            snapshot
        })
    }

    /// Carries on from a snapshot, on any device.
    pub fn resume(device: &wgpu::Device, queue: &wgpu::Queue, snapshot: &Snapshot) -> Result<Self> {
        let scenario = &snapshot.scenario;
        let agents: u64 = scenario.species.iter().map(|species| u64::from(species.count)).sum();
        // Before its counts decide how much is allocated.
        snapshot.section("positions", agents * TRIPLE_BYTES)?;
        let pilots = snapshot.section("pilots", (scenario.actors.len() * size_of::<Pilot>()) as u64)?;
        let drift = snapshot.section("drift", (scenario.scents.len() * size_of::<DVec3>()) as u64)?;
        let restore = |state: &mut State| {
            let marks = snapshot.section("marks", u64::from(state.roster.total) * MARK_BYTES)?;
            let mut species = marks.iter().step_by(MARK_BYTES as usize).zip(0..);
            if species.any(|(&species, id)| state.roster.species_of(id) != Some(species.into())) {
                return Err(misfit("marks"));
            }
            for (field, offset) in state.fields.iter_mut().zip(bytemuck::pod_collect_to_vec::<u8, DVec3>(drift)) {
                field.offset =
                    Some(offset).filter(|it| it.abs().cmplt(DVec3::ONE).all()).ok_or_else(|| misfit("drift"))?;
            }
            for (name, region) in regions(scenario, state) {
                let section = snapshot.section(&name, region.bytes)?;
                let holds_floats = !(name == "marks" || name == "counters" || name.starts_with("memory"));
                if holds_floats && section.as_chunks().0.iter().any(|&word| !f32::from_le_bytes(word).is_finite()) {
                    return Err(Error::input(format!("the checkpoint's `{name}` hold a number that is not finite")));
                }
                queue.write_buffer(region.buffer, 0, section);
            }
            Ok(())
        };
        Self::build(device, queue, None, |kernels| {
            let (mut run, _) = Run::unpopulated(kernels, scenario, None, restore)?;
            (run.step, run.pilots) = (snapshot.step, bytemuck::pod_collect_to_vec(pilots));
            Ok(run)
        })
    }
}
