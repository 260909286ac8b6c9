//! Carries out what the user asks for: on the camera, the sun, time and the scenario.

use std::path::{Path, PathBuf};

use glam::{Vec2, Vec3};

use super::flight::Flight;
use super::input::{Action, Intent};
use super::panel::{Panel, Status};
use super::player::{self, Ray};
use super::screen::Screen;
use super::session::Session;
use super::tuning::tidy;
use crate::export::picture::PictureFile;
use crate::render::{Camera, Chase, Photographer, Shot};
use crate::{Error, Result, Scenario};

/// The sun's elevation from night to noon.
pub(super) const SUN_RANGE: std::ops::RangeInclusive<f32> = -18.0..=90.0;
/// Where a picture takes more seconds than this, the camera flies through drafts so that it can still be steered.
const SLUGGISH: f64 = 0.1;
/// Seconds that drafts go on after the camera has stopped.
const DRAFT_LINGER: f32 = 0.4;

/// What the window shows, apart from the panel.
pub(super) struct Stage {
    pub session: Session,
    /// The user asked to leave.
    pub finished: bool,
    paused: bool,
    shot: Shot,
    flight: Flight,
    /// The agent that the camera rides behind.
    ride: Option<(u32, Chase)>,
    /// Why the file could not be reloaded.
    mistake: Option<String>,
    /// The picture on the screen, its size and whether it is a draft; none once the simulation has changed.
    painted: Option<(Shot, [u32; 2], bool)>,
    /// Seconds until pictures are whole again.
    drafting: f32,
}

impl Stage {
    pub fn new(session: Session, paused: bool) -> Self {
        let shot = Shot::of(&session.untuned);
        Self {
            flight: flight(&session.untuned),
            session,
            finished: false,
            paused,
            shot,
            ride: None,
            mistake: None,
            painted: None,
            drafting: 0.0,
        }
    }

    /// Lets `seconds` pass and brings the picture up to date.
    pub fn advance(&mut self, screen: &mut Screen, intent: &Intent, seconds: f32) -> Result<()> {
        self.shot.sun.elevation = (self.shot.sun.elevation + intent.sun).clamp(-90.0, 90.0);
        if intent.sun < 0.0 {
            self.shot.sun.elevation = self.shot.sun.elevation.max(*SUN_RANGE.start());
        }
        self.fly_or_steer(intent, seconds)?;
        let rays: Vec<_> = intent.stroke.iter().map(|pixel| self.ray(screen, *pixel)).collect();
        let Session { simulation, playback, player, .. } = &mut self.session;
        player.lay_scent(simulation, &rays, seconds)?;

        if playback.warming_up().is_some() {
            playback.warm_up(&screen.gpu, simulation)?;
            // Slow pictures would stretch the warm-up many times over, so only its end gets one.
            if playback.costs.picture < SLUGGISH || playback.warming_up().is_none() {
                self.painted = None;
            }
        } else if !self.paused {
            playback.advance(&screen.gpu, simulation, f64::from(seconds))?;
            self.painted = None;
        } else if !rays.is_empty() {
            self.painted = None;
        }
        playback.sample(&screen.gpu, simulation)?;
        self.shot.blend = playback.clock.blend();

        self.shot.camera = self.flight.camera;
        if let Some((id, chase)) = &mut self.ride {
            let mut encoder = screen.gpu.encoder();
            let agent = simulation.read_agent(&mut encoder, *id)?;
            screen.gpu.submit(encoder)?;
            let ahead = (self.shot.blend - 1.0) / simulation.scenario().steps_per_second as f32;
            let elapsed = if self.paused { 0.0 } else { seconds };
            self.shot.camera = chase.follow(simulation.scenario(), &screen.gpu.take(agent)?, ahead, elapsed);
        }
        let handled = self.flight.is_moving() || intent.look != Vec2::ZERO || intent.sun != 0.0;
        self.drafting =
            if handled && playback.costs.picture > SLUGGISH { DRAFT_LINGER } else { self.drafting - seconds };
        let draft = self.drafting > 0.0;
        let now = (self.shot, screen.size(), draft);
        if self.painted.replace(now) != Some(now) {
            let took = screen.paint(simulation, &self.shot, draft)?;
            if !draft {
                playback.painted(took);
            }
        }
        Ok(())
    }

    /// Whether the next frame would show the same picture.
    pub fn is_still(&self) -> bool {
        self.paused
            && self.painted.is_some_and(|(_, _, draft)| !draft)
            && !self.flight.is_moving()
            && self.session.playback.warming_up().is_none()
    }

    pub fn act(&mut self, action: Action, screen: &mut Screen, panel: &mut Panel) -> Result<()> {
        let Session { simulation, tuning, player, playback, .. } = &mut self.session;
        let has_actor = player::actor(simulation.scenario()).is_some();
        if !matches!(action, Action::Lead(_) | Action::Release | Action::Halt | Action::Choose(_) | Action::Help) {
            self.painted = None;
        }
        match action {
            Action::Throttle(notches) => {
                self.flight.throttle(notches);
                panel.say(format!("Flying speed {:.1} units a second", self.flight.speed()));
            }
            Action::Halt => self.flight.halt(),
            Action::ResetView => (self.flight, self.ride) = (flight(&self.session.untuned), None),
            Action::Ride if self.ride.is_some() => self.ride = None,
            Action::Ride => self.ride = Some((self.agent_in_view(screen)?, Chase::default())),
            Action::HandOver | Action::ToggleActor if !has_actor => panel.say("This scenario has no controlled actor"),
            Action::HandOver => player.hand_over(simulation)?,
            Action::Release => player.release(simulation)?,
            // The keys and a stray pointer would fight over the actor.
            Action::Lead(_) if player.has_keys => {}
            Action::Lead(pixel) => {
                let ray = self.ray(screen, pixel);
                self.session.player.lead(&mut self.session.simulation, ray)?;
            }
            Action::Choose(by) => {
                tuning.choose(by);
                panel.reveal_chosen();
            }
            Action::Nudge(notches) => {
                panel.reveal_chosen();
                if let Some(value) = tuning.nudged(notches) {
                    self.act(Action::Set(self.session.tuning.chosen, value), screen, panel)?;
                }
            }
            Action::Sun(elevation) => self.shot.sun.elevation = elevation,
            Action::Pause => self.paused = !self.paused,
            Action::Help => panel.toggle_help(),
            Action::HidePanel => panel.toggle_hidden(),
            Action::Screenshot => panel.report(format!("Saved {}", self.screenshot(screen)?.display())),
            Action::Save { path, view } => {
                self.save(&path, view)?;
                panel.report(format!("Saved {}", path.display()));
            }
            Action::Set(index, value) => tuning.set(simulation, index, value)?,
            Action::ToggleActor => player.toggle(simulation)?,
            Action::ResetFlock => self.session.reset_flock()?,
            Action::ResetParameters => self.session.reset_parameters()?,
            Action::Receptors => self.shot.receptors = !self.shot.receptors,
            Action::Open(path) => *self = Self::new(Session::open(screen, &path)?, self.paused),
            Action::Step => {
                self.paused = true;
                playback.step(&screen.gpu, simulation, 1)?;
            }
            Action::FullScreen => {
                let fill = screen.window.fullscreen().is_none();
                screen.window.set_fullscreen(fill.then_some(winit::window::Fullscreen::Borderless(None)));
            }
            Action::Exit => self.finished = true,
        }
        Ok(())
    }

    /// Takes up a file that was saved. The camera and the sun stay unless the file moved them.
    pub fn reload(&mut self, screen: &mut Screen, panel: &mut Panel) -> Result<()> {
        let before = self.session.untuned.clone();
        self.painted = None;
        self.mistake = None;
        if let Err(error) = self.session.reload(screen) {
            screen.gpu.check()?;
            super::log(&format!("Not reloaded: {error}"));
            self.mistake = Some(error.to_string());
            return Ok(());
        }
        let after = &self.session.untuned;
        if (&before.camera, &before.world.size) != (&after.camera, &after.world.size) {
            self.flight = flight(after);
        }
        if before.sun != after.sun {
            self.shot.sun = Shot::of(after).sun;
        }
        self.ride.take_if(|(id, _)| *id >= self.session.simulation.agent_count());
        panel.report(format!("Reloaded {}", self.session.name));
        Ok(())
    }

    pub fn status(&self) -> Status<'_> {
        let Session { name, source, simulation, tuning, playback, player, .. } = &self.session;
        Status {
            name,
            source: source.as_deref(),
            scenario: simulation.scenario(),
            agents: simulation.agent_count(),
            tuning,
            playback,
            player,
            paused: self.paused,
            riding: self.ride.is_some(),
            receptors: self.shot.receptors,
            sun: self.shot.sun.elevation,
            mistake: self.mistake.as_deref(),
        }
    }

    fn fly_or_steer(&mut self, intent: &Intent, seconds: f32) -> Result<()> {
        let Session { simulation, player, .. } = &mut self.session;
        let mut wish = intent.movement;
        if player.has_keys {
            let (right, ahead) = Flight::new(self.shot.camera, 1.0).ground_axes();
            player.steer(simulation, right * wish.x + Vec3::Y * wish.y + ahead * wish.z)?;
            wish = Vec3::ZERO;
        }
        // Taking the controls during a ride takes off from where the ride is.
        if (wish != Vec3::ZERO || intent.look != Vec2::ZERO) && self.ride.take().is_some() {
            self.flight.camera = Camera { fov: self.flight.camera.fov, ..self.shot.camera };
        }
        if intent.look != Vec2::ZERO {
            self.flight.turn(intent.look);
        }
        self.flight.fly(wish, intent.boost, seconds);
        Ok(())
    }

    fn ray(&self, screen: &Screen, pixel: Vec2) -> Ray {
        let size = glam::UVec2::from(screen.size()).as_vec2();
        self.shot.camera.ray((pixel / size * 2.0 - 1.0) * Vec2::new(1.0, -1.0), size.x / size.y)
    }

    /// The agent nearest to the middle of the picture.
    fn agent_in_view(&mut self, screen: &Screen) -> Result<u32> {
        let mut encoder = screen.gpu.encoder();
        let agents = self.session.simulation.read_agents(&mut encoder);
        screen.gpu.submit(encoder)?;
        let Camera { position, look_at, .. } = self.shot.camera;
        let centrality = |at: Vec3| (at - position).normalize_or_zero().dot(look_at - position);
        let agents = screen.gpu.take(agents)?.into_iter().filter(|agent| agent.active);
        let central = agents.max_by(|a, b| centrality(a.position).total_cmp(&centrality(b.position)));
        central.map(|agent| agent.id).ok_or_else(|| Error::input("there is no creature to ride behind"))
    }

    /// Writes the picture, without the panel, to a new file in the current folder.
    fn screenshot(&self, screen: &Screen) -> Result<PathBuf> {
        let mut names = (1..).map(|number| PathBuf::from(format!("driftwing-{}-{number}.png", self.session.name)));
        let path = names.find(|path| path.symlink_metadata().is_err()).unwrap_or_default();
        let file = PictureFile::create(&path)?;
        file.commit(Photographer::new(&screen.gpu)?.shoot(
            self.session.simulation.view(),
            &self.shot,
            screen.size(),
        )?)?;
        Ok(path)
    }

    fn save(&mut self, path: &Path, view: bool) -> Result<()> {
        let mut scenario = self.session.simulation.scenario().clone();
        (scenario.camera, scenario.sun) = (self.session.untuned.camera.clone(), self.session.untuned.sun.clone());
        let (stored, Shot { camera, sun, .. }) = (Shot::of(&scenario), self.shot);
        if view && (camera.position, camera.look_at) != (stored.camera.position, stored.camera.look_at) {
            let point = |at: Vec3| Some(at.as_dvec3().to_array().map(tidy));
            (scenario.camera.position, scenario.camera.look_at) = (point(camera.position), point(camera.look_at));
        }
        if view && sun.elevation != stored.sun.elevation {
            scenario.sun.elevation = Some((f64::from(sun.elevation) * 10.0).round() / 10.0);
        }
        self.session.save(scenario, path)?;
        self.mistake = None;
        Ok(())
    }
}

fn flight(scenario: &Scenario) -> Flight {
    let (low, high) = scenario.world.bounds();
    Flight::new(Camera::of(scenario), (high - low).max_element())
}
