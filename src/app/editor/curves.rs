//! Editors for what changes over a particle's life: a colour gradient, and a size curve.
//!
//! Drag a key to move it, double-click the strip to add one, and right-click a key to remove it.

use super::widgets;
use crate::settings::keys::Choice;
use crate::settings::units::Unit;
use crate::{Color, Curve, limits};
use egui::{Color32, Pos2, Rect, Response, Sense, Stroke, Ui, pos2, remap_clamp, vec2};

const WIDTH: f32 = 190.0;
const HINT: &str = "From birth to death. Drag a key, double-click to add one, right-click one to remove it.";

fn sample<T>(curve: &Curve<T>, at: f32, channel: impl Fn(&T) -> f32) -> f32 {
    let mut value = [0.0];
    curve.sample(channel, &[at], &mut value);
    value[0]
}

fn color_at(gradient: &Curve<Color>, at: f32) -> Color {
    Color::from([0, 1, 2, 3].map(|channel| sample(gradient, at, |color| <[f32; 4]>::from(*color)[channel])))
}

fn share(strip: Rect, x: f32) -> f32 {
    (remap_clamp(x, strip.x_range(), 0.0..=1.0) * 100.0).round() / 100.0
}

pub fn gradient(ui: &mut Ui, gradient: &mut Curve<Color>) -> bool {
    let before = gradient.clone();
    ui.vertical(|ui| {
        let strip = ui.allocate_response(vec2(WIDTH, 26.0), Sense::click()).on_hover_text(HINT);
        // The upper half shows the colour alone, and the lower half its opacity too.
        let (upper, lower) = strip.rect.split_top_bottom_at_fraction(0.5);
        ui.painter().rect_filled(strip.rect, 0.0, Color32::BLACK);
        for step in (0..WIDTH as u16).step_by(2).map(f32::from) {
            let [r, g, b, a] = color_at(gradient, step / WIDTH).to_bytes();
            for (half, alpha) in [(upper, u8::MAX), (lower, a)] {
                let slice = Rect::from_min_size(half.min + vec2(step, 0.0), vec2(2.0, half.height()));
                ui.painter().rect_filled(slice, 0.0, Color32::from_rgba_unmultiplied(r, g, b, alpha));
            }
        }
        let between = |curve: &Curve<Color>, at: f32| Color::from_bytes(color_at(curve, at).to_bytes());
        handles(ui, &strip, gradient, |_| strip.rect.center().y, between, |_, _| {});
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().interact_size.x = 24.0;
            gradient.keys.iter_mut().for_each(|key| _ = widgets::color(ui, &mut key.value));
            pick_ease(ui, gradient);
        });
    });
    *gradient != before
}

pub fn sizes(ui: &mut Ui, curve: &mut Curve<f32>, unit: &Unit) -> bool {
    let before = curve.clone();
    ui.vertical(|ui| {
        let plot = ui.allocate_response(vec2(WIDTH, 56.0), Sense::click()).on_hover_text(HINT);
        // The scale holds still during a drag.
        let fitting = 1.5 * curve.keys.iter().map(|key| key.value).fold(1e-3, f32::max);
        let held = ui.data(|data| data.get_temp(plot.id)).filter(|_| ui.input(|input| input.pointer.any_down()));
        let top: f32 = held.unwrap_or(fitting);
        ui.data_mut(|data| data.insert_temp(plot.id, top));

        let height = |size: &f32| remap_clamp(*size, 0.0..=top, plot.rect.bottom()..=plot.rect.top());
        let point = |at: f32| pos2(plot.rect.left() + at * WIDTH, height(&sample(curve, at, |size| *size)));
        let line: Vec<Pos2> = (0..=100_u8).map(|step| point(f32::from(step) / 100.0)).collect();
        ui.painter().rect_filled(plot.rect, 2.0, ui.visuals().extreme_bg_color);
        ui.painter().line(line, Stroke::new(1.5, ui.visuals().hyperlink_color));
        let lift = |size: &mut f32, y: f32| {
            let exact = remap_clamp(y, plot.rect.bottom()..=plot.rect.top(), 0.0..=top);
            *size = format!("{exact:.2e}").parse().unwrap_or(exact);
        };
        handles(ui, &plot, curve, height, |curve, at| sample(curve, at, |size| *size), lift);
        ui.horizontal_wrapped(|ui| {
            let fine = Unit { usual: 0.0..=f64::from(2.0 * top), ..unit.clone() };
            curve.keys.iter_mut().for_each(|key| _ = widgets::numbers(ui, std::slice::from_mut(&mut key.value), &fine));
            pick_ease(ui, curve);
        });
    });
    *curve != before
}

/// It shows the first key's, and sets that of all.
fn pick_ease<T>(ui: &mut Ui, curve: &mut Curve<T>) {
    if let [first, _, ..] = &curve.keys[..]
        && let Some(index) = widgets::pick(ui, first.ease.word(), first.ease.words())
    {
        curve.keys.iter_mut().for_each(|key| key.ease.choose(index));
    }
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
        let earliest = index.checked_sub(1).map_or(0.0, |before| curve.keys[before].at);
        let latest = curve.keys.get(index + 1).map_or(1.0, |after| after.at);
        let key = &mut curve.keys[index];
        let centre = pos2(strip.rect.left() + key.at * WIDTH, height(&key.value));
        let grip = Rect::from_center_size(centre, vec2(12.0, 12.0));
        let handle = ui.interact(grip, strip.id.with(index), Sense::click_and_drag());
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
