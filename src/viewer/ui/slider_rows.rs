//! The panel's list of sliders.

use egui::{Align, DragValue, Layout, RichText, Slider, SliderClamping, Ui, vec2};

use super::status::Status;
use super::theme;
use crate::scenario::Tunable;
use crate::viewer::input::action::Action;
use crate::viewer::sliders::{increment, round_digits};
use crate::viewer::view::SUN_RANGE;

const LABEL_WIDTH: f32 = 82.0;
const VALUE_WIDTH: f32 = 52.0;

/// Shows every row. If `scroll_to_selected` is set, it scrolls to the selected row and clears the flag.
pub fn show(ui: &mut Ui, status: &Status, scroll_to_selected: &mut bool, actions: &mut Vec<Action>) {
    ui.spacing_mut().item_spacing.y = 2.0;
    ui.spacing_mut().interact_size.y = 18.0;
    ui.spacing_mut().button_padding = vec2(4.0, 1.0);
    let mut group = None;
    for (index, tunable) in status.sliders.tunables.iter().enumerate() {
        if group.replace(&tunable.group) != Some(&tunable.group) {
            heading(ui, &tunable.group);
        }
        let selected = index == status.sliders.selected;
        let row = ui.push_id(&tunable.key, |ui| slider(ui, tunable, selected));
        if selected && std::mem::take(scroll_to_selected) {
            ui.scroll_to_rect_animation(row.response.rect.expand(24.0), None, egui::style::ScrollAnimation::none());
        }
        actions.extend(row.inner.map(|value| Action::SetSlider(index, value)));
    }

    heading(ui, "scene");
    let (min, max) = (f64::from(*SUN_RANGE.start()), f64::from(*SUN_RANGE.end()));
    let (key, label) = ("+ and -".into(), "sun".into());
    let value = f64::from(status.shot.sun.elevation.round());
    let sun = Tunable { key, label, group: String::new(), value, min, max, whole: true };
    actions.extend(slider(ui, &sun, false).map(|value| Action::SetSunElevation(value.clamp(min, max) as f32)));
    let has_receptors = status
        .scenario
        .species
        .iter()
        .flat_map(|species| species.enabled_rules())
        .any(|rule| rule.followed_scent(&status.scenario.params).is_some());
    if has_receptors && ui.checkbox(&mut { status.shot.receptors }, "receptors").on_hover_text("R").changed() {
        actions.push(Action::ToggleReceptors);
    }
}

fn heading(ui: &mut Ui, text: &str) {
    ui.add_space(7.0);
    ui.label(RichText::new(text.to_uppercase()).small().extra_letter_spacing(0.8).color(theme::DIM));
}

/// One row: the name, the slider, and the number, which can be typed past the slider's ends.
fn slider(ui: &mut Ui, tunable: &Tunable, selected: bool) -> Option<f64> {
    let mut value = tunable.value;
    ui.horizontal(|ui| {
        let label = RichText::new(&tunable.label).color(if selected { theme::ACCENT } else { theme::TEXT });
        ui.allocate_ui_with_layout(vec2(LABEL_WIDTH, 18.0), Layout::left_to_right(Align::Center), |ui| {
            ui.set_min_width(LABEL_WIDTH);
            ui.add(egui::Label::new(label).truncate()).on_hover_text(&tunable.key);
        });
        ui.spacing_mut().slider_width = theme::PANEL_WIDTH - LABEL_WIDTH - VALUE_WIDTH - 18.0;
        ui.add(Slider::new(&mut value, tunable.min..=tunable.max).clamping(SliderClamping::Never).show_value(false));
        let field = DragValue::new(&mut value).speed(increment(tunable) / 5.0).update_while_editing(false);
        // A row of zeros would widen the panel.
        let field = field.custom_formatter(|value, _| match round_digits(value) {
            tiny if tiny != 0.0 && tiny.abs() < 1e-4 => format!("{tiny:e}"),
            value => value.to_string(),
        });
        ui.add_sized([VALUE_WIDTH, 18.0], field);
    });
    (value != tunable.value).then(|| round_digits(value))
}
