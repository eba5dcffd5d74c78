//! Editors for what changes over a particle's life: a colour gradient, and a curve of numbers or of vectors.
//!
//! Each is a strip on which keys are dragged, above a row for each key in which it is typed.

use super::color;
use super::number::{self, Field};
use super::widgets::{self, Named};
use crate::settings::keys::Choice;
use crate::settings::units::{self, Unit};
use crate::{Color, Curve, limits};
use egui::{Align2, Color32, FontId, Pos2, Rect, Response, Sense, Stroke, Ui, pos2, remap_clamp, vec2};
use std::ops::RangeInclusive;

const WIDTH: f32 = 186.0;
const HINT: &str = "From birth to death. Drag a key, double-click to add one, right-click one to remove it.";
const ANIMATE: &str = "Let it change over the life";

fn sample<T>(curve: &Curve<T>, at: f32, channel: impl Fn(&T) -> f32) -> f32 {
    let mut value = [0.0];
    curve.sample(channel, &[at], &mut value);
    value[0]
}

fn color_at(gradient: &Curve<Color>, at: f32) -> Color {
    let channels = [0, 1, 2, 3].map(|channel| sample(gradient, at, |color| <[f32; 4]>::from(*color)[channel]));
    Color::from_bytes(Color::from(channels).to_bytes())
}

fn three_digits(exact: f32) -> f32 {
    format!("{exact:.2e}").parse().unwrap_or(exact)
}

fn number_at(curve: &Curve<f32>, at: f32) -> f32 {
    three_digits(sample(curve, at, |value| *value))
}

fn hundredths(share: f32) -> f32 {
    (share * 100.0).round() / 100.0
}

fn share(strip: Rect, x: f32) -> f32 {
    hundredths(remap_clamp(x, strip.x_range(), 0.0..=1.0))
}

pub fn gradient(ui: &mut Ui, gradient: &mut Curve<Color>, field: &Field) -> bool {
    let before = gradient.clone();
    if let [only] = &mut gradient.keys[..] {
        color::field(ui, &mut only.value, &field.name);
        if widgets::plus(ui, field, ANIMATE).clicked() {
            *gradient = Curve::even([only.value, Color { a: 0.0, ..only.value }]);
        }
        return *gradient != before;
    }
    ui.vertical(|ui| {
        let strip = ui.allocate_response(vec2(WIDTH, 26.0), Sense::CLICK).named(&field.name).on_hover_text(HINT);
        // The upper half shows the colour alone, and the lower half its opacity too.
        let (upper, lower) = strip.rect.split_top_bottom_at_fraction(0.5);
        color::paint_chequers(ui.painter(), lower);
        for step in (0..WIDTH as u16).step_by(2).map(f32::from) {
            let color = color_at(gradient, step / WIDTH);
            for (half, color) in [(upper, Color { a: 1.0, ..color }), (lower, color)] {
                let slice = Rect::from_min_size(half.min + vec2(step, 0.0), vec2(2.0, half.height()));
                ui.painter().rect_filled(slice, 0.0, color::for_egui(color));
            }
        }
        handles(ui, &strip, gradient, |_| strip.rect.center().y, color_at, |_, _| {});
        rows(ui, gradient, field, color_at, |ui, value, field| _ = color::field(ui, value, &field.name));
    });
    *gradient != before
}

pub fn numbers(ui: &mut Ui, curve: &mut Curve<f32>, field: &Field) -> bool {
    let before = curve.clone();
    if let [only] = &mut curve.keys[..] {
        number::slider(ui, &mut only.value, field);
        if widgets::plus(ui, field, ANIMATE).clicked() {
            *curve = Curve::even([only.value; 2]);
        }
        return *curve != before;
    }
    ui.vertical(|ui| {
        let plot = ui.allocate_response(vec2(WIDTH, 56.0), Sense::CLICK).named(&field.name).on_hover_text(HINT);
        // The scale holds still during a drag.
        let values = || curve.keys.iter().map(|key| 1.5 * key.value);
        let fitting = values().fold(0.0, f32::min)..=values().fold(1e-3, f32::max);
        let held = ui.data(|data| data.get_temp(plot.id)).filter(|_| ui.input(|input| input.pointer.any_down()));
        let scale: RangeInclusive<f32> = held.unwrap_or(fitting);
        ui.data_mut(|data| data.insert_temp(plot.id, scale.clone()));

        let height = |value: &f32| remap_clamp(*value, scale.clone(), plot.rect.bottom()..=plot.rect.top());
        let point = |at: f32| pos2(plot.rect.left() + at * WIDTH, height(&sample(curve, at, |value| *value)));
        let line: Vec<Pos2> = (0..=100_u8).map(|step| point(f32::from(step) / 100.0)).collect();
        ui.painter().rect_filled(plot.rect, 2.0, ui.visuals().extreme_bg_color);
        let (top, font) = (three_digits(*scale.end()), FontId::proportional(10.0));
        ui.painter().text(plot.rect.min + vec2(3.0, 1.0), Align2::LEFT_TOP, top, font, ui.visuals().text_color());
        ui.painter().line(line, Stroke::new(1.5, ui.visuals().hyperlink_color));
        let lift = |value: &mut f32, y: f32| {
            let exact = remap_clamp(y, plot.rect.bottom()..=plot.rect.top(), scale.clone());
            *value = three_digits(exact).min(*field.unit.allowed.end() as f32);
        };
        handles(ui, &plot, curve, height, number_at, lift);
        let fine = Field::new(&field.name, Unit { usual: 0.0..=f64::from(2.0 * scale.end()), ..field.unit.clone() });
        rows(ui, curve, &fine, number_at, |ui, value, field| _ = number::field(ui, value, field));
        scale_buttons(ui, curve, field);
    });
    *curve != before
}

/// It has the rows, and no strip.
pub fn vectors(ui: &mut Ui, curve: &mut Curve<[f32; 3]>, field: &Field) -> bool {
    let before = curve.clone();
    let control = |ui: &mut Ui, vector: &mut [f32; 3], field: &Field| _ = number::vector(ui, vector, field);
    if let [only] = &mut curve.keys[..] {
        if widgets::plus(ui, field, ANIMATE).clicked() {
            *curve = Curve::even([only.value; 2]);
        } else {
            control(ui, &mut only.value, field);
        }
    } else {
        ui.vertical(|ui| rows(ui, curve, field, |curve, at| curve.at(at).map(three_digits), control));
    }
    *curve != before
}

fn scale_buttons(ui: &mut Ui, curve: &mut Curve<f32>, field: &Field) {
    ui.horizontal(|ui| {
        ui.weak("all keys");
        for (label, factor) in [("Less", 0.8), ("More", 1.25)] {
            if ui.small_button(label).accessible_name(field.part(label).name).clicked() {
                let most = *field.unit.allowed.end() as f32;
                curve.keys.iter_mut().for_each(|key| key.value = three_digits(key.value * factor).min(most));
            }
        }
    });
}

/// The times between which a key may move.
fn room<T>(curve: &Curve<T>, index: usize) -> [f32; 2] {
    let earliest = index.checked_sub(1).map_or(0.0, |before| curve.keys[before].at);
    [earliest, curve.keys.get(index + 1).map_or(1.0, |after| after.at)]
}

/// `between` gives a new key its value.
fn rows<T: Clone>(
    ui: &mut Ui,
    curve: &mut Curve<T>,
    field: &Field,
    between: fn(&Curve<T>, f32) -> T,
    control: impl Fn(&mut Ui, &mut T, &Field),
) {
    let mut removed = None;
    for index in 0..curve.keys.len() {
        let [earliest, latest] = room(curve, index);
        let key = &mut curve.keys[index];
        let field = field.part(index + 1);
        ui.horizontal(|ui| {
            // A third in full would push the rest of the row out of the panel.
            let shown = if three_digits(key.at) == key.at { key.at } else { hundredths(key.at) };
            let mut at = shown;
            let time = number::field(ui, &mut at, &Field { unit: units::FRACTION, ..field.part("at") });
            if at != shown {
                key.at = at;
            }
            if time.on_hover_text("When, as a share of the life").dragged() {
                key.at = key.at.clamp(earliest, latest.max(earliest));
            }
            control(ui, &mut key.value, &field);
            removed = removed.or(widgets::cross(ui, &field).clicked().then_some(index));
        });
    }
    if let Some(index) = removed.filter(|_| curve.keys.len() > 1) {
        curve.keys.remove(index);
    }
    curve.keys.sort_by(|first, second| first.at.total_cmp(&second.at));
    ui.horizontal(|ui| {
        if curve.keys.len() < limits::KEYS && widgets::plus(ui, field, "Add a key").clicked() {
            let times: Vec<f32> = [0.0].into_iter().chain(curve.keys.iter().map(|key| key.at)).chain([1.0]).collect();
            let widest = times.array_windows().max_by(|[a, b], [c, d]| (b - a).total_cmp(&(d - c)));
            let at = widest.map_or(0.5, |[from, to]| hundredths((from + to) / 2.0));
            *curve = curve.clone().with_key(at, between(curve, at));
        }
        // It shows the first key's ease, and sets that of all.
        let ease = curve.keys[0].ease;
        ui.weak("ease");
        if let Some(index) = widgets::pick(ui, ease.word(), ease.words(), &field.part("ease").name) {
            curve.keys.iter_mut().for_each(|key| key.ease.choose(index));
        }
    });
}

/// `height` places a key's handle, `between` gives a new key its value, and `lift` follows a drag up or down.
fn handles<T: Clone>(
    ui: &Ui,
    strip: &Response,
    curve: &mut Curve<T>,
    height: impl Fn(&T) -> f32,
    between: impl Fn(&Curve<T>, f32) -> T,
    lift: impl Fn(&mut T, f32),
) {
    let mut removed = None;
    for index in 0..curve.keys.len() {
        let [earliest, latest] = room(curve, index);
        let key = &mut curve.keys[index];
        let centre = pos2(strip.rect.left() + key.at * WIDTH, height(&key.value));
        let grip = Rect::from_center_size(centre, vec2(12.0, 12.0));
        let handle = ui.interact(grip, strip.id.with(index), Sense::CLICK | Sense::DRAG);
        if let Some(pointer) = handle.interact_pointer_pos().filter(|_| handle.dragged()) {
            key.at = share(strip.rect, pointer.x).clamp(earliest, latest);
            lift(&mut key.value, pointer.y);
        }
        removed = removed.or(handle.secondary_clicked().then_some(index));
        ui.painter().circle(centre, if handle.hovered() { 5.0 } else { 4.0 }, Color32::WHITE, (1.0, Color32::BLACK));
    }
    if let Some(index) = removed.filter(|_| curve.keys.len() > 1) {
        curve.keys.remove(index);
    }
    if let Some(pointer) =
        strip.interact_pointer_pos().filter(|_| strip.double_clicked() && curve.keys.len() < limits::KEYS)
    {
        let at = share(strip.rect, pointer.x);
        *curve = curve.clone().with_key(at, between(curve, at));
    }
}
