//! The editor of a number or a vector that changes over a particle's life. It is as wide as the panel.

use super::curve_keys::{CurveContext, HINT, Lane, paint_playhead, three_digits};
use super::number::{self, Field};
use super::widgets::{self, Named};
use crate::app::editor::theme::{AXES, FAINT};
use crate::settings::units::Unit;
use crate::{Curve, CurveKey, Ease};
use egui::{Align2, Color32, FontId, Pos2, Response, Sense, Stroke, Ui, pos2, remap_clamp, vec2};
use std::ops::RangeInclusive;

pub const ANIMATE: &str = "Let it change over the life";

/// Each key is a time, a share of the curve's greatest value, and an ease.
type Shape = &'static [(f32, f32, Ease)];
const SHAPES: [(&str, Shape); 8] = [
    ("constant", &[(0.0, 1.0, Ease::Linear)]),
    ("grow", &[(0.0, 0.0, Ease::Linear), (1.0, 1.0, Ease::Linear)]),
    ("shrink", &[(0.0, 1.0, Ease::Linear), (1.0, 0.0, Ease::Linear)]),
    ("burst out", &[(0.0, 0.0, Ease::Out), (1.0, 1.0, Ease::Out)]),
    ("die away", &[(0.0, 1.0, Ease::Out), (1.0, 0.0, Ease::Out)]),
    ("swell", &[(0.0, 0.0, Ease::Smooth), (0.5, 1.0, Ease::Smooth), (1.0, 0.0, Ease::Smooth)]),
    ("pop", &[(0.0, 0.0, Ease::Out), (0.15, 1.0, Ease::In), (1.0, 0.0, Ease::Linear)]),
    ("hold", &[(0.0, 0.0, Ease::Out), (0.15, 1.0, Ease::Linear), (0.8, 1.0, Ease::Smooth), (1.0, 0.0, Ease::Linear)]),
];

/// Returns whether it changed.
pub fn numbers(ui: &mut Ui, curve: &mut Curve<f32>, context: CurveContext<'_>) -> bool {
    let CurveContext { field, selection, playhead } = context;
    let before = curve.clone();
    if let [only] = &mut curve.keys[..] {
        number::slider(ui, &mut only.value, field);
        if widgets::plus(ui, field, ANIMATE).clicked() {
            *curve = Curve::even([only.value; 2]);
        }
        return *curve != before;
    }
    let editor = ui.vertical(|ui| {
        let plot = Plot::new(ui, field, curve.keys.iter().map(|key| key.value), playhead);
        plot.line(ui, ui.visuals().hyperlink_color, |at| curve.at(at));
        let most = *field.unit.allowed.end() as f32;
        let unit = Unit { usual: 0.0..=f64::from(2.0 * plot.scale.end()), ..field.unit.clone() };
        let between = |curve: &Curve<f32>, at: f32| (curve.at(at) * 1e5).round() / 1e5;
        let mut lane = Lane { strip: &plot.response, curve, field: Field::new(&field.name, unit), between };
        let look = |value: &f32| (plot.height_of(*value), Color32::WHITE);
        lane.handles(ui, selection, look, |value, y| *value = plot.value_at(y).min(most));
        lane.row(ui, selection, |ui, value, field| _ = number::field(ui, value, field));
        ui.horizontal(|ui| whole_curve(ui, curve, field));
        plot.response.id
    });
    selection.follow_presses(ui, &[editor.inner], editor.response.rect);
    *curve != before
}

/// Its keys are dragged only in time, and their numbers are in the row.
pub fn vectors(ui: &mut Ui, curve: &mut Curve<[f32; 3]>, context: CurveContext<'_>) -> bool {
    let CurveContext { field, selection, playhead } = context;
    let before = curve.clone();
    let control = |ui: &mut Ui, vector: &mut [f32; 3], field: &Field| _ = number::vector(ui, vector, field);
    if let [only] = &mut curve.keys[..] {
        if widgets::plus(ui, field, ANIMATE).clicked() {
            *curve = Curve::even([only.value; 2]);
        } else {
            control(ui, &mut only.value, field);
        }
        return *curve != before;
    }
    let editor = ui.vertical(|ui| {
        let plot = Plot::new(ui, field, curve.keys.iter().flat_map(|key| key.value), playhead);
        (0..3).rev().for_each(|axis| plot.line(ui, AXES[axis], |at| curve.at(at)[axis]));
        let between = |curve: &Curve<[f32; 3]>, at: f32| curve.at(at).map(three_digits);
        let mut lane = Lane { strip: &plot.response, curve, field: field.clone(), between };
        lane.handles(ui, selection, |_| (plot.response.rect.bottom(), Color32::WHITE), |_, _| {});
        lane.row(ui, selection, control);
        plot.response.id
    });
    selection.follow_presses(ui, &[editor.inner], editor.response.rect);
    *curve != before
}

fn whole_curve(ui: &mut Ui, curve: &mut Curve<f32>, field: &Field) {
    if let Some(index) = widgets::pick(ui, "ready shape", &SHAPES.map(|(name, _)| name), &field.part("shape").name) {
        let most = if curve.most() > 0.0 { curve.most() } else { 1.0 };
        let key = |&(at, share, ease): &(f32, f32, Ease)| CurveKey { ease, ..CurveKey::linear(at, share * most) };
        curve.keys = SHAPES[index].1.iter().map(key).collect();
    }
    for (label, factor) in [("Less", 0.8), ("More", 1.25)] {
        if ui.button(label).accessible_name(field.part(label).name).on_hover_text("Scale all keys").clicked() {
            let most = *field.unit.allowed.end() as f32;
            curve.keys.iter_mut().for_each(|key| key.value = three_digits(key.value * factor).min(most));
        }
    }
}

/// The grid that a curve is drawn on.
struct Plot {
    response: Response,
    scale: RangeInclusive<f32>,
}

impl Plot {
    fn new(ui: &mut Ui, field: &Field, values: impl Iterator<Item = f32> + Clone, playhead: Option<f32>) -> Self {
        let width = ui.available_width().max(40.0);
        let (_, room) = ui.allocate_space(vec2(width, (0.36 * width).clamp(90.0, 280.0)));
        let rect = room.shrink(7.0);
        let response =
            ui.interact(rect, ui.scope_id().with("plot"), Sense::CLICK).named(&field.name).on_hover_text(HINT);
        // The scale holds still during a drag.
        let [least, most] = [values.clone().fold(0.0, f32::min), values.fold(1e-3, f32::max)];
        let step = widgets::round_step(f64::from(most - least) / 4.0) as f32;
        let fitting = (1.2 * least / step).floor() * step..=(1.2 * most / step).ceil() * step;
        let held = ui.data(|data| data.get_temp(response.id)).filter(|_| ui.input(|input| input.pointer.any_down()));
        let (scale, step): (RangeInclusive<f32>, f32) = held.unwrap_or((fitting, step));
        ui.data_mut(|data| data.insert_temp(response.id, (scale.clone(), step)));

        let (plot, painter) = (Self { response, scale }, ui.painter());
        let stroke = Stroke::new(1.0, Color32::from_gray(42));
        painter.rect_filled(room, 3.0, ui.visuals().extreme_bg_color);
        for quarter in 0..=4_u8 {
            painter.vline(rect.left() + rect.width() * f32::from(quarter) / 4.0, rect.y_range(), stroke);
        }
        for line in (plot.scale.start() / step).round() as i32..=(plot.scale.end() / step).round() as i32 {
            let (value, y) = (three_digits(line as f32 * step), plot.height_of(line as f32 * step));
            painter.hline(rect.x_range(), y, stroke);
            painter.text(pos2(rect.left() + 8.0, y), Align2::LEFT_CENTER, value, FontId::proportional(10.0), FAINT);
        }
        paint_playhead(ui, rect, playhead);
        plot
    }

    fn height_of(&self, value: f32) -> f32 {
        remap_clamp(value, self.scale.clone(), self.response.rect.bottom()..=self.response.rect.top())
    }

    fn value_at(&self, y: f32) -> f32 {
        three_digits(remap_clamp(y, self.response.rect.bottom()..=self.response.rect.top(), self.scale.clone()))
    }

    fn line(&self, ui: &Ui, color: Color32, value_at: impl Fn(f32) -> f32) {
        let rect = self.response.rect;
        let point = |at: f32| pos2(rect.left() + at * rect.width(), self.height_of(value_at(at)));
        let points: Vec<Pos2> = (0..=160_u8).map(|step| point(f32::from(step) / 160.0)).collect();
        ui.painter().line(points, Stroke::new(2.0, color));
    }
}
