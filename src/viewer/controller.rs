//! Applies the user's input to the open scenario and the view, and decides when the picture is redrawn.

use std::io::Write;
use std::path::Path;

use glam::{Vec2, Vec3};

use super::actor_control::controlled_actor;
use super::files::screenshot;
use super::input::action::{Action, FrameInput};
use super::open_scenario::OpenScenario;
use super::surface::WindowSurface;
use super::ui::overlay::Overlay;
use super::ui::status::Status;
use super::view::View;
use crate::Result;
use crate::render::Shot;

/// If a picture takes more seconds than this, half-size previews are drawn while the camera or the sun moves.
const SLOW_DRAW: f64 = 0.1;
/// Previews continue for this many seconds after the movement has stopped.
const PREVIEW_SECONDS: f32 = 0.4;

/// Everything but the simulation's state that a picture depends on.
#[derive(Clone, Copy, PartialEq)]
struct PictureSettings {
    shot: Shot,
    size: [u32; 2],
    preview: bool,
}

/// The viewer's state, apart from the window and the user interface.
pub(super) struct Controller {
    pub open: OpenScenario,
    pub exit_requested: bool,
    paused: bool,
    view: View,
    reload_error: Option<String>,
    /// The settings of the picture on the screen, or `None` if the simulation has changed since it was drawn.
    drawn: Option<PictureSettings>,
    /// The seconds until pictures have their full size again.
    preview_left: f32,
}

impl Controller {
    pub fn new(open: OpenScenario, paused: bool) -> Self {
        let view = View::of(&open.baseline);
        Self { open, exit_requested: false, paused, view, reload_error: None, drawn: None, preview_left: 0.0 }
    }

    /// Lets `seconds` pass and brings the picture up to date.
    pub fn advance(&mut self, surface: &mut WindowSurface, input: &FrameInput, seconds: f32) -> Result<()> {
        let OpenScenario { simulation, playback, history, actor, brush, .. } = &mut self.open;
        let (gpu, view) = (&surface.gpu, &mut self.view);
        view.raise_sun(input.sun);
        if actor.steering {
            actor.steer(simulation, view.world_direction(input.movement))?;
        }
        view.fly(if actor.steering { Vec3::ZERO } else { input.movement }, input.look, input.boost, seconds);
        let rays: Vec<_> = input.stroke.iter().map(|pixel| view.ray(*pixel, surface.size())).collect();
        brush.stroke(simulation, &rays, seconds)?;

        if playback.warm_up_progress().is_some() {
            playback.warm_up(gpu, simulation)?;
            // Slow pictures would make the warm-up many times longer, so then only its end is drawn.
            if playback.gpu_times.draw < SLOW_DRAW || playback.warm_up_progress().is_none() {
                self.drawn = None;
            }
        } else if !self.paused {
            playback.advance(gpu, simulation, f64::from(seconds))?;
            self.drawn = None;
        } else if !rays.is_empty() {
            self.drawn = None;
        }
        history.sample(gpu, simulation)?;
        view.update_shot(gpu, simulation, playback.clock.blend(), if self.paused { 0.0 } else { seconds })?;

        let view_moves = view.fly_camera.is_moving() || input.look != Vec2::ZERO || input.sun != 0.0;
        let wants_preview = view_moves && playback.gpu_times.draw > SLOW_DRAW;
        self.preview_left = if wants_preview { PREVIEW_SECONDS } else { self.preview_left - seconds };
        self.redraw_if_changed(surface)
    }

    fn redraw_if_changed(&mut self, surface: &mut WindowSurface) -> Result<()> {
        let settings = PictureSettings { shot: self.view.shot, size: surface.size(), preview: self.preview_left > 0.0 };
        if self.drawn.replace(settings) != Some(settings) {
            let took = surface.draw(&mut self.open.simulation, &settings.shot, settings.preview)?;
            if !settings.preview {
                self.open.playback.record_draw_time(took);
            }
        }
        Ok(())
    }

    /// Whether the next frame would show the same picture.
    pub fn is_still(&self) -> bool {
        self.paused
            && self.drawn.is_some_and(|drawn| !drawn.preview)
            && !self.view.fly_camera.is_moving()
            && self.open.playback.warm_up_progress().is_none()
    }

    pub fn perform(&mut self, action: Action, surface: &mut WindowSurface, overlay: &mut Overlay) -> Result<()> {
        let OpenScenario { name, simulation, sliders, actor, playback, baseline, .. } = &mut self.open;
        let view = &mut self.view;
        let has_actor = controlled_actor(simulation.scenario()).is_some();
        let keeps_picture = matches!(
            action,
            Action::GuideActor(_)
                | Action::ReleaseActor
                | Action::StopCamera
                | Action::SelectSlider(_)
                | Action::ToggleHelp
        );
        if !keeps_picture {
            self.drawn = None;
        }
        match action {
            Action::ChangeFlySpeed(notches) => {
                view.fly_camera.change_speed(notches);
                overlay.messages.info(format!("Flying speed {:.1} units a second", view.fly_camera.speed()));
            }
            Action::StopCamera => view.fly_camera.stop(),
            Action::ResetView => view.reset_camera(baseline),
            Action::ToggleChaseCamera => view.toggle_chase(&surface.gpu, simulation)?,
            Action::SetSunElevation(elevation) => view.shot.sun.elevation = elevation,
            Action::ToggleReceptors => view.shot.receptors = !view.shot.receptors,

            Action::ToggleSteering | Action::ToggleActor if !has_actor => {
                overlay.messages.info("This scenario has no controlled actor");
            }
            Action::ToggleSteering => actor.toggle_steering(simulation)?,
            Action::ToggleActor => actor.toggle_removed(simulation)?,
            // While the keys steer the actor, a stray move of the pointer must not.
            Action::GuideActor(_) if actor.steering => {}
            Action::GuideActor(pixel) => actor.guide(simulation, view.ray(pixel, surface.size()))?,
            Action::ReleaseActor => actor.release(simulation)?,

            Action::SelectSlider(by) => {
                sliders.move_selection(by);
                overlay.reveal_selected_slider();
            }
            Action::StepSlider(increments) => {
                overlay.reveal_selected_slider();
                if let Some(value) = sliders.stepped(increments) {
                    sliders.set(simulation, sliders.selected, value)?;
                }
            }
            Action::SetSlider(index, value) => sliders.set(simulation, index, value)?,
            Action::ResetParameters => self.open.reset_parameters()?,

            Action::ResetFlock => self.open.reset_flock()?,
            Action::TogglePause => self.paused = !self.paused,
            Action::Step => {
                self.paused = true;
                playback.step(&surface.gpu, simulation, 1)?;
            }

            Action::Open(path) => *self = Self::new(OpenScenario::open(surface, &path)?, self.paused),
            Action::Save { path, with_view } => {
                self.save(&path, with_view)?;
                report(overlay, format!("Saved {}", path.display()));
            }
            Action::Screenshot => {
                let path = screenshot::save(&surface.gpu, simulation, &view.shot, surface.size(), name)?;
                report(overlay, format!("Saved {}", path.display()));
            }

            Action::ToggleHelp => overlay.toggle_help(),
            Action::TogglePanel => overlay.toggle_hidden(),
            Action::ToggleFullScreen => {
                let windowed = surface.window.fullscreen().is_none();
                surface.window.set_fullscreen(windowed.then_some(winit::window::Fullscreen::Borderless(None)));
            }
            Action::Exit => self.exit_requested = true,
        }
        Ok(())
    }

    /// Reloads the scenario's file. A mistake in it is shown to the user, and only a failed device is an error.
    pub fn reload(&mut self, surface: &mut WindowSurface, overlay: &mut Overlay) -> Result<()> {
        let before = self.open.baseline.clone();
        self.drawn = None;
        self.reload_error = None;
        if let Err(error) = self.open.reload(surface) {
            surface.gpu.check()?;
            log(&format!("Not reloaded: {error}"));
            self.reload_error = Some(error.to_string());
            return Ok(());
        }
        self.view.apply_reload(&before, &self.open.baseline, self.open.simulation.agent_count());
        report(overlay, format!("Reloaded {}", self.open.name));
        Ok(())
    }

    pub fn status(&self) -> Status<'_> {
        let OpenScenario { name, simulation, sliders, playback, history, actor, .. } = &self.open;
        Status {
            name,
            source: self.open.source(),
            scenario: simulation.scenario(),
            agents: simulation.agent_count(),
            sliders,
            playback,
            history,
            actor,
            paused: self.paused,
            chasing: self.view.is_chasing(),
            receptors: self.view.shot.receptors,
            sun: self.view.shot.sun.elevation,
            reload_error: self.reload_error.as_deref(),
        }
    }

    fn save(&mut self, path: &Path, with_view: bool) -> Result<()> {
        let mut scenario = self.open.simulation.scenario().clone();
        (scenario.camera, scenario.sun) = (self.open.baseline.camera.clone(), self.open.baseline.sun.clone());
        if with_view {
            self.view.store_in(&mut scenario);
        }
        self.open.save(scenario, path)?;
        self.reload_error = None;
        Ok(())
    }
}

/// Shows a message in the window and on the terminal.
fn report(overlay: &mut Overlay, message: String) {
    log(&message);
    overlay.messages.info(message);
}

/// Writes to standard error. Unlike `eprintln!`, it does not panic if the terminal has been closed.
fn log(message: &str) {
    writeln!(std::io::stderr(), "{message}").ok();
}
