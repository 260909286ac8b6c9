//! Turns each frame into time samples.

use std::io;
use std::path::Path;

use glam::{Quat, Vec3, Vec4};

use super::identities::Identities;
use super::samples::TimeSamples;
use super::stage::{Prim, Stage};
use super::syntax::{identifiers, short};
use crate::cast::{Motion, Placement};
use crate::export::files::paths::write_error;
use crate::export::footage::timeline::FrameSink;
use crate::gpu::{Readback, Region};
use crate::mesh::linear;
use crate::render::{Camera, Shot};
use crate::run::Stepper;
use crate::sim::{ActorRecord, MarkedAgent};
use crate::{Result, Runner, Variables};

pub(super) struct Animation<'a> {
    stage: &'a Stage<'a>,
    samples: &'a mut TimeSamples<Prim>,
    /// The file that errors name.
    path: &'a Path,
    identities: Identities,
    /// Each agent's [`Motion::drift`], and the time of the frame that they are for.
    drifts: Vec<f32>,
    last_time: Option<f64>,
}

/// The moment that a frame shows.
#[derive(Clone, Copy)]
struct Moment {
    frame: u64,
    time: f64,
    /// By how much it lags the last step's end, in seconds and as a fraction of a step.
    lag: f32,
    lag_fraction: f32,
}

impl<'a> Animation<'a> {
    pub fn new(stage: &'a Stage<'a>, samples: &'a mut TimeSamples<Prim>, path: &'a Path, runner: &Runner) -> Self {
        let slots = runner.simulation().agent_count();
        let (identities, drifts) = (Identities::new(slots), vec![0.0; slots as usize]);
        Self { stage, samples, path, identities, drifts, last_time: None }
    }

    fn add_species(
        &mut self,
        species: usize,
        agents: &[MarkedAgent],
        variables: &Variables,
        colors: &[[u8; 4]],
        moment: Moment,
    ) -> io::Result<()> {
        let (role, Moment { frame, time, lag, lag_fraction }) = (&self.stage.cast.species[species], moment);
        let elapsed = (time - self.last_time.unwrap_or(time)) as f32;
        let living = agents.iter().filter(|marked| marked.agent.species == species && marked.agent.active);
        let place = |&MarkedAgent { agent, heading, last_heading, turn_rate, .. }: &MarkedAgent| {
            let (index, speed, drift) = (agent.id, agent.velocity.length(), &mut self.drifts[agent.id as usize]);
            *drift = (*drift + role.drift_in(index, speed, elapsed)) % 5.0;
            let position = agent.position - agent.velocity * lag;
            let heading = heading.lerp(last_heading, lag_fraction).normalize_or(heading);
            role.place(&Motion { index, position, speed, heading, turn_rate, time, drift: *drift })
        };
        let placed: Vec<Placement> = living.clone().map(place).collect();
        let (prim, samples) = (Prim::Species(species), &mut *self.samples);
        let names: Vec<&str> = self.stage.scenario.species[species].life.vars.iter().map(|it| it.0.as_str()).collect();
        for (name, primvar) in names.iter().zip(identifiers(&names)) {
            let column = variables.column(name).map_err(io::Error::other)?;
            let values: Vec<f32> = living.clone().map(|marked| column[marked.agent.id as usize]).collect();
            samples.add(prim, &format!("float[] primvars:vars:{primvar}"), frame, values)?;
        }
        if self.stage.scenario.species[species].color_by.is_some() {
            let color = |[red, green, blue, _]: [u8; 4]| short(linear([red, green, blue]), Vec3::round);
            let shown: Vec<Vec3> = living.clone().map(|marked| color(colors[marked.agent.id as usize])).collect();
            samples.add(prim, "color3f[] primvars:color_by", frame, shown)?;
        }
        let ids: Vec<u64> = living.clone().map(|marked| self.identities.of(marked.agent.id)).collect();
        samples.add(prim, "int64[] ids", frame, ids)?;
        samples.add(prim, "point3f[] positions", frame, placed.iter().map(|it| it.position).collect::<Vec<_>>())?;
        let orientation = |it: &Placement| Quat::from_vec4(short(it.rotation.into(), Vec4::round));
        samples.add(prim, "quath[] orientations", frame, placed.iter().map(orientation).collect::<Vec<_>>())?;
        samples.add(prim, "vector3f[] velocities", frame, living.map(|it| it.agent.velocity).collect::<Vec<_>>())?;
        self.add_poses(prim, frame, &placed)
    }

    fn add_poses(&mut self, prim: Prim, frame: u64, placed: &[Placement]) -> io::Result<()> {
        let poses = self.stage.poses_of(prim);
        let indices: Vec<u64> = placed.iter().map(|it| poses.index_of(it.frame)).collect();
        self.samples.add(prim, "int[] protoIndices", frame, indices)?;
        let phases: Vec<f32> = placed.iter().map(|it| short(it.phase, f32::floor)).collect();
        self.samples.add(prim, "float[] primvars:phase", frame, phases)
    }

    fn add_actor(
        &mut self,
        actor: usize,
        record: &ActorRecord,
        Moment { frame, time, lag, .. }: Moment,
    ) -> io::Result<()> {
        let (role, index) = (&self.stage.cast.actors[actor], (self.drifts.len() + actor) as u32);
        let (velocity, heading) = (Vec3::from(record.velocity), Vec3::from(record.heading).normalize_or(Vec3::X));
        let (position, speed) = (Vec3::from(record.position) - velocity * lag, velocity.length());
        let drift = role.drift_after(index, record.travelled - speed * lag, time);
        let placed = role.place(&Motion { index, position, speed, heading, turn_rate: 0.0, time, drift });
        self.add_transform(Prim::Actor(actor), frame, placed.position, placed.rotation)?;
        let visibility = if record.is_active != 0 { "inherited" } else { "invisible" };
        self.samples.add(Prim::Actor(actor), "token visibility", frame, visibility)?;
        self.add_poses(Prim::ActorBody(actor), frame, &[placed])
    }

    fn add_camera(&mut self, frame: u64, camera: &Camera) -> io::Result<()> {
        self.add_transform(Prim::Camera, frame, camera.position, camera.rotation())?;
        let focal_length = self.stage.aperture.y / 2.0 / (camera.fov.to_radians() / 2.0).tan();
        self.samples.add(Prim::Camera, "float focalLength", frame, focal_length)
    }

    fn add_transform(&mut self, prim: Prim, frame: u64, position: Vec3, rotation: Quat) -> io::Result<()> {
        self.samples.add(prim, "double3 xformOp:translate", frame, position)?;
        self.samples.add(prim, "quatf xformOp:orient", frame, rotation)
    }

    /// Ends the ids of the prey that were caught in the last step.
    fn end_the_caught(&mut self, runner: &mut Runner) -> Result<()> {
        let catches = runner.catches()?;
        catches.catches.iter().for_each(|catch| self.identities.end(catch.prey));
        if catches.dropped > 0 {
            // The list overflowed. A mark does not tell a respawn from a wrap, and a new id is harmless after either.
            let jumped = read_marked_agents(runner)?.into_iter().filter(|marked| marked.jumped);
            jumped.for_each(|marked| self.identities.end(marked.agent.id));
        }
        Ok(())
    }
}

fn read_marked_agents(runner: &mut Runner) -> Result<Vec<MarkedAgent>> {
    runner.read(|simulation, encoder| Ok(simulation.read_marked_agents(encoder)))
}

/// Each agent's `color_by` in sRGB, by id. It is empty if no species has one.
fn read_colors(runner: &mut Runner) -> Result<Vec<[u8; 4]>> {
    let Some(colors) = runner.simulation().view().colors.cloned() else { return Ok(Vec::new()) };
    let device = runner.gpu().device.clone();
    runner.read(|simulation, encoder| {
        // This paints them, if the last steps did not.
        simulation.encode_steps(encoder, 0);
        Ok(Readback::new(&device, encoder, &[Region::whole(&colors)], |parts| bytemuck::pod_collect_to_vec(parts[0])))
    })
}

impl FrameSink for Animation<'_> {
    fn advance(&mut self, stepper: &mut Stepper<'_>, runner: &mut Runner, step: u64) -> Result<bool> {
        let mut rules = self.stage.scenario.species.iter().flat_map(|species| species.enabled_rules());
        if !rules.any(|rule| rule.keys.contains_key("catch")) {
            return stepper.run_to(runner, step);
        }
        for step in runner.simulation().step() + 1..=step {
            if !stepper.run_to(runner, step)? {
                return Ok(false);
            }
            self.end_the_caught(runner)?;
        }
        Ok(true)
    }

    fn add_frame(&mut self, runner: &mut Runner, frame: u64, shot: &Shot) -> Result<()> {
        if frame == 0 {
            // Those of the warm-up do not count.
            runner.catches()?;
        }
        let (agents, variables, colors) = (read_marked_agents(runner)?, runner.variables()?, read_colors(runner)?);
        self.identities.see_generations(&variables.generations);
        let actors = runner.read(|simulation, encoder| Ok(simulation.read_actor_records(encoder)))?;
        agents.iter().filter(|marked| !marked.agent.active).for_each(|marked| self.identities.end(marked.agent.id));

        let lag = f64::from(1.0 - shot.blend) / self.stage.scenario.steps_per_second;
        let time = runner.simulation().time() - lag;
        let moment = Moment { frame, time, lag: lag as f32, lag_fraction: 1.0 - shot.blend };
        let failed = write_error(self.path);
        for species in 0..self.stage.cast.species.len() {
            self.add_species(species, &agents, &variables, &colors, moment).map_err(&failed)?;
        }
        for (actor, record) in actors.iter().enumerate() {
            self.add_actor(actor, record, moment).map_err(&failed)?;
        }
        self.last_time = Some(time);
        self.add_camera(frame, &shot.camera).map_err(failed)
    }
}
