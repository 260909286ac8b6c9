//! The controls for single values.

use std::ops::RangeInclusive;

use egui::{Color32, ComboBox, DragValue, Key, TextEdit, Ui, vec2};
use serde_json::Value as Json;

use crate::viewer::sliders::round_digits;

pub const ROW_HEIGHT: f32 = 20.0;

/// A drag changes it in proportion to its size, and a click lets one type.
pub fn number(ui: &mut Ui, value: &mut Json, range: RangeInclusive<f64>, whole: bool, width: f32) {
    let before = value.as_f64().unwrap_or_default();
    let (mut number, span) = (before, range.end() - range.start());
    let speed = match (span <= 1000.0, before == 0.0) {
        (true, _) => span / 300.0,
        (false, true) => 0.05,
        (false, false) => before.abs() / 100.0,
    };
    let least = if whole { 0.05 } else { 0.0 };
    let field = DragValue::new(&mut number).speed(speed.max(least)).update_while_editing(false).clip_text(true);
    let field = field.custom_formatter(|number, _| number.to_string());
    let response = ui.add_sized([width, ROW_HEIGHT], field);
    // A typed number is passed on as it is, so that the scenario's own check can say what is wrong with it.
    if response.dragged() && number != before {
        number = round_digits(number).clamp(*range.start(), *range.end());
        number = if whole { number.round() } else { number };
    }
    if number != before && number.is_finite() {
        *value = if whole && number >= 0.0 && number.fract() == 0.0 { (number as u64).into() } else { number.into() };
    }
}

/// The text changes when the field is left, so that half a name or half a formula is never tried.
pub fn text(ui: &mut Ui, text: &str, hint: &str, width: f32) -> Option<String> {
    let id = ui.make_persistent_id("text");
    let mut typed = ui.data(|data| data.get_temp::<String>(id)).unwrap_or_else(|| text.to_owned());
    let field = TextEdit::singleline(&mut typed).id(id).hint_text(hint.to_owned()).margin(vec2(4.0, 2.0));
    let response = ui.add_sized([width, ROW_HEIGHT], field);
    if response.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, typed));
        return None;
    }
    ui.data_mut(|data| data.remove::<String>(id));
    (typed != text && !ui.input(|input| input.key_pressed(Key::Escape))).then_some(typed)
}

pub fn choice(ui: &mut Ui, value: &mut Json, words: &[&str], width: f32) {
    let current = value.as_str().unwrap_or_default().to_owned();
    ComboBox::from_id_salt("choice").selected_text(&current).width(width).truncate().show_ui(ui, |ui| {
        for word in words {
            if ui.selectable_label(*word == current, *word).clicked() {
                *value = (*word).into();
            }
        }
        if words.is_empty() {
            ui.weak("The scenario has none yet");
        }
    });
}

pub fn color(ui: &mut Ui, value: &mut Json, width: f32) {
    let hex = value.as_str().unwrap_or_default().to_owned();
    let [red, green, blue, _] = Color32::from_hex(&hex).unwrap_or(Color32::GRAY).to_array();
    let mut picked = [red, green, blue];
    let button = ui.color_edit_button_srgb(&mut picked);
    if picked != [red, green, blue] {
        *value = format!("#{:02x}{:02x}{:02x}", picked[0], picked[1], picked[2]).into();
    }
    if let Some(typed) = text(ui, &hex, "#ff8800", width - button.rect.width() - ui.spacing().item_spacing.x) {
        *value = typed.into();
    }
}
