//! The panel's controls for single values. Each returns whether it changed its value.

use crate::settings::units::Unit;
use crate::{Aspect, Color, Mesh, Texture, limits};
use egui::emath::Numeric;
use egui::{ColorImage, ComboBox, DragValue, Slider, SliderClamping, TextureHandle, Ui, vec2};

/// The slider spans the usual values. Its number can be dragged or typed past them.
pub fn slider<T: Numeric>(ui: &mut Ui, value: &mut T, unit: &Unit) -> bool {
    let least = *unit.usual.start();
    let most = *unit.usual.end();
    let slider = Slider::new(value, T::from_f64(least)..=T::from_f64(most)).clamping(SliderClamping::Never);
    let slider = slider.logarithmic(least >= 0.0 && most >= 1000.0).smallest_positive(1.0);
    let is_changed = ui.add(slider.update_while_editing(false)).changed();
    if is_changed {
        *value = T::from_f64(value.to_f64().clamp(*unit.allowed.start(), *unit.allowed.end()));
    }
    is_changed
}

pub fn numbers(ui: &mut Ui, values: &mut [f32], unit: &Unit) -> bool {
    let speed = (unit.usual.end() - unit.usual.start()) / 500.0;
    let mut is_changed = false;
    for value in values {
        is_changed |= ui.add(DragValue::new(value).speed(speed).range(unit.allowed.clone())).changed();
    }
    is_changed
}

pub fn aspect(ui: &mut Ui, aspect: &mut Aspect, unit: &Unit) -> bool {
    let mut is_the_textures = *aspect == Aspect::Texture;
    if ui.checkbox(&mut is_the_textures, "texture").changed() {
        *aspect = if is_the_textures { Aspect::Texture } else { Aspect::Ratio(1.0) };
        return true;
    }
    if let Aspect::Ratio(ratio) = aspect { numbers(ui, std::slice::from_mut(ratio), unit) } else { false }
}

pub fn points(ui: &mut Ui, points: &mut Vec<[f32; 3]>, unit: &Unit) -> bool {
    let before = points.clone();
    ui.vertical(|ui| {
        let height = ui.spacing().interact_size.y;
        egui::ScrollArea::vertical().max_height(160.0).show_rows(ui, height, points.len(), |ui, rows| {
            for point in &mut points[rows] {
                ui.horizontal(|ui| numbers(ui, point, unit));
            }
        });
        ui.horizontal(|ui| grow_or_shrink(ui, points, [0.0; 3], limits::POINTS));
    });
    *points != before
}

fn grow_or_shrink<T: Copy>(ui: &mut Ui, items: &mut Vec<T>, first: T, most: usize) {
    if items.len() < most && ui.small_button("+").clicked() {
        items.push(items.last().copied().unwrap_or(first));
    }
    if !items.is_empty() && ui.small_button("−").clicked() {
        items.pop();
    }
}

pub fn color(ui: &mut Ui, color: &mut Color) -> bool {
    let mut bytes = color.to_bytes();
    // egui's own button would premultiply, and so lose the colour of a key that is wholly transparent.
    let id = ui.next_auto_id();
    let remembered = ui.data(|data| data.get_temp::<egui::ecolor::Hsva>(id));
    let fresh = egui::ecolor::Hsva { a: color.a, ..egui::ecolor::Hsva::from_srgb([bytes[0], bytes[1], bytes[2]]) };
    let mut hsva = remembered.filter(|hsva| hsva.to_srgba_unmultiplied() == bytes).unwrap_or(fresh);
    let is_changed =
        egui::color_picker::color_edit_button_hsva(ui, &mut hsva, egui::color_picker::Alpha::OnlyBlend).changed();
    if is_changed {
        bytes = hsva.to_srgba_unmultiplied();
        *color = Color::from_bytes(bytes);
        ui.data_mut(|data| data.insert_temp(id, hsva));
    }
    is_changed
}

pub fn palette(ui: &mut Ui, colors: &mut Vec<Color>) -> bool {
    let before = colors.clone();
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().interact_size.x = 20.0;
        colors.iter_mut().for_each(|each| _ = color(ui, each));
        grow_or_shrink(ui, colors, Color::WHITE, limits::KEYS);
    });
    *colors != before
}

/// The text counts once it is entered, not at each letter.
pub fn text(ui: &mut Ui, value: &mut String) -> bool {
    let id = ui.next_auto_id().with("typed");
    let mut typed = ui.data_mut(|data| data.remove_temp::<String>(id)).unwrap_or_else(|| value.clone());
    let response = ui.add(egui::TextEdit::singleline(&mut typed).desired_width(160.0));
    if response.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, typed));
        return false;
    }
    response.lost_focus() && std::mem::replace(value, typed) != *value
}

/// The index of the word that was picked.
pub fn pick(ui: &mut Ui, chosen: &str, words: &[impl AsRef<str>]) -> Option<usize> {
    let list = |ui: &mut Ui| {
        let clicks: Vec<bool> =
            words.iter().map(|word| ui.selectable_label(word.as_ref() == chosen, word.as_ref()).clicked()).collect();
        clicks.iter().position(|&clicked| clicked)
    };
    ComboBox::from_id_salt("pick").selected_text(chosen).height(600.0).show_ui(ui, list).inner.flatten()
}

pub fn names(ui: &mut Ui, chosen: &mut Vec<String>, known: &[String]) -> bool {
    let before = chosen.clone();
    ComboBox::from_id_salt("names").selected_text(before.join(", ")).truncate().show_ui(ui, |ui| {
        for name in known {
            match ui.checkbox(&mut chosen.contains(name), name).changed() {
                true if chosen.contains(name) => chosen.retain(|other| other != name),
                true => chosen.push(name.clone()),
                false => {}
            }
        }
    });
    *chosen != before
}

/// The new name, of a built-in mesh or a file.
pub fn mesh(ui: &mut Ui, name: &str) -> Option<String> {
    let mut name = name.to_owned();
    let is_typed = text(ui, &mut name);
    let picked = ui.menu_button("…", |ui| Mesh::builtin_names().filter(|mesh| ui.button(*mesh).clicked()).last());
    picked.inner.flatten().map(String::from).or(is_typed.then_some(name))
}

/// The new name, of a built-in texture or a file.
pub fn texture(ui: &mut Ui, name: &str) -> Option<String> {
    let mut name = name.to_owned();
    let mut is_changed = false;
    ui.vertical(|ui| {
        is_changed = text(ui, &mut name);
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing = vec2(1.0, 1.0);
            ui.spacing_mut().button_padding = vec2(1.0, 1.0);
            for builtin in Texture::builtin_names() {
                let Some(thumbnail) = thumbnail(ui, builtin) else { continue };
                let picture = egui::Image::new(&thumbnail).fit_to_exact_size(vec2(30.0, 30.0));
                if ui.add(egui::Button::image(picture).selected(name == builtin)).on_hover_text(builtin).clicked() {
                    name = builtin.into();
                    is_changed = true;
                }
            }
        });
    });
    is_changed.then_some(name)
}

fn thumbnail(ui: &Ui, name: &'static str) -> Option<TextureHandle> {
    let id = egui::Id::unique(("thumbnail", name));
    ui.data(|data| data.get_temp(id)).or_else(|| {
        let small = image::imageops::thumbnail(&Texture::builtin(name).ok()?.pixels(Default::default()), 64, 64);
        let handle =
            ui.ctx().load_texture(name, ColorImage::from_rgba_unmultiplied([64, 64], &small), Default::default());
        ui.data_mut(|data| data.insert_temp(id, handle.clone()));
        Some(handle)
    })
}
