//! The event loop: events in, frames out.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Duration, Instant};

use winit::application::ApplicationHandler;
use winit::dpi::{LogicalSize, PhysicalSize, Size};
use winit::event::{TouchPhase, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow};
use winit::keyboard::ModifiersState;
use winit::window::{Window, WindowId};

use super::input::{self, Action, Context, Event, Input};
use super::panel::Panel;
use super::screen::Screen;
use super::session::Session;
use super::stage::Stage;
use super::{Launch, no_window};
use crate::render::Shot;
use crate::{Error, Result};

const DEFAULT_SIZE: LogicalSize<u32> = LogicalSize::new(1280, 720);
/// The most that X11 can express, and more than any display has.
const LARGEST_SIDE: u32 = 16_384;
/// Between two looks at the scenario's files.
const WATCH_INTERVAL: Duration = Duration::from_millis(200);
/// The shortest frame, for surfaces that do not wait for the display.
const SHORTEST_FRAME: Duration = Duration::from_millis(4);
/// A longer frame than this was a stall, such as a laptop's sleep, and the rest of it does not count.
const LONGEST_FRAME: Duration = Duration::from_secs(2);

pub(super) enum App {
    Waiting(Box<Launch>),
    Open(Box<Viewer>),
    Closed(Result<()>),
}

impl App {
    fn drive(&mut self, event_loop: &ActiveEventLoop, work: impl FnOnce(&mut Viewer) -> Result<()>) {
        if let Self::Open(viewer) = self {
            let outcome = work(viewer);
            if outcome.is_err() || viewer.stage.finished {
                *self = Self::Closed(outcome);
            }
        }
        if matches!(self, Self::Closed(_)) {
            event_loop.exit();
        }
    }
}

impl ApplicationHandler for App {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        *self = match std::mem::replace(self, Self::Closed(Ok(()))) {
            Self::Waiting(launch) => match Viewer::open(event_loop, *launch) {
                Ok(viewer) => Self::Open(Box::new(viewer)),
                Err(error) => Self::Closed(Err(error)),
            },
            started => started,
        };
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        self.drive(event_loop, |viewer| viewer.receive(event));
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        self.drive(event_loop, |viewer| {
            viewer.schedule().map(|at| event_loop.set_control_flow(ControlFlow::WaitUntil(at)))
        });
    }
}

pub(super) struct Viewer {
    stage: Stage,
    panel: Panel,
    input: Input,
    #[cfg(any(feature = "gamepad", windows, target_os = "macos"))]
    gamepads: input::gamepad::Gamepads,
    egui: egui_winit::State,
    events: VecDeque<WindowEvent>,
    modifiers: ModifiersState,
    title: String,
    /// When the last frame began; none if the window has rested since.
    last_frame: Option<Instant>,
    /// When a frame is wanted even if no event comes.
    next_frame: Option<Instant>,
    next_watch: Instant,
    // Last, because the rest holds on to the device and the display.
    screen: Screen,
}

impl Viewer {
    fn open(event_loop: &ActiveEventLoop, launch: Launch) -> Result<Self> {
        if launch.size.is_some_and(|size| size.iter().any(|side| !(1..=LARGEST_SIDE).contains(side))) {
            return Err(Error::input(format!("a window's sides must be from 1 to {LARGEST_SIDE} pixels")));
        }
        let size = launch.size.map_or(Size::from(DEFAULT_SIZE), |size| PhysicalSize::<u32>::from(size).into());
        // It stays hidden while the shaders compile, and gets its title with its first frame.
        let attributes = Window::default_attributes().with_title("").with_inner_size(size).with_visible(false);
        let window = Arc::new(event_loop.create_window(attributes).map_err(no_window)?);
        let mut screen = Screen::new(window.clone(), event_loop.owned_display_handle(), launch.adapter.as_deref())?;
        let paused = launch.paused;
        let mut session = Session::launch(&screen.gpu, launch)?;
        // A window that opens paused shows a still picture from its first frame.
        while paused && session.playback.warming_up().is_some() {
            session.playback.warm_up(&screen.gpu, &mut session.simulation)?;
        }
        // The driver compiles on first use, which must not count as the time of a picture.
        screen.paint(&mut session.simulation, &Shot::of(&session.untuned), true)?;
        let mut stage = Stage::new(session, paused);
        screen.fit();
        stage.advance(&mut screen, &input::Intent::default(), 0.0)?;
        window.set_visible(true);

        let scale = window.scale_factor();
        let panel = Panel::new(window.inner_size().to_logical::<f32>(scale).width);
        let largest = screen.gpu.device.limits().max_texture_dimension_2d as usize;
        let context = panel.context().clone();
        let egui =
            egui_winit::State::new(context, egui::ViewportId::ROOT, &window, Some(scale as f32), None, Some(largest));
        Ok(Self {
            stage,
            panel,
            input: Input::default(),
            #[cfg(any(feature = "gamepad", windows, target_os = "macos"))]
            gamepads: input::gamepad::Gamepads::new(),
            egui,
            events: VecDeque::new(),
            modifiers: ModifiersState::empty(),
            title: String::new(),
            last_frame: None,
            next_frame: Some(Instant::now()),
            next_watch: Instant::now(),
            screen,
        })
    }

    fn receive(&mut self, event: WindowEvent) -> Result<()> {
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => self.stage.finished = true,
            WindowEvent::RedrawRequested => self.frame()?,
            WindowEvent::AxisMotion { .. } | WindowEvent::Moved(_) => {}
            event => self.events.push_back(event),
        }
        Ok(())
    }

    /// Does what has no event of its own, asks for a frame if one is due, and says when to look again.
    fn schedule(&mut self) -> Result<Instant> {
        let now = Instant::now();
        if now >= self.next_watch {
            self.next_watch = now + WATCH_INTERVAL;
            if self.stage.session.file_changed() {
                self.stage.reload(&mut self.screen, &mut self.panel)?;
                (self.last_frame, self.next_frame) = (None, Some(now));
            }
        }
        let wake = self.poll_gamepads().map_or(self.next_watch, |interval| now + interval);
        let busy = !self.events.is_empty() || !self.input.is_idle();
        let due = if busy { Some(self.last_frame.map_or(now, |last| last + SHORTEST_FRAME)) } else { self.next_frame };
        match due {
            Some(due) if due > now => return Ok(wake.min(due)),
            Some(_) => self.screen.window.request_redraw(),
            None => {}
        }
        Ok(wake)
    }

    /// Gives the time until the next poll, if a gamepad is plugged in.
    #[cfg(any(feature = "gamepad", windows, target_os = "macos"))]
    fn poll_gamepads(&mut self) -> Option<Duration> {
        while let Some(event) = self.gamepads.next_event() {
            // A gamepad reports to every program, also while the user plays another.
            if self.screen.window.has_focus() {
                self.input.handle(event, Context::default());
            }
        }
        self.gamepads.any().then_some(Duration::from_millis(16))
    }

    #[cfg(not(any(feature = "gamepad", windows, target_os = "macos")))]
    fn poll_gamepads(&mut self) -> Option<Duration> {
        None
    }

    fn frame(&mut self) -> Result<()> {
        let start = Instant::now();
        let seconds =
            self.last_frame.take().map_or(SHORTEST_FRAME, |last| start - last).min(LONGEST_FRAME).as_secs_f32();
        let dropped = self.route_events();
        let mut intent = self.input.take(seconds);
        let mut actions = std::mem::take(&mut intent.actions);
        actions.extend(dropped);
        self.act(actions)?;
        if self.stage.finished || !self.screen.fit() {
            self.next_frame = Some(start + WATCH_INTERVAL);
            return Ok(());
        }
        let working = Instant::now();
        self.stage.advance(&mut self.screen, &intent, seconds)?;

        let window = self.screen.window.clone();
        let (mut output, actions) = self.panel.run(self.egui.take_egui_input(&window), &self.stage.status());
        self.egui.handle_platform_output(&window, std::mem::take(&mut output.platform_output));
        let mut delay =
            output.viewport_output.values().map(|viewport| viewport.repaint_delay).min().unwrap_or(Duration::MAX);
        let shown = self.screen.present(self.panel.context(), output)?;
        let title = self.stage.status().title();
        if shown && title != self.title {
            window.set_title(&title);
            self.title = title;
        }

        let took = working.elapsed();
        let moving = !actions.is_empty() || !self.stage.is_still() || !self.input.is_idle();
        self.act(actions)?;
        if moving || !shown {
            delay = if shown { Duration::ZERO } else { WATCH_INTERVAL / 4 };
            // Time spent on an action, such as opening a scenario, is no part of the flight.
            self.last_frame = Some(Instant::now() - took);
        }
        self.next_frame = start.checked_add(delay.max(SHORTEST_FRAME));
        Ok(())
    }

    /// Hands the queued events to the panel and to the mapping, and gives the files dropped on the window.
    fn route_events(&mut self) -> Vec<Action> {
        let mut dropped = Vec::new();
        while let Some(event) = self.events.pop_front() {
            let translated = input::window::translate(&event, self.modifiers);
            let at = match translated {
                Some(Event::Pointer(at) | Event::Touch { at, .. }) => Some(at),
                _ => self.input.pointer(),
            };
            let scale = self.screen.window.scale_factor() as f32;
            let context = Context {
                over_panel: at.is_some_and(|at| self.panel.covers(at / scale)),
                typing: self.panel.has_keyboard(),
                flat: self.stage.session.untuned.world.is_flat(),
                scale,
            };
            // egui would take Tab, Space and the arrows for moving between its widgets.
            if context.typing || !matches!(&event, WindowEvent::KeyboardInput { event, .. } if event.state.is_pressed())
            {
                let _ = self.egui.on_window_event(&self.screen.window, &event);
            }
            match event {
                WindowEvent::ModifiersChanged(modifiers) => self.modifiers = modifiers.state(),
                WindowEvent::DroppedFile(path) => dropped.push(Action::Open(path)),
                _ => {}
            }
            let Some(translated) = translated else { continue };
            self.input.handle(translated, context);
            // What comes after a click on the panel means something else once the panel has seen the click.
            let click = matches!(
                translated,
                Event::Button { .. } | Event::Touch { phase: TouchPhase::Started | TouchPhase::Ended, .. }
            );
            let on_panel = context.over_panel || context.typing || self.panel.context().egui_is_using_pointer();
            let leaves_field = matches!(translated, Event::Key { typed: Some('\r' | '\x1b'), down: true, .. });
            if (click && on_panel) || (leaves_field && context.typing) {
                break;
            }
        }
        dropped
    }

    /// An action that fails is reported in the panel. Only a failed device ends the program.
    fn act(&mut self, actions: Vec<Action>) -> Result<()> {
        for action in actions {
            if let Err(error) = self.stage.act(action, &mut self.screen, &mut self.panel) {
                self.screen.gpu.check()?;
                self.panel.complain(error.to_string());
            }
        }
        Ok(())
    }
}
