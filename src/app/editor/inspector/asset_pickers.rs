//! The panel's controls for a texture and for a mesh: one of the built-in ones, a file, or a spun profile.

use super::number::{self, Field};
use super::widgets::{self, TEXT_WIDTH};
use crate::asset::Profile;
use crate::settings::units::{self, Unit};
use crate::{Mesh, Texture, limits};
use egui::{Button, ColorImage, Image, Popup, PopupCloseBehavior, TextureHandle, Ui, vec2};
use std::sync::Arc;

const THUMBNAIL_PIXELS: u32 = 64;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum AssetKind {
    Texture,
    Mesh,
}

pub enum AssetChoice {
    /// A built-in name, or a path.
    Named(String),
    Spun(Profile),
    /// The user wants to look for a file.
    Browse(AssetKind),
}

pub fn mesh(ui: &mut Ui, mesh: &Mesh, field: &Field) -> Option<AssetChoice> {
    let builtins = |ui: &mut Ui| {
        let is_clicked = |builtin: &&str| ui.selectable_label(**builtin == *mesh.name, *builtin).clicked();
        let builtin = Mesh::builtin_names().filter(is_clicked).last();
        let is_spun = ui.selectable_label(mesh.data.profile.is_some(), "spun profile").clicked();
        let funnel = || AssetChoice::Spun(Profile::whole([[0.3, 0.0], [0.5, 1.0], [1.0, 2.0]]));
        builtin.map(named).or(is_spun.then(funnel))
    };
    let controls = ui.vertical(|ui| {
        let chosen = menu(ui, Button::new(&*mesh.name), &field.name, &mesh.name, AssetKind::Mesh, builtins);
        chosen.or(mesh.data.profile.as_ref().and_then(|own| profile(ui, own, field)).map(AssetChoice::Spun))
    });
    controls.inner
}

fn named(builtin: &str) -> AssetChoice {
    AssetChoice::Named(builtin.into())
}

/// A row with the radius and the y of each point, and one with the arc. Returns the profile if that was changed.
fn profile(ui: &mut Ui, before: &Profile, field: &Field) -> Option<Profile> {
    let mut profile = before.clone();
    let points = &mut profile.points;
    for (index, point) in points.iter_mut().enumerate() {
        number::vector(ui, point, &Field { unit: units::PIVOT, ..field.part(index + 1) });
    }
    ui.horizontal(|ui| {
        if points.len() < limits::PROFILE && widgets::plus(ui, field, "Add a point: a radius and a y").clicked() {
            points.extend(points.last().map(|&[radius, y]| [radius, y + 0.5]));
        }
        if points.len() > 2 && widgets::cross(ui, field).clicked() {
            points.pop();
        }
        ui.weak("arc");
        let unit = Unit { allowed: 1.0..=360.0, usual: 1.0..=360.0, ..units::ANGLE };
        number::field(ui, &mut profile.arc, &Field { unit, ..field.part("arc") });
    });
    (profile != *before).then_some(profile)
}

pub fn texture(ui: &mut Ui, texture: &Texture, name: &str) -> Option<AssetChoice> {
    let button = Button::new((thumbnail(ui, texture, 28.0), &*texture.name));
    menu(ui, button, name, &texture.name, AssetKind::Texture, |ui| {
        let is_clicked = |builtin: &&str| {
            let button =
                Button::image(thumbnail(ui, &Texture::named(builtin), 44.0)).selected(**builtin == *texture.name);
            ui.add(button).accessible_name(format!("texture {builtin}")).on_hover_text(*builtin).clicked()
        };
        let suits = |builtin: &&str| builtin.ends_with("-normals") == name.ends_with("normal_map");
        Texture::builtin_names().filter(suits).filter(is_clicked).last().map(named)
    })
}

fn menu(
    ui: &mut Ui,
    button: Button<'_>,
    name: &str,
    chosen: &str,
    kind: AssetKind,
    builtins: impl FnOnce(&mut Ui) -> Option<AssetChoice>,
) -> Option<AssetChoice> {
    let button = ui.add(button.truncate().min_size(vec2(TEXT_WIDTH, 0.0))).accessible_name(name);
    let popup = Popup::menu(&button).close_behavior(PopupCloseBehavior::CloseOnClickOutside).show(|ui| {
        ui.set_width(330.0);
        let mut choice = ui.horizontal_wrapped(builtins).inner;
        ui.separator();
        ui.horizontal(|ui| {
            let mut typed = chosen.to_owned();
            if widgets::text(ui, &mut typed, &format!("{name} name"), 220.0) {
                choice = Some(AssetChoice::Named(typed));
            }
            if ui.add(Button::new("From a file…").fill(ui.visuals().widgets.hovered.bg_fill)).clicked() {
                choice = Some(AssetChoice::Browse(kind));
            }
        });
        choice.inspect(|_| ui.close())
    });
    popup?.inner
}

fn thumbnail(ui: &Ui, texture: &Texture, side: f32) -> Image<'static> {
    let id = egui::Id::unique(("thumbnail", &texture.name));
    let known = ui.data(|data| data.get_temp::<(Texture, TextureHandle)>(id));
    let handle = known.filter(|(shown, _)| Arc::ptr_eq(&shown.data, &texture.data)).map(|(_, handle)| handle);
    let handle = handle.unwrap_or_else(|| {
        let small = image::imageops::thumbnail(&texture.pixels(Default::default()), THUMBNAIL_PIXELS, THUMBNAIL_PIXELS);
        let picture = ColorImage::from_rgba_unmultiplied([THUMBNAIL_PIXELS as usize; 2], &small);
        let handle = ui.ctx().load_texture(&*texture.name, picture, Default::default());
        ui.data_mut(|data| data.insert_temp(id, (texture.clone(), handle.clone())));
        handle
    });
    let [width, height] = texture.size().map(|pixels| pixels as f32);
    Image::new(&handle).maintain_aspect_ratio(false).fit_to_exact_size(vec2(width, height) * side / width.max(height))
}
