//! Small SVG charts whose vertical axis runs from 0 to 1.

const SIZE: [f64; 2] = [680.0, 320.0];
/// The plotting area: left, right, bottom and top.
const FRAME: [f64; 4] = [50.0, 490.0, 272.0, 44.0];
/// From Okabe and Ito's palette for all kinds of color vision.
const COLORS: [&str; 3] = ["#0072b2", "#d55e00", "#009e73"];

pub(super) struct Plot {
    pub title: &'static str,
    pub x_label: &'static str,
    /// The axis has five equal parts from 0 to this.
    pub x_max: f64,
    pub series: Vec<Series>,
}

pub(super) struct Series {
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
    pub fn to_svg(&self) -> String {
        let ([width, height], [left, right, bottom, top]) = (SIZE, FRAME);
        let place = |[x, y]: [f64; 2]| (left + x / self.x_max * (right - left), bottom + y * (top - bottom));
        let text = |x: f64, y: f64, anchor: &str, words: &str| {
            format!(r##"<text x="{x:.0}" y="{y:.0}" text-anchor="{anchor}" fill="#222">{words}</text>"##)
        };
        let dot =
            |(x, y): (f64, f64), color: &str| format!(r#"<circle cx="{x:.1}" cy="{y:.1}" r="4" fill="{color}"/>"#);
        let mut parts = vec![
            format!(r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" {FONT}>"#),
            format!(r#"<rect width="{width}" height="{height}" fill="white"/>"#),
            format!(r#"<g font-weight="bold">{}</g>"#, text(left, 24.0, "start", self.title)),
            text((left + right) / 2.0, height - 10.0, "middle", self.x_label),
        ];
        for tick in (0..=5).map(f64::from) {
            let value = [self.x_max * tick / 5.0, tick / 5.0];
            let (x, y) = place(value);
            parts.push(format!(
                r##"<path d="M{left} {y:.1}H{right}M{x:.1} {top}V{bottom}" stroke="#ddd" fill="none"/>"##
            ));
            parts.push(text(left - 8.0, y + 4.0, "end", &value[1].to_string()));
            parts.push(text(x, bottom + 18.0, "middle", &value[0].to_string()));
        }
        for ((series, color), row) in self.series.iter().zip(COLORS.into_iter().cycle()).zip(0..) {
            let points = series.points.iter().copied().map(place);
            if series.joined {
                let points: Vec<String> = points.map(|(x, y)| format!("{x:.1},{y:.1}")).collect();
                let points = points.join(" ");
                parts.push(format!(r#"<polyline points="{points}" fill="none" stroke="{color}" stroke-width="2"/>"#));
            } else {
                parts.extend(points.map(|point| dot(point, color)));
            }
            let y = top + 8.0 + 22.0 * f64::from(row);
            parts.extend([dot((right + 20.0, y), color), text(right + 32.0, y + 4.0, "start", series.label)]);
        }
        parts.join("\n") + "\n</svg>\n"
    }
}

const FONT: &str = r#"font-family="sans-serif" font-size="13""#;
