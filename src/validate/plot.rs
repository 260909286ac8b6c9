//! Small SVG charts whose vertical axis runs from 0 to 1.

use std::io;
use std::ops::Range;
use std::path::Path;

use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use crate::Result;
use crate::export::write_atomically;

const SIZE: (u32, u32) = (680, 320);
const LEGEND_WIDTH: u32 = 170;
const FONT: (&str, u32) = ("sans-serif", 16);
/// From Okabe and Ito's palette for all kinds of color vision.
const COLORS: [RGBColor; 3] = [RGBColor(0x00, 0x72, 0xb2), RGBColor(0xd5, 0x5e, 0x00), RGBColor(0x00, 0x9e, 0x73)];

pub(crate) struct Plot {
    pub title: &'static str,
    pub x_label: &'static str,
    pub x_range: Range<f64>,
    pub series: Vec<Series>,
}

pub(crate) struct Series {
    label: &'static str,
    points: Vec<[f64; 2]>,
    joined: bool,
}

impl Series {
    pub fn line(label: &'static str, points: impl IntoIterator<Item = [f64; 2]>) -> Self {
        Self { label, points: points.into_iter().collect(), joined: true }
    }

    pub fn dots(label: &'static str, points: impl IntoIterator<Item = [f64; 2]>) -> Self {
        Self { joined: false, ..Self::line(label, points) }
    }
}

impl Plot {
    pub fn save(&self, path: &Path) -> Result<()> {
        write_atomically(path, |file| file.write_all(self.to_svg().map_err(io::Error::other)?.as_bytes()))
    }

    fn to_svg(&self) -> Result<String, DrawingAreaErrorKind<io::Error>> {
        let mut svg = String::new();
        self.draw(&SVGBackend::with_string(&mut svg, SIZE).into_drawing_area())?;
        Ok(svg)
    }

    fn draw(&self, page: &DrawingArea<SVGBackend<'_>, Shift>) -> Result<(), DrawingAreaErrorKind<io::Error>> {
        let text = TextStyle::from(FONT).pos(Pos::new(HPos::Left, VPos::Center));
        page.fill(&WHITE)?;
        page.draw_text(self.title, &TextStyle { font: text.font.style(FontStyle::Bold), ..text.clone() }, (50, 20))?;
        // The legend stands beside the chart, where it can hide no data.
        let (left, legend) = page.split_horizontally(SIZE.0 - LEGEND_WIDTH);
        let mut chart = ChartBuilder::on(&left)
            .margin_top(44)
            .margin_right(20)
            .x_label_area_size(48)
            .y_label_area_size(50)
            .build_cartesian_2d(self.x_range.clone(), 0.0..1.0)?;
        let label = |value: &f64| ((value * 1000.0).round() / 1000.0).to_string();
        chart
            .configure_mesh()
            .x_labels(7)
            .y_labels(6)
            .x_label_formatter(&label)
            .y_label_formatter(&label)
            .max_light_lines(0)
            .x_desc(self.x_label)
            .label_style(FONT)
            .draw()?;
        for ((series, color), row) in self.series.iter().zip(COLORS.into_iter().cycle()).zip(0..) {
            let points = series.points.iter().map(|&[x, y]| (x, y));
            if series.joined {
                chart.draw_series(LineSeries::new(points, color.stroke_width(2)))?;
            } else {
                chart.draw_series(points.map(|point| Circle::new(point, 4, color.filled())))?;
            }
            let y = 52 + 22 * row;
            legend.draw(&Circle::new((6, y), 4, color.filled()))?;
            legend.draw_text(series.label, &text, (18, y))?;
        }
        page.present()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_is_escaped_and_a_line_spans_the_axes() {
        let series = vec![Series::line("a < b", [[0.0, 0.0], [5.0, 0.5], [10.0, 1.0]])];
        let svg = Plot { title: "cats & <dogs>", x_label: "seconds", x_range: 0.0..10.0, series }.to_svg().unwrap();
        assert!(svg.contains("cats &amp; &lt;dogs&gt;") && svg.contains("a &lt; b"), "{svg}");

        let line = svg.lines().find(|line| line.starts_with("<polyline") && line.contains("#0072B2")).unwrap();
        let pixels = line.split("points=\"").nth(1).unwrap().split([',', ' ']).map_while(|text| text.parse().ok());
        // The margins leave the chart 50 to 490 across, and 272 up to 44.
        let expected = [50, 272, 270, 158, 490, 44];
        let errors: Vec<u32> = pixels.zip(expected).map(|(found, expected)| u32::abs_diff(found, expected)).collect();
        assert!(errors.len() == 6 && errors.iter().all(|&error| error <= 1), "{line}");
    }
}
