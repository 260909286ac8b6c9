//! What a host changes between steps. Each change waits for the next encoder.

use glam::Vec3;

use super::simulation::Simulation;
use crate::error::{Error, Result};
use crate::scenario::{check_densities, limits};
use crate::sim::state::actors::{ACTOR_BYTES, ActorRecord, HOLD, RUN_TO, SCRIPTED, STEER};
use crate::sim::state::obstacles::ObstacleLayout;
use crate::sim::step::compiled_world::CompiledWorld;
use crate::sim::step::populate::{Edit, PLACE, SWITCH_OFF, SWITCH_ON};

const LARGEST: f32 = limits::LARGEST as f32;

impl Simulation {
    /// Puts an actor there, and takes it off its path or its chase.
    pub fn move_actor(&mut self, name: &str, position: Vec3) -> Result<()> {
        let position = self.checked("position", position)?;
        let actor = self.control(name, HOLD, Vec3::ZERO)?;
        self.run.commands.write(
            &self.run.state.actors.states,
            actor as u64 * ACTOR_BYTES,
            bytemuck::bytes_of(&position),
        );
        Ok(())
    }

    /// Makes an actor run that way until told otherwise: at its speed for a direction of length 1 or more.
    pub fn steer_actor(&mut self, name: &str, direction: Vec3) -> Result<()> {
        let direction = self.checked("direction", direction)?.clamp_length_max(1.0);
        self.control(name, STEER, direction).map(drop)
    }

    /// Makes an actor run to a point at its speed, and wait there.
    pub fn guide_actor(&mut self, name: &str, target: Vec3) -> Result<()> {
        self.control(name, RUN_TO, self.checked("target", target)?).map(drop)
    }

    /// Gives an actor back to its chase, or to its path at the point where it left it.
    pub fn release_actor(&mut self, name: &str) -> Result<()> {
        self.control(name, SCRIPTED, Vec3::ZERO).map(drop)
    }

    /// Switches an actor on or off. One that is off stands still, emits nothing and is not seen.
    pub fn set_actor_active(&mut self, name: &str, active: bool) -> Result<()> {
        let actor = self.run.model().actor_named(name)?;
        self.run.state.actors.controls[actor].is_active = active.into();
        let flag = actor as u64 * ACTOR_BYTES + std::mem::offset_of!(ActorRecord, is_active) as u64;
        self.run.commands.write(&self.run.state.actors.states, flag, &u32::from(active).to_le_bytes());
        Ok(())
    }

    /// Moves the center of the scenario's obstacle with that index. Agents inside it leave in the next step.
    pub fn move_obstacle(&mut self, index: usize, center: Vec3) -> Result<()> {
        let center = self.checked("center", center)?;
        let CompiledWorld { scenario, model, .. } = &mut self.run.worlds[0];
        let count = scenario.obstacles.len();
        let Some(obstacle) = scenario.obstacles.get_mut(index) else {
            return Err(Error::input(format!("there is no obstacle {index}; the scenario has {count}")));
        };
        obstacle.center = scenario.world.to_scenario(center).into_iter().map(f64::from).collect();
        model.obstacles[index] = scenario.solid(&scenario.obstacles[index])?;
        let bytes = ObstacleLayout::of(model).bytes(model, index);
        self.run.commands.write(&self.run.passes.constants.obstacles, (index * bytes.len()) as u64, &bytes);
        Ok(())
    }

    /// Adds an amount of scent, spread as a Gaussian whose standard deviation is `radius`.
    pub fn deposit(&mut self, scent: &str, position: Vec3, amount: f32, radius: f32) -> Result<()> {
        let position = self.checked("position", position)?;
        let scent = self.run.model().scent_named(scent)?;
        for (what, number) in [("amount", amount), ("radius", radius)] {
            if !(0.0..=LARGEST).contains(&number) {
                return Err(Error::input(format!("a deposit's {what} must be from 0 to {LARGEST:e}, not {number}")));
            }
        }
        let (builder, field) = (&mut self.run.builder(&mut self.kernels), &self.run.state.fields[scent]);
        let dispatch = self.run.passes.fields[scent].deposit(builder, field, position, amount.into(), radius.into())?;
        self.run.begin_deposit(scent);
        self.run.commands.run(&dispatch);
        Ok(())
    }

    /// Replaces all of a scent's densities. They are in the order of [`Field::densities`](crate::Field::densities).
    ///
    /// A blocked scent gets none in the cells whose centers are in an obstacle.
    pub fn write_field(&mut self, scent: &str, densities: &[f32]) -> Result<()> {
        let index = self.run.model().scent_named(scent)?;
        let (shape, count) = (self.scenario().field_shape(index), densities.len());
        if count != shape.iter().product::<usize>() {
            return Err(Error::input(format!("scent `{scent}` has {shape:?} cells, but there are {count} densities")));
        }
        check_densities(densities, &shape).map_err(|cause| Error::input(format!("the field for `{scent}` {cause}")))?;
        let (is_flat, run) = (self.run.model().space.is_flat, &mut self.run);
        run.record_walls();
        run.state.fields[index].record_densities(0, is_flat, densities, &mut run.commands);
        run.begin_deposit(index);
        Ok(())
    }

    /// Puts an agent there, within the world and its species' speeds, and clears what its rules remember.
    pub fn place_agent(&mut self, id: u32, position: Vec3, velocity: Vec3) -> Result<()> {
        let (position, velocity) = (self.checked("position", position)?, self.checked("velocity", velocity)?);
        let edit = self.edit_of(id)?;
        *edit = Edit { position, velocity, id, changes: edit.changes | PLACE };
        Ok(())
    }

    /// Switches an agent on or off. One that is off keeps its state, and is not moved, seen, counted or drawn.
    pub fn set_agent_active(&mut self, id: u32, active: bool) -> Result<()> {
        let edit = self.edit_of(id)?;
        edit.changes = (edit.changes & PLACE) | if active { SWITCH_ON } else { SWITCH_OFF };
        Ok(())
    }

    fn edit_of(&mut self, id: u32) -> Result<&mut Edit> {
        let species = self.species_of(id)?;
        if !self.run.passes.editors.contains_key(&species) {
            let editor = self.run.state.edits.pass(&mut self.run.builder(&mut self.kernels), species)?;
            self.run.passes.editors.insert(species, editor);
        }
        Ok(self.run.state.edits.pending.entry((species, id)).or_insert(Edit { id, ..Edit::default() }))
    }

    pub(super) fn species_of(&self, id: u32) -> Result<usize> {
        let unknown = || Error::input(format!("no agent has id {id}; there are {}", self.agent_count()));
        self.run.state.ids.species_of(id).ok_or_else(unknown)
    }

    fn control(&mut self, name: &str, action: u32, vector: Vec3) -> Result<usize> {
        let actor = self.run.model().actor_named(name)?;
        let control = &mut self.run.state.actors.controls[actor];
        (control.action, control.vector) = (action, vector.into());
        Ok(actor)
    }

    /// A finite vector, laid on the ground in a flat world.
    pub(super) fn checked(&self, what: &str, vector: Vec3) -> Result<Vec3> {
        if !vector.abs().cmple(Vec3::splat(LARGEST)).all() {
            return Err(Error::input(format!("the {what} must be finite and within ±{LARGEST:e}, not {vector}")));
        }
        Ok(if self.run.model().space.is_flat { vector.with_y(0.0) } else { vector })
    }
}
