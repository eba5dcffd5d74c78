//! The editor of a gradient: opacity keys above it, and colour keys below. A file has one list of keys with both.

use super::color;
use super::curve_keys::{CurveContext, HINT, Lane, paint_playhead};
use super::curves::ANIMATE;
use super::number::{self, Field};
use super::widgets::{self, Named};
use crate::settings::units;
use crate::{Color, Curve, CurveKey, Ease};
use egui::{Color32, Rect, Sense, Ui, vec2};

const LANE_HEIGHT: f32 = 16.0;
const BAR_HEIGHT: f32 = 30.0;

fn color_at(gradient: &Curve<Color>, at: f32) -> Color {
    Color::from_bytes(Color::from(gradient.channels_at(at)).to_bytes())
}

/// A gradient, as two. The colours are opaque, and the opacities white.
#[derive(Clone)]
struct Lanes {
    colors: Curve<Color>,
    opacities: Curve<Color>,
}

impl Lanes {
    fn of(gradient: &Curve<Color>) -> Self {
        let colors = needed_keys(gradient, |color| Color { a: 1.0, ..color });
        Self { colors, opacities: needed_keys(gradient, |color| Color { a: color.a, ..Color::WHITE }) }
    }

    /// It has a key wherever either has. Where both change between two keys, the colour's ease counts.
    fn joined(&self) -> Curve<Color> {
        let [mut colors, mut opacities] = [self.colors.clone(), self.opacities.clone()];
        let mut index = 0;
        while index < colors.keys.len().max(opacities.keys.len()) {
            let [own, other] =
                [&colors, &opacities].map(|lane| lane.keys.get(index).map_or(f32::INFINITY, |key| key.at));
            if own < other {
                opacities.split(own, color_at(&opacities, own));
            } else if other < own {
                colors.split(other, color_at(&colors, other));
            }
            index += 1;
        }
        let key = |index: usize| {
            let (color, opacity) = (colors.keys[index], opacities.keys[index]);
            let is_steady =
                |lane: &Curve<Color>| lane.keys.get(index + 1).is_none_or(|next| next.value == lane.keys[index].value);
            let is_by_opacity = is_steady(&colors) && (!is_steady(&opacities) || color.ease == Ease::Linear);
            CurveKey {
                value: Color { a: opacity.value.a, ..color.value },
                ..if is_by_opacity { opacity } else { color }
            }
        };
        Curve { keys: (0..colors.keys.len()).map(key).collect() }
    }
}

/// The `part` of each key, without the inner keys that change nothing in it.
fn needed_keys(gradient: &Curve<Color>, part: fn(Color) -> Color) -> Curve<Color> {
    let mut lane =
        Curve { keys: gradient.keys.iter().map(|key| CurveKey { value: part(key.value), ..*key }).collect() };
    for index in (1..lane.keys.len().saturating_sub(1)).rev() {
        let [before, key, after] = [index - 1, index, index + 1].map(|index| lane.keys[index]);
        let straight = color_at(&Curve { keys: vec![before, after] }, key.at).to_bytes();
        let is_on_the_way = straight.into_iter().zip(key.value.to_bytes()).all(|(one, other)| one.abs_diff(other) <= 1);
        if is_on_the_way && (before.value == after.value || [before.ease, key.ease] == [Ease::Linear; 2]) {
            lane.keys.remove(index);
        }
    }
    lane
}

/// Returns whether it changed.
pub fn show(ui: &mut Ui, gradient: &mut Curve<Color>, context: CurveContext<'_>) -> bool {
    let CurveContext { field, selection, playhead } = context;
    let before = gradient.clone();
    if let [only] = &mut gradient.keys[..] {
        color::field(ui, &mut only.value, &field.name);
        if widgets::plus(ui, field, ANIMATE).clicked() {
            *gradient = Curve::even([only.value, Color { a: 0.0, ..only.value }]);
        }
        return *gradient != before;
    }
    // A key that has only just been added changes nothing yet, so the lanes are remembered.
    let memory = ui.scope_id().with("lanes");
    let known = ui.data(|data| data.get_temp::<(Curve<Color>, Lanes)>(memory)).filter(|(own, _)| own == gradient);
    let shown = known.map_or_else(|| Lanes::of(gradient), |(_, lanes)| lanes);
    let mut lanes = shown.clone();

    let editor = ui.vertical(|ui| {
        let (_, room) = ui.allocate_space(vec2(ui.available_width().max(40.0), BAR_HEIGHT + 2.0 * LANE_HEIGHT));
        let whole = room.shrink2(vec2(7.0, 0.0));
        let bar = whole.shrink2(vec2(0.0, LANE_HEIGHT));
        paint(ui, bar, gradient);
        paint_playhead(ui, bar, playhead);
        let (upper, lower) = whole.split_top_bottom_at_fraction(0.5);
        let opacity = Field { unit: units::FRACTION, ..field.part("opacity") };
        let [upper, lower] = [(upper, &opacity), (lower, field)].map(|(rect, field)| {
            ui.interact(rect, memory.with(&field.name), Sense::CLICK).named(&field.name).on_hover_text(HINT)
        });
        let mut opacities = Lane { strip: &upper, curve: &mut lanes.opacities, field: opacity, between: color_at };
        let mut colors = Lane { strip: &lower, curve: &mut lanes.colors, field: field.clone(), between: color_at };
        let [above, below] = [bar.top() - LANE_HEIGHT / 2.0, bar.bottom() + LANE_HEIGHT / 2.0];
        opacities.handles(ui, selection, |it| (above, Color32::from_gray(it.to_bytes()[3])), |_, _| {});
        colors.handles(ui, selection, |it| (below, color::for_egui(*it)), |_, _| {});
        if selection.index_on(upper.id).is_some() {
            opacities.row(ui, selection, |ui, value, field| {
                let mut shown = (value.a * 100.0).round() / 100.0;
                if number::prefixed(ui, &mut shown, field, "opacity ").changed() {
                    *value = Color::from_bytes(Color { a: shown.clamp(0.0, 1.0), ..*value }.to_bytes());
                }
            });
        } else {
            colors.row(ui, selection, |ui, value, field| _ = color::field(ui, value, &field.name));
        }
        [upper.id, lower.id]
    });
    selection.follow_presses(ui, &editor.inner, editor.response.rect);

    // An opacity that is picked or typed with a colour gets a key of its own.
    for key in lanes.colors.keys.iter_mut().filter(|key| key.value.a != 1.0) {
        let own = lanes.opacities.keys.iter().position(|other| other.at == key.at);
        let index = own.unwrap_or_else(|| lanes.opacities.split(key.at, Color::WHITE));
        lanes.opacities.keys[index].value.a = std::mem::replace(&mut key.value.a, 1.0);
    }
    if (&lanes.colors, &lanes.opacities) != (&shown.colors, &shown.opacities) {
        *gradient = lanes.joined();
        ui.data_mut(|data| data.insert_temp(memory, (gradient.clone(), lanes)));
    }
    *gradient != before
}

/// The upper half shows the opacity, and the lower half the colour alone.
fn paint(ui: &Ui, bar: Rect, gradient: &Curve<Color>) {
    let (upper, lower) = bar.split_top_bottom_at_fraction(0.5);
    color::paint_chequers(ui.painter(), upper);
    for step in (0..bar.width() as u16).step_by(2).map(f32::from) {
        let color = color_at(gradient, step / bar.width());
        for (half, color) in [(upper, color), (lower, Color { a: 1.0, ..color })] {
            let slice = Rect::from_min_size(half.min + vec2(step, 0.0), vec2(2.0, half.height()));
            ui.painter().rect_filled(slice, 0.0, color::for_egui(color));
        }
    }
}
