//! Looks that are allowed, but that will probably not appear as their author hopes.

use super::Scene;
use super::tree::Node;
use crate::draw::needs::TargetNeeds;
use crate::settings::check::SettingError;
use crate::{Aspect, Blend, Facing, Look, Mesh, SystemSettings, Texture};
use image::Rgba;
use std::collections::HashSet;

/// Fainter than this, a particle has only a few steps of 8 bits, and they show as bands.
const FAINT: f32 = 6.5 / 255.0;
/// About so many of a texture's pixels are looked at.
const SAMPLES: usize = 1 << 14;

/// `written` is the system's table in the file. A key that the file gives is taken to be meant.
pub(super) fn doubts(system: &SystemSettings, written: &Node, scene: &Scene) -> impl Iterator<Item = SettingError> {
    let look = &system.look;
    let gives = |key: &str| written.get("look").and_then(|look| look.get(key)).is_some();
    let is_flat = look.mesh.is_none();
    let is_unread = is_flat && gives("texture") && !gives("texture_mode") && look.texture_mode == Default::default();
    let [width, height] = look.cell_size();
    let is_oblong = 4 * width.max(height) >= 5 * width.min(height);
    let is_square = look.aspect == Aspect::Ratio(1.0) && look.ribbon.is_none() && look.stretch == 0.0;
    let is_faint =
        look.color.keys.iter().all(|key| key.value.a < FAINT) && look.color.keys.iter().any(|key| key.value.a > 0.0);
    [
        (is_flat && gives("texture") && !gives("aspect") && is_square && is_oblong).then(|| {
            SettingError::new(
                "texture",
                format!("is {width}x{height}, and is drawn square; aspect = \"texture\" keeps its shape"),
            )
        }),
        (is_unread && seems_premultiplied(&look.texture)).then(|| {
            SettingError::new(
                "texture",
                "seems premultiplied, which gives it a dark rim; try texture_mode = \"premultiplied\"",
            )
        }),
        (is_unread && is_on_black(look)).then(|| {
            SettingError::new("texture", "is on black, which will show as a square; try texture_mode = \"glow\"")
        }),
        (is_flat && gives("color") && is_faint && !TargetNeeds::of_scene(scene).wants_floats()).then(|| {
            SettingError::new(
                "color",
                "is so faint that 8 bits round it into bands; put precision = \"high\" at the top",
            )
        }),
        (gives("texture") && !is_flat)
            .then(|| SettingError::new("texture", "does nothing to a mesh, which `mesh_texture` wraps")),
        (gives("axis") && matches!(look.facing, Facing::Camera | Facing::Velocity))
            .then(|| SettingError::new("axis", "does nothing without facing = \"axis\" or \"fixed\"")),
        (gives("normal_map") && look.normal_map.is_some() && !look.lit)
            .then(|| SettingError::new("normal_map", "does nothing without lit = true")),
    ]
    .into_iter()
    .flatten()
    .map(|doubt| doubt.under("look"))
}

/// What the scene's meshes leave out. Each is told of once.
pub(super) fn about_meshes(scene: &Scene) -> Vec<SettingError> {
    let mut told = HashSet::new();
    let mut warnings = |mesh: &Option<Mesh>| -> Vec<SettingError> {
        let new = mesh.iter().filter(|&mesh| told.insert(mesh.name.clone()));
        new.flat_map(Mesh::warnings).map(|warning| SettingError::new("mesh", warning)).collect()
    };
    let mut all = Vec::new();
    for (index, object) in scene.objects.iter().enumerate() {
        all.extend(warnings(&object.mesh).into_iter().map(|warning| warning.in_item("object", index)));
    }
    for (index, system) in scene.systems.iter().enumerate() {
        all.extend(
            warnings(&system.look.mesh).into_iter().map(|warning| warning.under("look").in_item("system", index)),
        );
    }
    all
}

fn brightest(Rgba([r, g, b, _]): &Rgba<u8>) -> u8 {
    *r.max(g).max(b)
}

/// No pixel is brighter than it is opaque, and those that are partly clear come near that.
fn seems_premultiplied(texture: &Texture) -> bool {
    let picture = &texture.data.picture;
    let pixels = || picture.pixels().step_by((picture.pixels().len() / SAMPLES) | 1);
    let partial = || pixels().filter(|pixel| (16..240).contains(&pixel[3]));
    let bright = partial().filter(|pixel| brightest(pixel) >= pixel[3] / 2).count();
    pixels().all(|pixel| brightest(pixel) <= pixel[3].saturating_add(1)) && 2 * bright > partial().count()
}

fn is_on_black(look: &Look) -> bool {
    let data = &look.texture.data;
    let [right, bottom] = look.texture.size().map(|side| side - 1);
    let corners = [(0, 0), (right, 0), (0, bottom), (right, bottom)];
    look.blend != Blend::Add
        && data.is_opaque
        && !data.is_grey
        && corners.iter().all(|&at| brightest(&data.picture[at]) < 12)
}
