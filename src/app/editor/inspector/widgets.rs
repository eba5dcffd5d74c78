//! The panel's controls for words and for lists of values. Each returns whether it changed its value.

use super::color;
use super::number::{self, Field};
use crate::{Aspect, Color, limits};
use egui::accesskit::Role;
use egui::{ComboBox, Key, Response, TextEdit, Ui, WidgetInfo};
use std::sync::Arc;

pub const TEXT_WIDTH: f32 = 170.0;

/// For a control that is painted by hand, which egui knows nothing of.
pub trait Named {
    /// Gives it a name and a place, for screen readers and tests.
    fn named(self, name: impl ToString) -> Self;
}

impl Named for Response {
    fn named(self, name: impl ToString) -> Self {
        self.widget_info(|| WidgetInfo::labeled(Role::Button, self.enabled(), name.to_string()));
        self
    }
}

pub fn aspect(ui: &mut Ui, aspect: &mut Aspect, field: &Field) -> bool {
    let mut is_the_textures = *aspect == Aspect::Texture;
    if ui.checkbox(&mut is_the_textures, "the texture's").changed() {
        *aspect = if is_the_textures { Aspect::Texture } else { Aspect::Ratio(1.0) };
        return true;
    }
    if let Aspect::Ratio(ratio) = aspect { number::field(ui, ratio, field).changed() } else { false }
}

pub fn points(ui: &mut Ui, shared: &mut Arc<[[f32; 3]]>, field: &Field) -> bool {
    let mut points = shared.to_vec();
    ui.vertical(|ui| {
        let height = ui.spacing().interact_size.y;
        egui::ScrollArea::vertical().max_height(160.0).show_rows(ui, height, points.len(), |ui, rows| {
            for row in rows {
                number::vector(ui, &mut points[row], &field.part(row + 1));
            }
        });
        ui.horizontal(|ui| {
            if points.len() < limits::POINTS && plus(ui, field, "Add a point").clicked() {
                points.push(points.last().copied().unwrap_or_default());
            }
            if points.len() > 2 && cross(ui, field).clicked() {
                points.pop();
            }
        });
    });
    let before = std::mem::replace(shared, points.into());
    *shared != before
}

pub fn plus(ui: &mut Ui, field: &Field, help: &str) -> Response {
    ui.small_button("+").accessible_name(field.part("add").name).on_hover_text(help)
}

pub fn cross(ui: &mut Ui, field: &Field) -> Response {
    ui.small_button("×").accessible_name(field.part("remove").name).on_hover_text("Remove")
}

pub fn palette(ui: &mut Ui, colors: &mut Vec<Color>, field: &Field) -> bool {
    let before = colors.clone();
    ui.vertical(|ui| {
        let mut number = 0;
        colors.retain_mut(|each| {
            number += 1;
            let field = field.part(number);
            let row = ui.horizontal(|ui| {
                color::field(ui, each, &field.name);
                cross(ui, &field).clicked()
            });
            !row.inner
        });
        if colors.len() < limits::KEYS && plus(ui, field, "Add a colour").clicked() {
            colors.push(colors.last().copied().unwrap_or(Color::WHITE));
        }
    });
    *colors != before
}

/// The text counts once it is entered, not at each letter. A click selects it all, and Esc leaves it as it was.
pub fn text(ui: &mut Ui, value: &mut String, name: &str, width: f32) -> bool {
    let id = ui.next_auto_id().with("text");
    let begun = ui
        .data_mut(|data| data.remove_temp::<String>(id))
        .filter(|_| ui.memory(|it| it.has_focus(id) || it.had_focus_last_frame(id)));
    let is_fresh = begun.is_none();
    let mut typed = begun.unwrap_or_else(|| value.clone());
    let response = ui.add(TextEdit::singleline(&mut typed).id(id).desired_width(width)).accessible_name(name);
    if response.has_focus() {
        if is_fresh && typed == *value {
            select_all(&response);
        }
        ui.data_mut(|data| data.insert_temp(id, typed));
        return false;
    }
    let is_entered = response.lost_focus() && !ui.input(|input| input.key_pressed(Key::Escape));
    is_entered && std::mem::replace(value, typed) != *value
}

/// Of a text field.
pub fn select_all(field: &Response) {
    use egui::text::{CCursor, CCursorRange};
    let mut state = TextEdit::load_state(&field.ctx, field.id).unwrap_or_default();
    state.cursor.set_char_range(Some(CCursorRange::two(CCursor::default(), CCursor::new(usize::from(u16::MAX)))));
    state.store(&field.ctx, field.id);
}

/// The index of the word that was picked.
pub fn pick(ui: &mut Ui, chosen: &str, words: &[impl AsRef<str>], name: &str) -> Option<usize> {
    let list = |ui: &mut Ui| {
        let clicks: Vec<bool> =
            words.iter().map(|word| ui.selectable_label(word.as_ref() == chosen, word.as_ref()).clicked()).collect();
        clicks.iter().position(|&clicked| clicked)
    };
    let menu = ComboBox::from_id_salt(name).selected_text(chosen).width(60.0).height(600.0).show_ui(ui, list);
    menu.response.accessible_name(name);
    menu.inner.flatten()
}

/// The two texts stand for no name being chosen, and for none being `known`.
pub fn names(
    ui: &mut Ui,
    chosen: &mut Vec<String>,
    known: impl FnOnce() -> Vec<String>,
    [none_chosen, none_known]: [&str; 2],
    name: &str,
) -> bool {
    let before = chosen.clone();
    let summary = if before.is_empty() { none_chosen.into() } else { before.join(", ") };
    let menu = ComboBox::from_id_salt("names").selected_text(summary).width(TEXT_WIDTH).truncate().show_ui(ui, |ui| {
        let known = known();
        if known.is_empty() {
            ui.label(none_known);
        }
        for other in &known {
            let is_same = |name: &String| name == other || !known.contains(name) && name.eq_ignore_ascii_case(other);
            let mut is_ticked = chosen.iter().any(is_same);
            if ui.checkbox(&mut is_ticked, other).accessible_name(format!("{name} {other}")).changed() {
                chosen.retain(|name| !is_same(name));
                chosen.extend(is_ticked.then(|| other.clone()));
            }
        }
    });
    menu.response.accessible_name(name);
    *chosen != before
}

/// The least of 1, 2 or 5 times a power of ten that is no less than `least`.
pub fn round_step(least: f64) -> f64 {
    let power = 10_f64.powf(least.log10().floor());
    [1.0, 2.0, 5.0].into_iter().map(|factor| factor * power).find(|step| *step >= least).unwrap_or(10.0 * power)
}
