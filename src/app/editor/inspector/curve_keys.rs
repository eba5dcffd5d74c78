//! What the editors of curves and of gradients share: keys that are selected, dragged, added, typed and removed.

use super::number::{self, Field};
use super::widgets::{self, Named};
use crate::app::editor::theme::ACCENT;
use crate::settings::keys::Choice;
use crate::settings::units;
use crate::{Curve, CurveKey, limits};
use egui::{Color32, Id, Popup, Rect, Response, Sense, Ui, pos2, remap_clamp, vec2};

pub const HINT: &str = "From birth to death. Drag a key, double-click to add one, and press Delete to remove it.";

/// The one key that is selected, of all curves.
#[derive(Default)]
pub struct KeySelection {
    /// Its strip, and its index.
    key: Option<(Id, usize)>,
    /// Whether its editor has been shown in this frame.
    is_shown: bool,
    is_doomed: bool,
}

impl KeySelection {
    /// Returns whether there was one.
    pub fn clear(&mut self) -> bool {
        std::mem::take(self).key.is_some()
    }

    /// Has it removed when it is next shown. Returns whether there is one.
    pub fn remove(&mut self) -> bool {
        self.is_doomed = self.key.is_some();
        self.is_doomed
    }

    /// A key that is not shown is not selected.
    pub fn end_frame(&mut self) {
        if !std::mem::take(&mut self.is_shown) {
            self.clear();
        }
    }

    pub fn index_on(&self, strip: Id) -> Option<usize> {
        self.key.filter(|(own, _)| *own == strip).map(|(_, index)| index)
    }

    /// A press outside an `editor` lets go of a key on its `strips`.
    pub fn follow_presses(&mut self, ui: &Ui, strips: &[Id], editor: Rect) {
        let pressed = ui.input(|input| input.pointer.press_origin().filter(|_| input.pointer.any_pressed()));
        let is_outside = pressed.is_some_and(|place| !editor.contains(place)) && !Popup::is_any_open(ui.ctx());
        self.key.take_if(|(own, _)| is_outside && strips.contains(own));
    }
}

/// What an editor of a curve is given beside the curve.
pub struct CurveContext<'a> {
    pub field: &'a Field,
    pub selection: &'a mut KeySelection,
    /// How far through its life the layer's first particle is.
    pub playhead: Option<f32>,
}

pub fn three_digits(exact: f32) -> f32 {
    format!("{exact:.2e}").parse().unwrap_or(exact)
}

fn hundredths(share: f32) -> f32 {
    (share * 100.0).round() / 100.0
}

pub fn paint_playhead(ui: &Ui, rect: Rect, playhead: Option<f32>) {
    playhead
        .inspect(|&at| _ = ui.painter().vline(rect.x_range().min + at * rect.width(), rect.y_range(), (1.0, ACCENT)));
}

/// A curve's keys, on the strip that they are dragged on.
pub struct Lane<'a, T> {
    pub strip: &'a Response,
    pub curve: &'a mut Curve<T>,
    pub field: Field,
    /// Gives a new key its value.
    pub between: fn(&Curve<T>, f32) -> T,
}

impl<T: Clone> Lane<'_, T> {
    /// The times between which a key may move.
    fn room(&self, index: usize) -> [f32; 2] {
        let keys = &self.curve.keys;
        [index.checked_sub(1).map_or(0.0, |before| keys[before].at), keys.get(index + 1).map_or(1.0, |after| after.at)]
    }

    fn add(&mut self, at: f32, selection: &mut KeySelection) {
        if self.curve.keys.len() < limits::KEYS {
            selection.key = Some((self.strip.id, self.curve.split(at, (self.between)(self.curve, at))));
            selection.is_shown = true;
        }
    }

    fn remove(&mut self, index: usize, selection: &mut KeySelection) {
        if self.curve.keys.len() > 1 && index < self.curve.keys.len() {
            let removed = self.curve.keys.remove(index);
            // The two parts of an ease become one again.
            let before = index.checked_sub(1).map(|before| &mut self.curve.keys[before]);
            if let Some(before) = before.filter(|it| it.ease == removed.ease && it.part[1] == removed.part[0]) {
                before.part[1] = removed.part[1];
            }
            selection.clear();
        }
        selection.is_doomed = false;
    }

    /// `look` gives a key's height and its colour, and `lift` follows a drag up or down.
    pub fn handles(
        &mut self,
        ui: &Ui,
        selection: &mut KeySelection,
        look: impl Fn(&T) -> (f32, Color32),
        lift: impl Fn(&mut T, f32),
    ) {
        let Response { rect, id, .. } = *self.strip;
        let share = |x: f32| hundredths(remap_clamp(x, rect.x_range(), 0.0..=1.0));
        let mut removed = selection.index_on(id).filter(|_| selection.is_doomed);
        for index in 0..self.curve.keys.len() {
            let [earliest, latest] = self.room(index);
            let key = &mut self.curve.keys[index];
            let (height, color) = look(&key.value);
            let centre = pos2(rect.left() + key.at * rect.width(), height);
            let grip = Rect::from_center_size(centre, vec2(14.0, 14.0));
            let handle = ui.interact(grip, id.with(index), Sense::CLICK | Sense::DRAG);
            let handle = handle.named(format!("{} key {}", self.field.name, index + 1));
            if handle.clicked() || handle.dragged() {
                selection.key = Some((id, index));
            }
            if let Some(pointer) = handle.interact_pointer_pos().filter(|_| handle.dragged()) {
                key.at = share(pointer.x).clamp(earliest, latest);
                lift(&mut key.value, pointer.y);
            }
            removed = removed.or(handle.secondary_clicked().then_some(index));
            let rim = if selection.index_on(id) == Some(index) { (2.5, ACCENT) } else { (1.0, Color32::GRAY) };
            ui.painter().circle(centre, if handle.hovered() { 6.0 } else { 5.0 }, color, rim);
        }
        selection.is_shown |= selection.index_on(id).is_some();
        removed.into_iter().for_each(|index| self.remove(index, selection));
        if let Some(pointer) = self.strip.interact_pointer_pos().filter(|_| self.strip.double_clicked()) {
            self.add(share(pointer.x), selection);
        }
    }

    /// The time, the value and the ease of the selected key, or else of the first.
    pub fn row(&mut self, ui: &mut Ui, selection: &mut KeySelection, control: impl FnOnce(&mut Ui, &mut T, &Field)) {
        let index = selection.index_on(self.strip.id).unwrap_or(0).min(self.curve.keys.len() - 1);
        let ([earliest, latest], field) = (self.room(index), self.field.part(index + 1));
        ui.horizontal_wrapped(|ui| {
            let key = &mut self.curve.keys[index];
            // A third in full would take much of the row.
            let shown = if three_digits(key.at) == key.at { key.at } else { hundredths(key.at) };
            let mut at = shown;
            let time = Field { unit: units::FRACTION, ..field.part("at") };
            number::prefixed(ui, &mut at, &time, "at ").on_hover_text("When, as a share of the life");
            if at != shown {
                key.at = at.clamp(earliest, latest.max(earliest));
            }
            control(ui, &mut key.value, &field);
            if let Some(chosen) = widgets::pick(ui, key.ease.word(), key.ease.words(), &field.part("ease").name) {
                key.ease.choose(chosen);
                key.part = CurveKey::<T>::WHOLE;
            }
            if widgets::plus(ui, &self.field, "Add a key").clicked() {
                let times: Vec<f32> =
                    [0.0].into_iter().chain(self.curve.keys.iter().map(|it| it.at)).chain([1.0]).collect();
                let widest = times.array_windows().max_by(|[a, b], [c, d]| (b - a).total_cmp(&(d - c)));
                self.add(widest.map_or(0.5, |[from, to]| hundredths((from + to) / 2.0)), selection);
            }
            if widgets::cross(ui, &field).clicked() {
                self.remove(index, selection);
            }
        });
    }
}
