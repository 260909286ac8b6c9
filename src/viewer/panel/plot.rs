//! The plot of each species' polarization.

use egui::{Pos2, RichText, Sense, Shape, Stroke, Ui, vec2};

use super::{Status, theme};
use crate::viewer::playback::PLOT_SECONDS;

const HEIGHT: f32 = 54.0;

pub fn show(ui: &mut Ui, status: &Status) {
    let (frame, _) = ui.allocate_exact_size(vec2(ui.available_width(), HEIGHT), Sense::hover());
    let (painter, area) = (ui.painter(), frame.shrink(5.0));
    painter.rect_filled(frame, 6, theme::WELL);
    painter.hline(area.x_range(), area.center().y, Stroke::new(1.0, theme::LINE));

    let samples = &status.playback.samples;
    let (Some(first), Some(last)) = (samples.front(), samples.back()) else { return };
    // A young plot fills from the left; a full one scrolls.
    let start = first.time.min(last.time - PLOT_SECONDS).max(0.0);
    let series = || status.scenario.species.iter().zip(theme::SERIES).zip(&last.polarization).enumerate();
    for (index, ((_, color), _)) in series().rev() {
        let point = |time: f64, value: f32| area.lerp_inside(vec2(((time - start) / PLOT_SECONDS) as f32, 1.0 - value));
        let points: Vec<Pos2> = samples.iter().map(|sample| point(sample.time, sample.polarization[index])).collect();
        painter.circle_filled(point(last.time, last.polarization[index]), 2.5, color);
        painter.add(Shape::line(points, Stroke::new(1.5, color)));
    }
    ui.scope(|ui| {
        ui.spacing_mut().interact_size.y = 12.0;
        ui.horizontal_wrapped(|ui| {
            ui.label(RichText::new("polarization ").small().color(theme::DIM));
            for (_, ((species, color), value)) in series() {
                let text = RichText::new(format!("{} {value:.2} ", species.name).replace(' ', "\u{a0}"));
                ui.label(text.small().color(color));
            }
        });
    });
}
