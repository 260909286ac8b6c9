//! The sign on the copy button of egui's color picker. It is an emoji, and their fonts would add 700 KB to the page.

use egui::{Color32, ColorImage, GlyphBitmap, GlyphRasterizer, RasterizedGlyph, Rect, pos2, vec2};

const CLIPBOARD: &str = "📋";

pub fn rasterizer() -> GlyphRasterizer {
    GlyphRasterizer::new(module_path!(), |request| {
        (request.cluster == CLIPBOARD).then(|| two_sheets((0.8 * request.font_size_px).round()))
    })
}

/// The outlines of two squares, one behind the other, within `side` pixels.
fn two_sheets(side: f32) -> RasterizedGlyph {
    let (line, shift) = ((side / 11.0).round().max(1.0), (0.3 * side).round());
    let back = Rect::from_min_max(pos2(0.0, 0.0), pos2(side - shift, side - shift));
    let front = back.translate(vec2(shift, shift));
    let size = side as usize;
    let pixels = (0..size * size).map(|index| {
        let at = pos2((index % size) as f32 + 0.5, (index / size) as f32 + 0.5);
        let sheet = [front, back].into_iter().find(|sheet| sheet.contains(at));
        if sheet.is_some_and(|sheet| !sheet.shrink(line).contains(at)) { Color32::WHITE } else { Color32::TRANSPARENT }
    });
    let image = ColorImage::new([size; 2], pixels.collect());
    RasterizedGlyph { bitmap: GlyphBitmap { image, offset_px: vec2(0.0, -side), is_color: false }, advance_px: side }
}

#[cfg(test)]
mod tests {
    use egui::color_picker::{Alpha, color_picker_color32};
    use egui::{Context, MissingGlyphPolicy, Shape};

    use super::*;

    #[test]
    fn the_color_picker_lacks_no_glyph() {
        let (context, mut color) = (Context::default(), Color32::RED);
        context.add_glyph_rasterizer(rasterizer());
        context.set_missing_glyph_policy(MissingGlyphPolicy::Panic);
        let mut output = context.run_ui(Default::default(), |ui| {
            color_picker_color32(ui, &mut color, Alpha::Opaque);
        });
        output.textures_delta.clear();
        let is_sign = |shape: &Shape| matches!(shape, Shape::Text(text) if text.galley.text() == CLIPBOARD);
        assert!(output.shapes.iter().any(|clipped| is_sign(&clipped.shape)), "egui no longer needs this sign");
    }
}
