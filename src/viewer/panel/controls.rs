//! The card in the corner: the scenario, its figures, its buttons and its sliders.

use egui::{Align, Button, ComboBox, DragValue, Layout, RichText, ScrollArea, Slider, SliderClamping, Ui, vec2};

use super::{Panel, Status, plot, save_dialog::SaveDialog, theme};
use crate::Scenario;
use crate::scenario::Tunable;
use crate::viewer::input::Action;
use crate::viewer::stage::SUN_RANGE;
use crate::viewer::{player, tuning};

const WIDTH: f32 = 252.0;
const LABEL_WIDTH: f32 = 82.0;
const VALUE_WIDTH: f32 = 52.0;
/// Points that the card keeps from the window's edges.
pub const INSET: f32 = 10.0;

impl Panel {
    pub(super) fn controls(&mut self, ui: &mut Ui, status: &Status) {
        if !self.open {
            self.open = theme::card().inner_margin(5).show(ui, |ui| ui.button("Panel").clicked()).inner;
            return;
        }
        let bottom = ui.ctx().content_rect().bottom() - INSET - 12.0;
        theme::card().show(ui, |ui| {
            ui.set_width(WIDTH);
            ui.set_max_height((bottom - ui.cursor().top()).max(0.0));
            self.header(ui, status);
            if let Some(mistake) = status.mistake {
                ui.label(RichText::new("Not reloaded. The last good scenario flies on.").small().color(theme::DIM));
                ui.label(RichText::new(mistake).color(theme::ALARM));
            }
            // In a low window the sliders would have no room of their own to scroll in.
            let roomy = bottom > 480.0;
            if roomy {
                self.overview(ui, status);
            }
            ScrollArea::vertical().min_scrolled_height(20.0).animated(false).show(ui, |ui| {
                if !roomy {
                    self.overview(ui, status);
                }
                self.sliders(ui, status);
            });
        });
    }

    fn header(&mut self, ui: &mut Ui, status: &Status) {
        ui.horizontal(|ui| {
            let title = RichText::new(status.name).size(16.0).color(theme::ACCENT);
            ComboBox::from_id_salt("scenario").selected_text(title).width(WIDTH - 66.0).truncate().show_ui(ui, |ui| {
                let files = self.files.iter().map(|path| (path.clone(), path.to_string_lossy().into_owned()));
                for (path, name) in files.chain(Scenario::built_in_names().map(|name| (name.into(), name.into()))) {
                    let current = status.source.map_or(name == status.name, |source| source == path);
                    let summary = Scenario::built_in_summary(&name);
                    let row = ui.selectable_label(current, &name);
                    if summary.into_iter().fold(row, |row, summary| row.on_hover_text(summary)).clicked() {
                        self.actions.push(Action::Open(path));
                    }
                }
            });
            if ui.add_sized([27.0, 24.0], Button::new("?")).on_hover_text("Help (F1)").clicked() {
                self.actions.push(Action::Help);
            }
            self.open &= !ui.add_sized([27.0, 24.0], Button::new("–")).on_hover_text("Fold the panel").clicked();
        });
    }

    fn overview(&mut self, ui: &mut Ui, status: &Status) {
        let costs = status.playback.costs;
        let figures = [
            (grouped(status.agents), "agents"),
            (milliseconds(costs.step), "to simulate"),
            (milliseconds(costs.picture), "to draw"),
        ];
        ui.columns(3, |columns| {
            for (ui, (figure, caption)) in columns.iter_mut().zip(figures) {
                ui.spacing_mut().item_spacing.y = 0.0;
                ui.add(egui::Label::new(RichText::new(figure).size(16.0)).extend());
                ui.label(RichText::new(caption).small().color(theme::DIM));
            }
        });
        plot::show(ui, status);
        if status.playback.crowded {
            ui.label(
                RichText::new("Crowded past neighbor_budget: neighbors are sampled.").small().color(theme::ACCENT),
            );
        }

        let pause = if status.paused { "Play" } else { "Pause" };
        self.buttons(ui, [(pause, "Space", Action::Pause), ("Step", ".", Action::Step), ("Ride", "F", Action::Ride)]);
        self.buttons(
            ui,
            [("Reset flock", "X", Action::ResetFlock), ("Reset parameters", "B", Action::ResetParameters)],
        );
        if let Some(actor) = player::actor(status.scenario) {
            let toggle = format!("{} {}", if status.player.removed { "Add" } else { "Remove" }, actor.name);
            let steer = if status.player.has_keys { "Fly camera".into() } else { format!("Steer {}", actor.name) };
            self.buttons(ui, [(&toggle, "Y", Action::ToggleActor), (&steer, "Tab", Action::HandOver)]);
        }
        ui.columns(2, |columns| {
            if wide_button(&mut columns[0], "Save scenario").clicked() {
                self.dialog = Some(SaveDialog::new(status));
            }
            if wide_button(&mut columns[1], "Screenshot").on_hover_text("F12").clicked() {
                self.actions.push(Action::Screenshot);
            }
        });
    }

    fn buttons<const N: usize>(&mut self, ui: &mut Ui, buttons: [(&str, &str, Action); N]) {
        ui.columns(N, |columns| {
            for (ui, (label, key, action)) in columns.iter_mut().zip(buttons) {
                if wide_button(ui, label).on_hover_text(key).clicked() {
                    self.actions.push(action);
                }
            }
        });
    }

    fn sliders(&mut self, ui: &mut Ui, status: &Status) {
        ui.spacing_mut().item_spacing.y = 2.0;
        ui.spacing_mut().interact_size.y = 18.0;
        ui.spacing_mut().button_padding = vec2(4.0, 1.0);
        let mut group = None;
        for (index, knob) in status.tuning.knobs.iter().enumerate() {
            if group.replace(&knob.group) != Some(&knob.group) {
                heading(ui, &knob.group);
            }
            let chosen = index == status.tuning.chosen;
            let row = ui.push_id(&knob.key, |ui| slider(ui, knob, chosen));
            if chosen && std::mem::take(&mut self.reveal) {
                ui.scroll_to_rect_animation(row.response.rect.expand(24.0), None, egui::style::ScrollAnimation::none());
            }
            self.actions.extend(row.inner.map(|value| Action::Set(index, value)));
        }

        heading(ui, "scene");
        let (min, max) = (f64::from(*SUN_RANGE.start()), f64::from(*SUN_RANGE.end()));
        let (key, label) = ("+ and -".into(), "sun".into());
        let sun =
            Tunable { key, label, group: String::new(), value: f64::from(status.sun.round()), min, max, whole: true };
        self.actions.extend(slider(ui, &sun, false).map(|value| Action::Sun(value.clamp(min, max) as f32)));
        let smells =
            status.scenario.species.iter().flat_map(|species| &species.rules).any(|rule| rule.kind == "follow_scent");
        if smells && ui.checkbox(&mut { status.receptors }, "receptors").on_hover_text("R").changed() {
            self.actions.push(Action::Receptors);
        }
    }
}

fn wide_button(ui: &mut Ui, label: &str) -> egui::Response {
    ui.add_sized([ui.available_width(), 24.0], Button::new(label).truncate())
}

fn heading(ui: &mut Ui, text: &str) {
    ui.add_space(7.0);
    ui.label(RichText::new(text.to_uppercase()).small().extra_letter_spacing(0.8).color(theme::DIM));
}

/// One row: the name, the slider, and the number, which can be typed past the slider's ends.
fn slider(ui: &mut Ui, knob: &Tunable, chosen: bool) -> Option<f64> {
    let mut value = knob.value;
    ui.horizontal(|ui| {
        let label = RichText::new(&knob.label).color(if chosen { theme::ACCENT } else { theme::TEXT });
        ui.allocate_ui_with_layout(vec2(LABEL_WIDTH, 18.0), Layout::left_to_right(Align::Center), |ui| {
            ui.set_min_width(LABEL_WIDTH);
            ui.add(egui::Label::new(label).truncate()).on_hover_text(&knob.key);
        });
        ui.spacing_mut().slider_width = WIDTH - LABEL_WIDTH - VALUE_WIDTH - 18.0;
        ui.add(Slider::new(&mut value, knob.min..=knob.max).clamping(SliderClamping::Never).show_value(false));
        let field = DragValue::new(&mut value).speed(tuning::notch(knob) / 5.0).update_while_editing(false);
        ui.add_sized([VALUE_WIDTH, 18.0], field.custom_formatter(|value, _| tuning::tidy(value).to_string()));
    });
    (value != knob.value).then(|| tuning::tidy(value))
}

fn milliseconds(seconds: f64) -> String {
    match seconds * 1000.0 {
        0.0 => "– ms".into(),
        ms @ ..1.0 => format!("{ms:.2} ms"),
        ms @ ..20.0 => format!("{ms:.1} ms"),
        ms => format!("{ms:.0} ms"),
    }
}

fn grouped(number: u32) -> String {
    if number < 1000 { number.to_string() } else { format!("{},{:03}", grouped(number / 1000), number % 1000) }
}
