//! The open viewer in a page: it meets the page's requests, and tells the page what has changed.

use std::path::Path;
use std::rc::Rc;
use std::time::Duration;

use wasm_bindgen_futures::spawn_local;
use web_time::Instant;
use winit::event::WindowEvent;

use super::agent_limit::{self, FEWEST};
use super::bundle::Bundle;
use super::opened_files::{OpenedFiles, Outcome};
use super::page::{Page, Request};
use crate::gpu::DeviceCaps;
use crate::render::Shot;
use crate::scenario::memory_folder;
use crate::viewer::controller::Controller;
use crate::viewer::input::action::Action;
use crate::viewer::open_scenario::OpenScenario;
use crate::viewer::options::Options;
use crate::viewer::surface::WindowSurface;
use crate::viewer::window::ViewerWindow;
use crate::{Result, Scenario};

/// The least time between two looks for edits.
const KEEP_INTERVAL: Duration = Duration::from_millis(150);
/// The adapter's speed is judged this many frames after the warm-up, when its shaders are compiled.
const JUDGED_FRAME: u32 = 6;

pub(super) struct Session {
    window: ViewerWindow,
    page: Rc<dyn Page>,
    files: OpenedFiles,
    /// What the opened files come to, while the browser checks their rules.
    put_off: Option<Outcome>,
    title: String,
    is_typing: bool,
    /// The scenario with all its agents, if it may run with fewer.
    whole: Option<Options>,
    /// The frames until the adapter's speed is judged, if it is to be.
    frames_to_judge: Option<u32>,
    /// The scenario that the page has last been given, or that it needs no copy of.
    kept: Option<Bundle>,
    next_keep: Instant,
}

impl Session {
    pub fn new(surface: WindowSurface, page: Rc<dyn Page>, options: Options, may_reduce: bool) -> Result<Self> {
        let whole = may_reduce.then(|| options.clone());
        let options = if may_reduce { first_guess(&surface, &options) } else { options };
        let mut session = Self {
            window: ViewerWindow::new(surface, options)?,
            page,
            files: OpenedFiles::default(),
            put_off: None,
            title: String::new(),
            is_typing: false,
            whole: None,
            frames_to_judge: None,
            kept: None,
            next_keep: Instant::now(),
        };
        // The canvas got the focus while the adapter was opening, and without it egui's text fields show no cursor.
        session.window.egui.egui_input_mut().focused = true;
        session.begin(whole);
        Ok(session)
    }

    pub fn handle_event(&mut self, event: WindowEvent) -> Result<()> {
        // An on-screen keyboard takes the canvas's focus, and the text field must stay active.
        if self.is_typing && event == WindowEvent::Focused(false) {
            return Ok(());
        }
        let is_frame = event == WindowEvent::RedrawRequested;
        self.window.handle_event(event)?;
        for action in std::mem::take(&mut self.window.for_page) {
            let done = self.perform(action);
            self.report(done)?;
        }
        self.window.copied.take().inspect(|text| self.page.copy(text));
        if self.is_typing != self.window.overlay.context.text_edit_focused() {
            self.is_typing = !self.is_typing;
            self.page.set_typing(self.is_typing);
        }
        if self.title != self.window.title {
            self.title.clone_from(&self.window.title);
            self.page.set_title(&self.title);
        }
        if is_frame { self.judge_speed() } else { Ok(()) }
    }

    /// Returns when to wake up next.
    pub fn schedule(&mut self) -> Result<Instant> {
        if self.window.surface.rule_check.take_news() {
            self.try_again()?;
        }
        if Instant::now() >= self.next_keep {
            self.next_keep = Instant::now() + KEEP_INTERVAL;
            self.keep_edits();
        }
        self.window.schedule()
    }

    /// Takes up what has waited for the browser's compiler.
    fn try_again(&mut self) -> Result<()> {
        self.window.wake();
        self.window.perform(self.window.controller.document.put_off().into_iter().map(Action::Edit).collect())?;
        let done = self.put_off.take().map_or(Ok(()), |outcome| self.take_up(outcome));
        self.report(done)
    }

    pub fn answer(&mut self, request: Request) -> Result<()> {
        self.window.wake();
        let done = self.meet(request);
        self.report(done)
    }

    /// A request that fails is told to the user. Only a failed device stops the viewer.
    fn report(&self, done: Result<()>) -> Result<()> {
        self.window.surface.gpu.check()?;
        done.unwrap_or_else(|error| self.page.tell(&error.to_string()));
        Ok(())
    }

    fn meet(&mut self, request: Request) -> Result<()> {
        match request {
            Request::Open(files) => match self.files.take(&files, self.window.controller.open.simulation.scenario())? {
                Some(outcome) => self.take_up(outcome)?,
                None => {
                    let names = Vec::from_iter(files.iter().map(|(name, _)| &**name)).join(", ");
                    self.page.tell(&format!(
                        "Opened {names}, which the scenario does not use yet. Enter the name in the workbench."
                    ));
                }
            },
            Request::Share => self.page.share(&self.bundle(true)),
            Request::DownloadScenario => self.download_scenario(&format!("{}.toml", self.name()), true),
            Request::DownloadCheckpoint => self.download_checkpoint()?,
            Request::DownloadScreenshot => self.download_screenshot()?,
            Request::RunAllAgents => {
                if let Some(whole) = self.whole.clone() {
                    self.replace(whole)?;
                    self.begin(None);
                }
            }
            Request::Paste(text) => self.egui_events().push(egui::Event::Paste(text.replace("\r\n", "\n"))),
            Request::Type { erased, text } => self.egui_events().extend(typing(erased, &text)),
        }
        Ok(())
    }

    /// Carries out the actions that mean something else in a page.
    fn perform(&mut self, action: Action) -> Result<()> {
        match action {
            Action::Open(path) => match path.to_str().filter(|name| Scenario::built_in_text(name).is_ok()) {
                Some(name) => self.open_built_in(name)?,
                None => self.take_up(Outcome::Open(Options::from_file(path)?.into()))?,
            },
            Action::Save { path, with_view } => self.download_scenario(&file_name(&path), with_view),
            Action::Screenshot => self.download_screenshot()?,
            _ => {}
        }
        Ok(())
    }

    /// Runs what the opened files come to, once the browser has accepted its rules.
    fn take_up(&mut self, outcome: Outcome) -> Result<()> {
        self.put_off = None;
        let ViewerWindow { controller, surface, overlay, .. } = &mut self.window;
        match outcome {
            _ if surface.rule_check.admit(outcome.scenario())?.is_pending() => self.put_off = Some(outcome),
            Outcome::Open(options) => self.open_file(*options)?,
            Outcome::Change(scenario) => controller.change(&scenario, surface, overlay)?,
        }
        Ok(())
    }

    fn open_built_in(&mut self, name: &str) -> Result<()> {
        self.put_off = None;
        let whole = Options { name: name.to_owned(), ..Options::new(Scenario::built_in(name)?) };
        self.replace(first_guess(&self.window.surface, &whole))?;
        self.page.opened(name, true);
        self.begin(Some(whole));
        Ok(())
    }

    fn open_file(&mut self, options: Options) -> Result<()> {
        self.replace(options)?;
        self.page.opened(self.name(), false);
        self.begin(None);
        self.kept = None;
        Ok(())
    }

    /// On an error the old scenario keeps running.
    fn replace(&mut self, options: Options) -> Result<()> {
        self.window.wake();
        let ViewerWindow { controller, surface, overlay, .. } = &mut self.window;
        let paused = options.paused || controller.status().paused;
        let mut open = OpenScenario::new(&surface.gpu, options)?;
        // A broken image is only found when it is drawn.
        surface.draw(&mut open.simulation, &Shot::of(&open.baseline), true)?;
        *controller = Controller::new(open, paused);
        controller.report_warnings(overlay, None);
        Ok(())
    }

    /// Takes note of a scenario that has just been opened.
    fn begin(&mut self, whole: Option<Options>) {
        let running = self.scenario().count();
        self.page.set_agents(running, whole.as_ref().map_or(running, |whole| whole.scenario.count()));
        self.frames_to_judge = whole.is_some().then_some(JUDGED_FRAME);
        (self.whole, self.kept) = (whole, Some(self.bundle(false)));
    }

    /// Starts again with fewer agents, if the first frames were slow.
    fn judge_speed(&mut self) -> Result<()> {
        let playback = &self.window.controller.open.playback;
        if playback.warm_up_progress().is_some() {
            return Ok(());
        }
        self.frames_to_judge = self.frames_to_judge.and_then(|frames| frames.checked_sub(1));
        let (Some(0), Some(whole), scenario) = (self.frames_to_judge, &self.whole, self.scenario()) else {
            return Ok(());
        };
        if let Some(limit) = agent_limit::affordable(scenario.count(), playback.gpu_times, scenario.steps_per_second)
            && let fewer = agent_limit::limited(whole, limit)
            && fewer.scenario.count() < scenario.count()
        {
            self.replace(fewer)?;
            self.begin(self.whole.clone());
        }
        self.frames_to_judge = None;
        Ok(())
    }

    /// A browser refuses a shader only later. Waiting for that keeps a reload from running into the same failure.
    fn keep_edits(&mut self) {
        let bundle = self.bundle(false);
        if self.kept.replace(bundle.clone()).is_some_and(|kept| kept.is_same(&bundle)) {
            return;
        }
        // Starting again with another count would now lose the edit.
        if self.whole.take().is_some() {
            self.page.set_agents(self.scenario().count(), self.scenario().count());
        }
        let (gpu, page) = (self.window.surface.gpu.clone(), self.page.clone());
        spawn_local(async move {
            if gpu.wait_async().await.is_ok() {
                page.keep(&bundle);
            }
        });
    }

    fn download_scenario(&self, name: &str, with_view: bool) {
        let Bundle { text, files, .. } = self.bundle(with_view);
        self.page.download(name, text.as_bytes());
        files.iter().for_each(|(name, bytes)| self.page.download(memory_folder::last_part(name), bytes));
    }

    fn download_checkpoint(&mut self) -> Result<()> {
        let (gpu, open) = (&self.window.surface.gpu, &mut self.window.controller.open);
        let mut encoder = gpu.encoder();
        let snapshot = open.simulation.read_snapshot(&mut encoder);
        gpu.start(encoder)?;
        let (name, page) = (format!("{}-{}.ckpt", open.name, open.simulation.step()), self.page.clone());
        spawn_local(async move {
            match snapshot.await {
                Ok(snapshot) => page.download(&name, &snapshot.to_bytes()),
                Err(error) => page.tell(&error.to_string()),
            }
        });
        Ok(())
    }

    fn download_screenshot(&mut self) -> Result<()> {
        self.window.wake();
        let ViewerWindow { controller, surface, overlay, .. } = &mut self.window;
        controller.draw_without_panel(surface)?;
        let pixels_per_point = overlay.context.pixels_per_point();
        surface.present(&overlay.context, egui::FullOutput { pixels_per_point, ..Default::default() })?;
        self.page.download_canvas(&format!("driftwing-{}.png", self.name()));
        Ok(())
    }

    fn bundle(&self, with_view: bool) -> Bundle {
        let text = self.window.controller.text(with_view);
        Bundle { name: self.name().to_owned(), text, files: self.scenario().files.clone() }
    }

    fn egui_events(&mut self) -> &mut Vec<egui::Event> {
        &mut self.window.egui.egui_input_mut().events
    }

    fn name(&self) -> &str {
        &self.window.controller.open.name
    }

    fn scenario(&self) -> &Scenario {
        self.window.controller.open.simulation.scenario()
    }
}

/// A software adapter is known to be slow before anything has been timed.
fn first_guess(surface: &WindowSurface, whole: &Options) -> Options {
    agent_limit::limited(whole, if DeviceCaps::of(&surface.gpu.device).is_software { FEWEST } else { u64::MAX })
}

fn typing(erased: usize, text: &str) -> impl Iterator<Item = egui::Event> {
    let modifiers = egui::Modifiers::NONE;
    let press = move |key| {
        [true, false].map(|pressed| egui::Event::Key { key, physical_key: None, pressed, repeat: false, modifiers })
    };
    let letters = text.chars().flat_map(move |letter| match letter {
        '\n' => press(egui::Key::Enter).to_vec(),
        _ => vec![egui::Event::Text(letter.into())],
    });
    std::iter::repeat_n(egui::Key::Backspace, erased).flat_map(press).chain(letters)
}

fn file_name(path: &Path) -> String {
    memory_folder::last_part(&path.to_string_lossy()).to_owned()
}
