//! The plot of each species' polarization.

use egui::{Frame, RichText, Sense, Ui};
use egui_plot::{HLine, Line, Plot, PlotBounds, PlotUi, Points};

use super::status::Status;
use super::theme;
use crate::viewer::history::HISTORY_SECONDS;

const HEIGHT: f32 = 54.0;
/// The points between the data and the plot's edge, which keep a line at 0 or 1 from being cut in half.
const MARGIN: f32 = 5.0;

pub fn show(ui: &mut Ui, status: &Status) {
    // The time axis fills from the left at first, and scrolls once it is full.
    let start = status.history.samples.back().map_or(0.0, |last| (last.time - HISTORY_SECONDS).max(0.0));
    let margin = |points: f32| f64::from(MARGIN / (points - 2.0 * MARGIN).max(1.0));
    let (x, y) = (margin(ui.available_width()) * HISTORY_SECONDS, margin(HEIGHT));
    let bounds = PlotBounds::from_min_max([start - x, -y], [start + HISTORY_SECONDS + x, 1.0 + y]);
    let plot = Plot::new("polarization")
        .height(HEIGHT)
        .show_background(false)
        .show_axes(false)
        .show_grid(false)
        .show_x(false)
        .show_y(false)
        .allow_zoom(false)
        .allow_scroll(false)
        .sense(Sense::hover());
    Frame::new().fill(theme::INSET_FILL).corner_radius(6).show(ui, |ui| {
        plot.show(ui, |plot| {
            plot.set_plot_bounds(bounds);
            plot.hline(HLine::new("", 0.5).color(theme::LINE));
            curves(plot, status);
        })
    });
    legend(ui, status);
}

fn curves(plot: &mut PlotUi, status: &Status) {
    let samples = &status.history.samples;
    let species = samples.back().map_or(0, |last| last.polarization.len());
    // The first species is drawn last, so that it lies on top.
    for (index, color) in theme::SERIES.into_iter().enumerate().take(species).rev() {
        let points = Vec::from_iter(samples.iter().map(|sample| [sample.time, sample.polarization[index].into()]));
        plot.points(Points::new("", Vec::from_iter(points.last().copied())).radius(2.5).color(color));
        // egui_plot would draw closely spaced samples as a band, which looks jagged at this size.
        plot.line(Line::new("", points).width(1.5).color(color).allow_band(false));
    }
}

/// The legend lies under the plot, because egui_plot's own would cover most of so small a plot.
fn legend(ui: &mut Ui, status: &Status) {
    let Some(last) = status.history.samples.back() else { return };
    ui.scope(|ui| {
        ui.spacing_mut().interact_size.y = 12.0;
        ui.horizontal_wrapped(|ui| {
            ui.label(RichText::new("polarization ").small().color(theme::DIM));
            for ((species, color), value) in status.scenario.species.iter().zip(theme::SERIES).zip(&last.polarization) {
                // No-break spaces keep each name on one line with its value.
                let text = RichText::new(format!("{} {value:.2} ", species.name).replace(' ', "\u{a0}"));
                ui.label(text.small().color(color));
            }
        });
    });
}
