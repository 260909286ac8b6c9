//! How the camera moves during a recording.

use glam::{Quat, Vec3};

use super::framing::Framing;
use super::keyframes::camera_at;
use crate::mesh::CameraTrack;
use crate::messages::{Naming, check_range};
use crate::render::{Camera, Chase};
use crate::scenario::{Keyframe, World};
use crate::{Error, Result, Runner, Scenario};

/// How the camera moves during a [`Recording`](crate::export::Recording).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum CameraMove {
    /// It holds still, even if the scenario has keyframes.
    Still,
    /// It circles the point that it looks at, by this many degrees in all.
    Orbit(f64),
    /// It rides behind the first agent of the species of this name, or else behind the agent with this id.
    Follow(String),
    /// It flies through the scenario's keyframes, or as its camera's file says.
    Keyframes,
}

/// The agent that a camera follows.
pub(super) enum Subject {
    Id(u32),
    FirstOf(String),
}

/// Gives the camera of each frame.
pub(super) enum MovingCamera {
    Still(Camera),
    Orbit {
        from: Camera,
        degrees_per_second: f64,
    },
    /// `last` and `velocity` are those of the frame at `last_time`.
    Follow {
        subject: Subject,
        chase: Chase,
        last_time: f64,
        last: Camera,
        velocity: Vec3,
    },
    Keyframes {
        camera: Camera,
        keyframes: Vec<Keyframe>,
    },
    File {
        track: CameraTrack,
        world: World,
    },
}

impl MovingCamera {
    /// Plans a move that starts from `camera` and lasts that many seconds.
    pub fn new(
        wanted: Option<&CameraMove>,
        scenario: &Scenario,
        framing: &Framing,
        camera: Camera,
        seconds: f64,
    ) -> Result<Self> {
        let keyframes = &scenario.camera.keyframes;
        let flight = match scenario.camera_track()? {
            Some(track) => Some(Self::File { track, world: scenario.world.clone() }),
            None => (!keyframes.is_empty()).then(|| Self::Keyframes { camera, keyframes: keyframes.clone() }),
        };
        let is_placed = framing.camera.is_some() || framing.look_at.is_some();
        Ok(match wanted {
            None => flight.filter(|_| !is_placed).unwrap_or(Self::Still(camera)),
            Some(CameraMove::Still) => Self::Still(camera),
            Some(&CameraMove::Orbit(degrees)) => {
                check_range("Orbit", degrees, -36_000.0..=36_000.0)?;
                Self::Orbit { from: camera, degrees_per_second: degrees / seconds }
            }
            Some(CameraMove::Follow(_) | CameraMove::Keyframes) if is_placed => {
                return Err(Error::input(
                    "`Follow` and `Keyframes` place the camera: leave out `camera` and `look_at`",
                ));
            }
            Some(CameraMove::Follow(who)) => {
                let subject = Subject::named(who, scenario, framing.naming)?;
                Self::Follow { subject, chase: Chase::default(), last_time: 0.0, last: camera, velocity: Vec3::ZERO }
            }
            Some(CameraMove::Keyframes) => flight.ok_or_else(|| {
                let name = framing.naming.either("--keyframes", "`Keyframes`");
                Error::input(format!("{name}: the scenario's [camera] has none"))
            })?,
        })
    }

    /// The camera `time` seconds into the recording, which is `blend` of the way through the runner's last step.
    pub fn at(&mut self, time: f64, blend: f32, runner: &mut Runner) -> Result<Camera> {
        if let Self::Follow { subject, chase, last_time, last, velocity } = self {
            let id = subject.id(runner)?;
            let agent = runner.read(|simulation, encoder| simulation.read_agent(encoder, id))?;
            let scenario = runner.simulation().scenario();
            let ahead = (blend - 1.0) / scenario.steps_per_second as f32;
            let elapsed = time - std::mem::replace(last_time, time);
            (*last, *velocity) = (chase.follow(scenario, &agent, ahead, elapsed as f32), agent.velocity);
        }
        Ok(self.near(time, 0.0))
    }

    /// The camera `offset` seconds from the frame that [`at`](Self::at) was last asked for, which is at `time`.
    pub fn near(&self, time: f64, offset: f64) -> Camera {
        match self {
            Self::Still(camera) => *camera,
            Self::Orbit { from, degrees_per_second } => {
                let turn = Quat::from_rotation_y((degrees_per_second * (time + offset)).to_radians() as f32);
                Camera { position: from.look_at + turn * (from.position - from.look_at), ..*from }
            }
            // It moves as the agent is drawn to move, so a wrap does not smear the frame.
            Self::Follow { last, velocity, .. } => {
                let shift = velocity * offset as f32;
                Camera { position: last.position + shift, look_at: last.look_at + shift, ..*last }
            }
            Self::Keyframes { camera, keyframes } => camera_at(keyframes, time + offset, camera),
            Self::File { track, world } => Camera::on_track(track, (time + offset) as f32, world),
        }
    }
}

impl Subject {
    fn named(who: &str, scenario: &Scenario, naming: Naming) -> Result<Self> {
        let count = scenario.capacity();
        let found = match scenario.species.iter().find(|species| species.name == who) {
            Some(species) => (scenario.count_of(species) > 0).then(|| Self::FirstOf(who.to_owned())),
            None => who.parse().ok().filter(|&id| u64::from(id) < count).map(Self::Id),
        };
        found.ok_or_else(|| {
            let with_agents = scenario.species.iter().filter(|species| scenario.count_of(species) > 0);
            let names = with_agents.map(|species| species.name.as_str()).collect::<Vec<_>>().join(", ");
            let follow = naming.either("--follow", "`Follow`");
            Error::input(format!("{follow} {who}: it takes an id below {count} or a species ({names})"))
        })
    }

    /// Only the simulation knows a species' ids, so the first frame looks them up.
    fn id(&mut self, runner: &Runner) -> Result<u32> {
        let id = match self {
            Self::Id(id) => *id,
            Self::FirstOf(species) => runner.simulation().ids_of(species)?[0],
        };
        *self = Self::Id(id);
        Ok(id)
    }
}
