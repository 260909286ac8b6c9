//! The help page.

use egui::{Grid, RichText, ScrollArea, Ui};

use super::theme;
use crate::viewer::input::HELP;

/// Shows the list of inputs, and clears `open` if the user closes it.
pub fn show(ui: &mut Ui, open: &mut bool) {
    let height = ui.ctx().content_rect().height() - 2.0 * theme::WINDOW_MARGIN - 32.0;
    theme::dialog().show(ui, |ui| {
        ui.set_max_height(height.max(0.0));
        ScrollArea::vertical().show(ui, |ui| {
            ui.heading("Driftwing");
            Grid::new("inputs").min_row_height(16.0).spacing([20.0, 3.0]).show(ui, |ui| {
                for (input, effect) in HELP {
                    ui.label(RichText::new(input).color(theme::ACCENT));
                    ui.add(egui::Label::new(effect).extend());
                    ui.end_row();
                }
            });
            *open &= !ui.button("Close").clicked();
        });
    });
}
