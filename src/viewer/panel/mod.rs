//! All that is drawn over the world. It reads a [`Status`] and answers with actions, as a key would.

mod controls;
mod plot;
mod save_dialog;
#[cfg(test)]
mod tests;
mod theme;

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use egui::{Align2, Area, Color32, Grid, Id, Order, RichText, ScrollArea, Ui};

use super::input::{Action, HELP};
use super::playback::Playback;
use super::player::{self, Player};
use super::tuning::Tuning;
use crate::Scenario;
use controls::INSET;
use save_dialog::{Answer, SaveDialog};

/// A window narrower than this, in points, opens with the panel folded.
const NARROW: f32 = 720.0;

/// How things stand.
pub(super) struct Status<'a> {
    pub name: &'a str,
    pub source: Option<&'a Path>,
    pub scenario: &'a Scenario,
    pub agents: u32,
    pub tuning: &'a Tuning,
    pub playback: &'a Playback,
    pub player: &'a Player,
    pub paused: bool,
    pub riding: bool,
    pub receptors: bool,
    pub sun: f32,
    pub mistake: Option<&'a str>,
}

impl Status<'_> {
    /// The window's title, which says what matters even while the panel is hidden.
    pub fn title(&self) -> String {
        let slowed = !self.paused && self.playback.clock.slowed().is_some();
        let states = [(self.paused, " (paused)"), (slowed, " (slowed)"), (self.mistake.is_some(), " (not reloaded)")];
        let states: String = states.into_iter().filter_map(|(holds, word)| holds.then_some(word)).collect();
        format!("Driftwing: {}{states}", self.name)
    }

    /// What is out of the ordinary, a line each.
    fn badges(&self) -> Vec<String> {
        let time = match (self.playback.warming_up(), self.playback.clock.slowed()) {
            (Some(progress), _) => Some(format!("Warming up {:.0}%", progress * 100.0)),
            _ if self.paused => Some("Paused".into()),
            (None, pace) => {
                pace.map(|pace| format!("Time slowed to {:.0}%: the adapter cannot keep up", (pace * 100.0).max(1.0)))
            }
        };
        let actor = player::actor(self.scenario).filter(|_| self.player.has_keys);
        let steering = actor.map(|actor| format!("Steering {}. Tab flies the camera again", actor.name));
        let riding = self.riding.then(|| "Riding along. F goes back".into());
        [time, steering, riding].into_iter().flatten().collect()
    }
}

struct Notice {
    text: String,
    color: Color32,
    until: Instant,
}

/// The panel, the help page, the save dialog and passing messages.
pub(super) struct Panel {
    context: egui::Context,
    open: bool,
    hidden: bool,
    help: bool,
    /// Bring the chosen parameter into view.
    reveal: bool,
    dialog: Option<SaveDialog>,
    notice: Option<Notice>,
    /// The scenario files that have been open, for the list.
    files: Vec<PathBuf>,
    actions: Vec<Action>,
}

impl Panel {
    /// For a window that is `width` points wide.
    pub fn new(width: f32) -> Self {
        let context = egui::Context::default();
        theme::apply(&context);
        Self {
            context,
            open: width >= NARROW,
            hidden: false,
            help: false,
            reveal: false,
            dialog: None,
            notice: None,
            files: Vec::new(),
            actions: Vec::new(),
        }
    }

    pub fn context(&self) -> &egui::Context {
        &self.context
    }

    /// Whether a click at this point is the panel's. While a list is open, a click anywhere closes it.
    pub fn covers(&self, point: glam::Vec2) -> bool {
        let layer = self.context.layer_id_at(egui::pos2(point.x, point.y));
        self.dialog.is_some()
            || self.context.any_popup_open()
            || layer.is_some_and(|layer| layer.order != Order::Background)
    }

    pub fn has_keyboard(&self) -> bool {
        self.dialog.is_some() || self.context.any_popup_open() || self.context.egui_wants_keyboard_input()
    }

    pub fn toggle_help(&mut self) {
        self.help = !self.help;
    }

    pub fn toggle_hidden(&mut self) {
        self.hidden = !self.hidden;
    }

    pub fn reveal_chosen(&mut self) {
        (self.reveal, self.open) = (true, true);
    }

    /// Shows a message for a moment.
    pub fn say(&mut self, text: impl Into<String>) {
        self.notice =
            Some(Notice { text: text.into(), color: theme::TEXT, until: Instant::now() + Duration::from_secs(3) });
    }

    /// Also puts it on the terminal.
    pub fn report(&mut self, text: String) {
        super::log(&text);
        self.say(text);
    }

    pub fn complain(&mut self, text: String) {
        self.notice = Some(Notice { text, color: theme::ALARM, until: Instant::now() + Duration::from_secs(8) });
    }

    /// Lays out one frame.
    pub fn run(&mut self, input: egui::RawInput, status: &Status) -> (egui::FullOutput, Vec<Action>) {
        if let Some(source) = status.source.filter(|source| !self.files.iter().any(|file| file == source)) {
            self.files.push(source.to_owned());
        }
        // A mistake in the file unfolds the panel that shows it.
        self.open |= status.mistake.is_some();
        let output = self.context.clone().run_ui(input, |ui| {
            let context = ui.ctx();
            if !self.hidden {
                floating("controls", Align2::LEFT_TOP).show(context, |ui| self.controls(ui, status));
                self.messages(context, status);
            }
            if self.help {
                floating("help", Align2::CENTER_CENTER).order(Order::Foreground).show(context, |ui| self.help(ui));
            }
            match self.dialog.as_mut().map(|dialog| dialog.show(context)) {
                None | Some(Answer::Pending) => return,
                Some(Answer::Save(action)) => self.actions.push(action),
                Some(Answer::Cancel) => {}
            }
            self.dialog = None;
        });
        (output, std::mem::take(&mut self.actions))
    }

    fn messages(&mut self, context: &egui::Context, status: &Status) {
        let now = Instant::now();
        self.notice.take_if(|notice| notice.until <= now);
        let mut lines: Vec<_> = status.badges().into_iter().map(|text| (text, theme::ACCENT)).collect();
        if let Some(notice) = &self.notice {
            context.request_repaint_after(notice.until - now);
            lines.push((notice.text.clone(), notice.color));
        }
        // Painted straight onto a layer, so that each is measured and placed in one frame.
        let painter = context.layer_painter(egui::LayerId::new(Order::Foreground, Id::unique("messages")));
        let (window, pill) = (context.content_rect().shrink(INSET), theme::pill());
        let mut corner = window.right_bottom() - pill.inner_margin.right_bottom();
        for (text, color) in lines {
            let galley = painter.layout(
                text,
                egui::FontId::proportional(13.5),
                color,
                (window.width() - 24.0).clamp(40.0, 480.0),
            );
            let place = Align2::RIGHT_BOTTOM.anchor_size(corner, galley.size());
            painter.add(pill.paint(place));
            painter.galley(place.min, galley, color);
            corner.y = place.top() - 16.0;
        }
    }

    fn help(&mut self, ui: &mut Ui) {
        let height = ui.ctx().content_rect().height() - 2.0 * INSET - 32.0;
        theme::sheet().show(ui, |ui| {
            ui.set_max_height(height.max(0.0));
            ScrollArea::vertical().show(ui, |ui| {
                ui.heading("Driftwing");
                Grid::new("inputs").min_row_height(16.0).spacing([20.0, 4.0]).show(ui, |ui| {
                    for (input, effect) in HELP {
                        ui.label(RichText::new(input).color(theme::ACCENT));
                        ui.add(egui::Label::new(effect).extend());
                        ui.end_row();
                    }
                });
                self.help &= !ui.button("Close").clicked();
            });
        });
    }
}

fn floating(name: &str, corner: Align2) -> Area {
    Area::new(Id::unique(name)).anchor(corner, -corner.to_sign() * INSET).fade_in(false).constrain(false)
}
