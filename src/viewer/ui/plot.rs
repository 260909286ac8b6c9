//! The plot of the species' polarization, of their counts, or of the scenario's measures.

use egui::{Color32, Frame, Label, Rect, RichText, Sense, TextStyle, Ui};
use egui_plot::{HLine, Line, PlotBounds, PlotUi, Points};

use super::status::Status;
use super::theme;
use crate::viewer::history::{RECENT_SECONDS, Topic};

const HEIGHT: f32 = 54.0;
/// The points between the data and the plot's edge, which keep a line at its end from being cut in half.
const MARGIN: f32 = 5.0;

/// What the user chose to see. It holds in every scenario that has it.
#[derive(Default)]
pub struct Plot {
    topic: Option<Topic>,
    /// The one curve that is shown, at its own scale.
    alone: Option<String>,
}

struct Curve<'a> {
    name: &'a str,
    color: Color32,
    /// Times and values. A measure over nobody is NaN.
    points: Vec<[f64; 2]>,
}

impl Plot {
    pub fn show(&mut self, ui: &mut Ui, status: &Status) {
        let topics = status.history.topics();
        let topic = self.topic.filter(|topic| topics.contains(topic)).unwrap_or(topics[0]);
        let now = status.history.samples.back().map_or(0.0, |last| last.time);
        // The time axis fills from the left at first. Then polarization scrolls, and the others keep the whole run.
        let end = now.max(RECENT_SECONDS);
        let start = if topic == Topic::Polarization { end - RECENT_SECONDS } else { earliest(status) };
        let curves = curves(status, topic, start);
        let alone = curves.iter().position(|curve| Some(curve.name) == self.alone.as_deref());
        let shown = alone.map_or(&curves[..], |index| &curves[index..=index]);
        draw(ui, shown, topic, [start, end.max(start + RECENT_SECONDS)]);

        // The legend lies under the plot, because egui_plot's own would cover most of so small a plot.
        ui.scope(|ui| {
            ui.spacing_mut().interact_size.y = 12.0;
            if topics.len() > 1 {
                ui.horizontal(|ui| self.tabs(ui, &topics, topic));
            }
            ui.horizontal_wrapped(|ui| {
                if topics.len() == 1 {
                    word(ui, topic.name(), theme::DIM);
                }
                self.legend(ui, &curves, topic, alone);
            });
        });
        for warning in status.history.warnings() {
            ui.label(RichText::new(warning).small().color(theme::ACCENT));
        }
    }

    fn tabs(&mut self, ui: &mut Ui, topics: &[Topic], shown: Topic) {
        for &topic in topics {
            let text = RichText::new(topic.name()).small();
            let text = if topic == shown { text.underline().color(theme::TEXT) } else { text.color(theme::DIM) };
            if ui.add(Label::new(text).selectable(false).sense(Sense::click())).clicked() {
                *self = Self { topic: Some(topic), alone: None };
            }
        }
    }

    fn legend(&mut self, ui: &mut Ui, curves: &[Curve], topic: Topic, alone: Option<usize>) {
        for (index, Curve { name, color, points }) in curves.iter().enumerate() {
            let Some(&[_, value]) = points.last() else { continue };
            let color = if alone.is_none_or(|alone| alone == index) { *color } else { color.gamma_multiply(0.4) };
            let entry = word(ui, &format!("{name} {}", figure(topic, value)), color);
            if entry.on_hover_text("Click to show it alone, or all again").clicked() {
                self.alone = (alone != Some(index)).then(|| (*name).to_owned());
            }
        }
    }
}

/// A resumed run's history starts at its checkpoint.
fn earliest(status: &Status) -> f64 {
    status.history.samples.front().map_or(0.0, |first| first.time)
}

fn curves<'a>(status: &Status<'a>, topic: Topic, start: f64) -> Vec<Curve<'a>> {
    let samples = status.history.samples.iter().filter(|sample| sample.time >= start);
    let curve = |(index, (name, color))| {
        let points = samples.clone().filter_map(|sample| Some([sample.time, *sample.values(topic).get(index)?]));
        Curve { name, color, points: points.collect() }
    };
    topic.names(status.scenario).into_iter().zip(theme::SERIES.into_iter().cycle()).enumerate().map(curve).collect()
}

fn draw(ui: &mut Ui, curves: &[Curve], topic: Topic, [start, end]: [f64; 2]) {
    let values = curves.iter().flat_map(|curve| &curve.points).map(|point| point[1]).filter(|value| value.is_finite());
    let (low, high) = values.fold((0.0f64, 0.0f64), |(low, high), value| (low.min(value), high.max(value)));
    let high = if topic == Topic::Polarization || low == high { 1.0 } else { high };
    let margin = |points: f32| f64::from(MARGIN / (points - 2.0 * MARGIN).max(1.0));
    let (x, y) = (margin(ui.available_width()) * (end - start), margin(HEIGHT) * (high - low));
    let plot = egui_plot::Plot::new("history")
        .height(HEIGHT)
        .show_background(false)
        .show_axes(false)
        .show_grid(false)
        .show_x(false)
        .show_y(false)
        .allow_zoom(false)
        .allow_scroll(false)
        .sense(Sense::hover());
    let frame = Frame::new().fill(theme::INSET_FILL).corner_radius(6).show(ui, |ui| {
        plot.show(ui, |plot| {
            plot.set_plot_bounds(PlotBounds::from_min_max([start - x, low - y], [end + x, high + y]));
            plot.hline(HLine::new("", if topic == Topic::Polarization { 0.5 } else { 0.0 }).color(theme::LINE));
            // The first curve is drawn last, so that it lies on top.
            curves.iter().rev().for_each(|curve| draw_curve(plot, curve));
        })
    });
    if topic != Topic::Polarization {
        let (corner, font) = (frame.response.rect.shrink(3.0).left_top(), TextStyle::Small.resolve(ui.style()));
        let label = ui.painter().layout_no_wrap(figure(topic, high), font, theme::DIM);
        // The highest curve often starts in this corner.
        ui.painter().rect_filled(Rect::from_min_size(corner, label.size()), 0, theme::INSET_FILL.gamma_multiply(0.85));
        ui.painter().galley(corner, label, theme::DIM);
    }
}

fn draw_curve(plot: &mut PlotUi, Curve { color, points, .. }: &Curve) {
    let last = points.last().copied().filter(|point| point[1].is_finite());
    plot.points(Points::new("", Vec::from_iter(last)).radius(2.5).color(*color));
    for stretch in points.split(|point| !point[1].is_finite()).filter(|stretch| !stretch.is_empty()) {
        // egui_plot would draw closely spaced samples as a band, which looks jagged at this size.
        plot.line(Line::new("", stretch.to_vec()).width(1.5).color(*color).allow_band(false));
    }
}

fn word(ui: &mut Ui, text: &str, color: Color32) -> egui::Response {
    // No-break spaces keep each name on one line with its value.
    let text = RichText::new(format!("{text} ").replace(' ', "\u{a0}")).small().color(color);
    ui.add(Label::new(text).selectable(false).sense(Sense::click()).extend())
}

fn figure(topic: Topic, value: f64) -> String {
    match value.abs() {
        _ if value.is_nan() => "–".to_owned(),
        size if size >= 1e8 || (topic != Topic::Polarization && size > 0.0 && size < 0.1) => format!("{value:.2e}"),
        size if size >= 100.0 || topic == Topic::Counts => format!("{value:.0}"),
        _ => format!("{value:.2}"),
    }
}
