//! The panel's controls for colours: a swatch that opens a picker, and the colour in hex.

use super::widgets::{self, Named};
use crate::Color;
use egui::ecolor::{hsv_from_rgb, rgb_from_hsv};
use egui::{Color32, Mesh, Painter, Popup, PopupCloseBehavior, Rect, Sense, StrokeKind, Ui, Vec2, vec2};

const PICKER_WIDTH: f32 = 220.0;
/// A gradient is painted in so many steps each way.
const STEPS: u32 = 12;

/// Hue, saturation, value and opacity, of the colour as it is stored.
type Hsva = [f32; 4];

fn from_hsva([hue, saturation, value, opacity]: Hsva) -> Color {
    let [r, g, b] = rgb_from_hsv((hue, saturation, value));
    Color::from_bytes(Color::rgba(r, g, b, opacity).to_bytes())
}

pub fn for_egui(color: Color) -> Color32 {
    let [r, g, b, a] = color.to_bytes();
    Color32::from_rgba_unmultiplied(r, g, b, a)
}

fn to_hex(color: Color) -> String {
    let bytes = color.to_bytes();
    let shown = if bytes[3] == u8::MAX { &bytes[..3] } else { &bytes[..] };
    shown.iter().fold("#".into(), |text, byte| format!("{text}{byte:02x}"))
}

/// Reads a colour with or without the #, and with one digit or two for each channel.
fn from_hex(text: &str) -> Option<Color> {
    let digits = text.trim().trim_start_matches('#');
    let doubled: String = digits.chars().flat_map(|digit| [digit; 2]).collect();
    format!("#{}", if digits.len() <= 4 { &doubled } else { digits }).parse().ok()
}

pub fn paint_chequers(painter: &Painter, rect: Rect) {
    const SIDE: f32 = 6.0;
    painter.rect_filled(rect, 0.0, Color32::from_gray(40));
    let [columns, rows] = [rect.width(), rect.height()].map(|length| (length / SIDE).ceil() as u16);
    for row in 0..rows {
        for column in (row % 2..columns).step_by(2) {
            let square = Rect::from_min_size(rect.min + SIDE * vec2(column.into(), row.into()), Vec2::splat(SIDE));
            painter.rect_filled(square.intersect(rect), 0.0, Color32::from_gray(80));
        }
    }
}

/// Returns whether it changed the colour.
pub fn field(ui: &mut Ui, color: &mut Color, name: &str) -> bool {
    let before = *color;
    let swatch = ui.allocate_response(vec2(28.0, ui.spacing().interact_size.y), Sense::CLICK);
    let swatch = swatch.named(format!("{name} picker"));
    let (left, right) = swatch.rect.split_left_right_at_fraction(0.5);
    paint_chequers(ui.painter(), right);
    ui.painter().rect_filled(left, 0.0, for_egui(Color { a: 1.0, ..*color }));
    ui.painter().rect_filled(right, 0.0, for_egui(*color));
    ui.painter().rect_stroke(swatch.rect, 0.0, (1.0, ui.style().interact(&swatch).fg_stroke.color), StrokeKind::Inside);
    Popup::menu(&swatch).close_behavior(PopupCloseBehavior::CloseOnClickOutside).show(|ui| picker(ui, color));

    let mut hex = to_hex(*color);
    let is_refused = ui.next_auto_id().with("refused");
    if widgets::text(ui, &mut hex, name, 84.0) {
        let typed = from_hex(&hex);
        ui.data_mut(|data| data.insert_temp(is_refused, typed.is_none().then_some(before)));
        *color = typed.unwrap_or(before);
    }
    if ui.data(|data| data.get_temp(is_refused)) == Some(Some(*color)) {
        ui.colored_label(ui.visuals().error_fg_color, "not hex").on_hover_text("Write #rrggbb or #rrggbbaa.");
    }
    *color != before
}

fn picker(ui: &mut Ui, color: &mut Color) {
    // A grey has no hue, so the last one is remembered.
    let memory = ui.scope_id().with("hsva");
    let (hue, saturation, value) = hsv_from_rgb([color.r, color.g, color.b]);
    let remembered = ui.data(|data| data.get_temp(memory)).filter(|&hsva| from_hsva(hsva) == *color);
    let before: Hsva = remembered.unwrap_or([hue, saturation, value, color.a]);
    let [hue, saturation, value, opacity] = before;
    let [square, strip] = [150.0, 16.0].map(|height| vec2(PICKER_WIDTH, height));
    let mark = Some(vec2(saturation, 1.0 - value));
    let shade = area(ui, "saturation and value", square, mark, |at| [hue, at.x, 1.0 - at.y, 1.0]);
    let tone = area(ui, "hue", strip, Some(vec2(hue, 0.5)), |at| [at.x, 1.0, 1.0, 1.0]);
    let cover = area(ui, "opacity", strip, Some(vec2(opacity, 0.5)), |at| [hue, saturation, value, at.x]);
    let after = [
        tone.map_or(hue, |at| at.x),
        shade.map_or(saturation, |at| at.x),
        shade.map_or(value, |at| 1.0 - at.y),
        cover.map_or(opacity, |at| at.x),
    ];
    if after != before {
        *color = from_hsva(after);
        ui.data_mut(|data| data.insert_temp(memory, after));
    }
}

/// A gradient with a mark. Places on it run from 0 to 1 each way. Returns the one that is pressed.
pub fn area(ui: &mut Ui, name: &str, size: Vec2, mark: Option<Vec2>, color_at: impl Fn(Vec2) -> Hsva) -> Option<Vec2> {
    let response = ui.allocate_response(size.max(Vec2::splat(1.0)), Sense::CLICK | Sense::DRAG).named(name);
    let rect = response.rect;
    let mut mesh = Mesh::default();
    for index in 0..(STEPS + 1).pow(2) {
        let [column, row] = [index % (STEPS + 1), index / (STEPS + 1)];
        let at = vec2(column as f32, row as f32) / STEPS as f32;
        mesh.colored_vertex(rect.lerp_inside(at), for_egui(from_hsva(color_at(at))));
        if column < STEPS && row < STEPS {
            mesh.add_triangle(index, index + 1, index + STEPS + 1);
            mesh.add_triangle(index + 1, index + STEPS + 1, index + STEPS + 2);
        }
    }
    paint_chequers(ui.painter(), rect);
    ui.painter().add(mesh);
    if let Some(mark) = mark {
        ui.painter().circle_stroke(rect.lerp_inside(mark), 5.0, (3.0, Color32::BLACK));
        ui.painter().circle_stroke(rect.lerp_inside(mark), 5.5, (1.5, Color32::WHITE));
    }
    response.interact_pointer_pos().map(|pointer| (rect.clamp(pointer) - rect.min) / rect.size())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hex_is_read_as_other_programs_write_it() {
        for text in ["#ff8800", " FF8800 ", "f80", "#f80f", "#ff8800ff"] {
            assert_eq!(from_hex(text).map(to_hex).as_deref(), Some("#ff8800"), "{text}");
        }
        assert_eq!(from_hex("#ff880040").map(Color::to_bytes), Some([255, 136, 0, 64]));
        assert_eq!(["", "orange", "#ff880"].map(from_hex), [None; 3]);
    }
}
