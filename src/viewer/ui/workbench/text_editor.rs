//! The editor for the text of the scenario and of its custom rules.

use egui::text::LayoutJob;
use egui::{Align2, Color32, FontId, Frame, Margin, Rect, ScrollArea, Shape, TextBuffer, TextEdit, TextFormat, Ui};

use crate::viewer::ui::theme;
use crate::viewer::workbench::document::Document;
use crate::viewer::workbench::edit::Edit;

/// Text is tried once the typing has paused for this many seconds.
const PAUSE: f64 = 0.6;
const FONT_SIZE: f32 = 12.0;
/// The room for the lines' numbers, in points.
const GUTTER: i8 = 34;
const MISTAKE_FILL: Color32 = Color32::from_rgb(92, 30, 34);

#[derive(Default)]
pub struct TextEditor {
    /// The custom rule that is shown, or else the scenario.
    file: Option<String>,
    /// Text that has not been tried yet, and the time of its last change.
    typing: Option<(String, f64)>,
    scroll_to_mistake: bool,
}

impl TextEditor {
    /// Shows the file and the line of the refused text's mistake.
    pub fn reveal_mistake(&mut self, document: &Document) {
        if self.typing.is_none() {
            self.file = document.refused_text().and_then(|mistake| mistake.file.clone());
            self.scroll_to_mistake = true;
        }
    }

    /// Returns what has been typed, once the typing has paused or the pointer is pressed for something else.
    pub fn take_typed(&mut self, context: &egui::Context) -> Option<Edit> {
        let (now, pressed) = context.input(|input| (input.time, input.pointer.any_down() || input.pointer.any_click()));
        let left = self.typing.as_ref()?.1 + PAUSE - now;
        if left > 0.0 && !pressed && context.egui_wants_keyboard_input() {
            context.request_repaint_after_secs(left as f32);
            return None;
        }
        self.typing.take().map(|(text, _)| Edit::Text { file: self.file.clone(), text })
    }

    pub fn show(&mut self, ui: &mut Ui, document: &Document, height: f32) {
        let (files, top) = (document.rule_files(), ui.cursor().top());
        self.file.take_if(|file| !files.contains(&file.as_str()));
        let mistake = document.refused_text();
        ui.horizontal_wrapped(|ui| {
            for file in std::iter::once(None).chain(files.iter().copied().map(Some)) {
                let is_blamed = mistake.is_some_and(|mistake| mistake.file.as_deref() == file);
                let name = egui::RichText::new(file.unwrap_or("scenario"));
                let name = name.color(if is_blamed { theme::ERROR } else { theme::TEXT });
                if ui.selectable_label(self.file.as_deref() == file, name).clicked() && self.typing.is_none() {
                    self.file = file.map(str::to_owned);
                }
            }
        });
        let marked = mistake.filter(|mistake| mistake.file == self.file).and_then(|mistake| mistake.line);
        let height = (height - (ui.cursor().top() - top)).max(40.0);
        Frame::new().fill(theme::INSET_FILL).corner_radius(5).show(ui, |ui| {
            let area = ScrollArea::vertical().id_salt(&self.file).max_height(height).min_scrolled_height(height);
            area.auto_shrink(false).animated(false).show(ui, |ui| self.text(ui, document, marked));
        });
    }

    fn text(&mut self, ui: &mut Ui, document: &Document, marked: Option<usize>) {
        let mut text = match &self.typing {
            Some((typed, _)) => typed.clone(),
            None => document.draft(self.file.as_deref()).replace("\r\n", "\n"),
        };
        let comment = if self.file.is_some() { "//" } else { "#" };
        let mut layouter = |ui: &Ui, text: &dyn TextBuffer, width: f32| {
            let mut job = colored(text.as_str(), comment);
            job.wrap.max_width = width;
            ui.painter().layout_job(job)
        };
        let mark = ui.painter().add(Shape::Noop);
        let frame = Frame::new().inner_margin(Margin { left: GUTTER, right: 8, top: 4, bottom: 4 });
        let editor = TextEdit::multiline(&mut text).id(egui::Id::unique(("source", &self.file))).code_editor();
        let output = editor
            .frame(frame)
            .desired_width(f32::INFINITY)
            .min_size(ui.available_size())
            .layouter(&mut layouter)
            .show(ui);
        if output.response.changed() {
            self.typing = Some((text, ui.input(|input| input.time)));
        }

        let (mut line, mut starts_line, mut marked_rows) = (1, true, Rect::NOTHING);
        for row in &output.galley.rows {
            let place = row.rect().translate(output.galley_pos.to_vec2());
            let place = Rect::from_x_y_ranges(ui.max_rect().x_range(), place.y_range());
            if marked == Some(line) {
                marked_rows |= place;
            }
            if starts_line && ui.is_rect_visible(place) {
                let (at, font) = (egui::pos2(output.galley_pos.x - 8.0, place.center().y), FontId::monospace(10.0));
                let color = if marked == Some(line) { theme::ERROR } else { theme::DIM.gamma_multiply(0.6) };
                ui.painter().text(at, Align2::RIGHT_CENTER, line, font, color);
            }
            starts_line = row.ends_with_newline;
            line += usize::from(starts_line);
        }
        if marked_rows.is_positive() {
            ui.painter().set(mark, Shape::rect_filled(marked_rows, 0, MISTAKE_FILL));
            if std::mem::take(&mut self.scroll_to_mistake) {
                ui.scroll_to_rect(marked_rows, Some(egui::Align::Center));
            }
        }
    }
}

/// Colors comments, texts in quotes and headings.
fn colored(text: &str, comment: &str) -> LayoutJob {
    let mut job = LayoutJob::default();
    for line in text.split_inclusive('\n') {
        let plain = if line.starts_with('[') { theme::ACCENT } else { theme::TEXT };
        let mut rest = line;
        while let Some(first) = rest.chars().next() {
            let next_mark = [rest.find(['"', '\'']), rest.find(comment)].into_iter().flatten().min();
            let (length, color) = match next_mark {
                Some(0) if rest.starts_with(comment) => (rest.len(), theme::DIM),
                Some(0) => (rest[1..].find(first).map_or(rest.len(), |end| end + 2), theme::SERIES[3]),
                mark => (mark.unwrap_or(rest.len()), plain),
            };
            job.append(&rest[..length], 0.0, TextFormat::simple(FontId::monospace(FONT_SIZE), color));
            rest = &rest[length..];
        }
    }
    if text.is_empty() {
        job.append("", 0.0, TextFormat::simple(FontId::monospace(FONT_SIZE), theme::TEXT));
    }
    job
}
