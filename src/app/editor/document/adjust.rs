//! Recolours, scales or speeds up some layers or a whole effect. Which keys change, and how, follows from their units.

use super::paths::{in_item, in_system, switched_on, under};
use super::rewrite::KeyEdit;
use super::written::WrittenKeys;
use crate::scene::literal;
use crate::settings::check::Step::{self, Index, Key};
use crate::settings::keys::{Otherwise, Table, ValueMut};
use crate::settings::units::Unit;
use crate::{Color, Scene};
use egui::ecolor::{hsv_from_rgb, rgb_from_hsv};
use std::f32::consts::TAU;
use std::rc::Rc;

/// Of the colour that a grey layer gets.
const SATURATION: f32 = 0.75;

#[derive(Clone, Copy, Debug)]
pub enum Adjustment {
    /// Turns all hues alike, until their mean is this one, from 0 to 1.
    Hue(f32),
    Scale(f32),
    Speed(f32),
}

/// What is adjusted, as it was before the drag began. So going back gives the very same values.
pub struct Adjustable {
    scene: Scene,
    written: Rc<WrittenKeys>,
    /// None for the whole effect.
    layers: Option<Vec<usize>>,
}

/// A value, with what is known of its key.
struct Found<'a> {
    path: Vec<Step>,
    value: ValueMut<'a>,
    unit: &'a Unit,
    /// Whether its table is a shape or a collider that is a mesh, and so has its size in its `scale`.
    is_of_mesh: bool,
}

impl super::Document {
    pub fn adjustable(&self, layers: Option<Vec<usize>>) -> Adjustable {
        Adjustable { scene: self.scene().clone(), written: self.written.clone(), layers }
    }
}

impl Adjustable {
    /// The mean of its hues, by how colourful each is. None if all is grey.
    pub fn hue(&self) -> Option<f32> {
        let [mut x, mut y] = [0.0; 2];
        self.visit(&mut |mut found| {
            for color in colors(&mut found) {
                let (hue, saturation, value) = hsv_from_rgb([color.r, color.g, color.b]);
                x += saturation * value * (hue * TAU).cos();
                y += saturation * value * (hue * TAU).sin();
            }
        });
        (x.hypot(y) > 0.02).then(|| (y.atan2(x) / TAU).rem_euclid(1.0))
    }

    pub fn edits(&self, adjustment: Adjustment) -> Vec<KeyEdit> {
        let own_hue = self.hue();
        let mut edits = Vec::new();
        self.visit(&mut |mut found| {
            let is_changed = match adjustment {
                Adjustment::Hue(hue) => recolor(&mut found, own_hue, hue),
                Adjustment::Scale(factor) => multiply(&mut found, factor, |[length, _]| length),
                Adjustment::Speed(factor) => multiply(&mut found, factor, |[_, time]| -time),
            };
            edits.extend(is_changed.then(|| KeyEdit::set(found.path, literal::of(found.value))));
        });
        edits
    }

    /// Goes through each value that acts, or that the text gives.
    fn visit(&self, visit: &mut dyn FnMut(Found<'_>)) {
        let is_meant = |index: &usize| self.layers.as_ref().is_none_or(|layers| layers.contains(index));
        for index in (0..self.scene.systems.len()).filter(is_meant) {
            let (system, base) = (&self.scene.systems[index], in_system(index, &[]));
            let unmet = system.unmet();
            let is_idle =
                |path: &[Step]| unmet.iter().any(|it| it.path == path && it.condition.otherwise != Otherwise::Hinted);
            let counts = |path: &[Step]| self.written.has(path) || !is_idle(&path[base.len()..]);
            walk(&mut system.clone(), &base, &counts, visit);
            for (change, mut after) in system.after_changes() {
                walk(&mut after, &in_item(&base, "change", change), &|path| self.written.has(path), visit);
            }
        }
        if self.layers.is_none() {
            let counts = |path: &[Step]| match *path {
                [Key("system" | "camera" | "export" | "background" | "parameter"), ..] => false,
                [Key("object"), _, Key("color")] => false,
                [Key("object"), Index(index), Key("size")] => self.scene.objects[index].mesh.is_some(),
                _ => self.written.has(path),
            };
            walk(&mut self.scene.clone(), &[], &counts, visit);
        }
    }
}

fn walk(table: &mut dyn Table, base: &[Step], counts: &dyn Fn(&[Step]) -> bool, visit: &mut dyn FnMut(Found<'_>)) {
    let is_of_mesh = table.index_of("kind").is_some() && table.index_of("mesh").is_some() && table.applies("mesh");
    for (index, key) in table.keys().iter().enumerate() {
        let path = under(base, &[key.name]);
        match switched_on(table.get(index)).filter(|_| counts(&path)) {
            Some(ValueMut::Table(inner)) => walk(inner, &path, counts, visit),
            Some(ValueMut::List(list)) => {
                (0..list.count()).for_each(|item| walk(list.item(item), &in_item(base, key.name, item), counts, visit));
            }
            Some(value) => visit(Found { path, value, unit: &key.unit, is_of_mesh }),
            None => {}
        }
    }
}

fn colors<'a>(found: &'a mut Found<'_>) -> Vec<&'a mut Color> {
    match &mut found.value {
        ValueMut::Color(color) => vec![color],
        ValueMut::Palette(colors) => colors.iter_mut().collect(),
        ValueMut::Gradient(gradient) => gradient.keys.iter_mut().map(|key| &mut key.value).collect(),
        _ => Vec::new(),
    }
}

/// Returns whether the value is one that this changes. Where all is grey, the particles' own colour takes the hue.
fn recolor(found: &mut Found<'_>, mean: Option<f32>, wanted: f32) -> bool {
    let is_dyed = mean.is_none() && found.path.ends_with(&[Key("look"), Key("color")]);
    let mut is_changed = false;
    for color in colors(found) {
        let (hue, saturation, value) = hsv_from_rgb([color.r, color.g, color.b]);
        let [r, g, b] = match mean {
            Some(mean) if saturation > 0.0 => rgb_from_hsv(((hue + wanted - mean).rem_euclid(1.0), saturation, value)),
            _ if is_dyed => rgb_from_hsv((wanted, SATURATION, value)),
            _ => continue,
        };
        *color = Color { a: color.a, ..Color::from_bytes(Color::rgb(r, g, b).to_bytes()) };
        is_changed = true;
    }
    is_changed
}

/// Its powers of length and of time.
fn dimension(found: &Found<'_>) -> [i32; 2] {
    match (&found.path[..], found.unit.name) {
        ([.., Key("scale")], "") if found.is_of_mesh => [1, 0],
        ([.., Key("steering"), Key("speed" | "x" | "y"), Key(end)], "") if *end != "progress" => [1, -1],
        (_, "units") => [1, 0],
        (_, "units/s") => [1, -1],
        (_, "units/s²") => [1, -2],
        (_, "units³/s²") => [3, -2],
        (_, "1/unit") => [-1, 0],
        (_, "s") => [0, 1],
        (_, "1/s" | "degrees/s") => [0, -1],
        _ => [0, 0],
    }
}

/// Returns whether the value is one that this changes.
fn multiply(found: &mut Found<'_>, factor: f32, power_of: fn([i32; 2]) -> i32) -> bool {
    let (power, unit) = (power_of(dimension(found)), found.unit);
    let mut is_changed = false;
    let mut times = |number: f64| {
        is_changed |= number != 0.0 && power != 0;
        let exact = unit.clamp(number * f64::from(factor).powi(power));
        format!("{exact:.4e}").parse().unwrap_or(exact)
    };
    let mut each = |numbers: &mut [f32]| numbers.iter_mut().for_each(|it| *it = times(f64::from(*it)) as f32);
    match &mut found.value {
        ValueMut::Real(number) => each(std::slice::from_mut(number)),
        ValueMut::Numbers(numbers) => each(numbers),
        ValueMut::Curve(curve) => curve.keys.iter_mut().for_each(|key| each(std::slice::from_mut(&mut key.value))),
        ValueMut::Points(points) => each(std::sync::Arc::make_mut(points).as_flattened_mut()),
        ValueMut::Precise(number) => **number = times(**number),
        _ => {}
    }
    is_changed
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Player;
    use crate::app::editor::document::Document;
    use crate::app::editor::document::tests::holding;

    fn adjusted(mut document: Document, adjustment: Adjustment) -> Scene {
        document.edit(document.adjustable(None).edits(adjustment)).unwrap();
        assert_eq!(document.scene().warnings(), [], "{adjustment:?}");
        document.scene().clone()
    }

    #[test]
    fn scaled_or_sped_up_an_effect_has_the_same_particles_in_another_place_or_at_another_time() {
        let text = "object = [{ name = 'o', velocity = [1, 0, 0] }]\n[[system]]\n\
                    emitter = { owner = 'o', rate = 8, speed = 3, spread = 40, shape.kind = 'sphere' }\n\
                    forces = { gravity = [0, -4, 0], wind = [1, 0, 0] }\ncollider = [{ point = [0, -2, 0] }]\n\
                    change = [{ at = 0.5, emitter.speed = 1 }]\n[[system]]\nemitter = { from = 'system-1', speed = 1 }";
        let particles = |scene: Scene, time: f64| {
            let mut player = Player::new(scene).unwrap();
            player.seek(time).unwrap();
            player.particles(0).chain(player.particles(1)).collect::<Vec<_>>()
        };
        let own = particles(holding(text).scene().clone(), 1.7);
        for (adjustment, time, scale) in [(Adjustment::Scale(2.0), 1.7, 2.0), (Adjustment::Speed(2.0), 0.85, 1.0)] {
            let found = particles(adjusted(holding(text), adjustment), time);
            assert!(found.len() == own.len() && own.len() > 10, "{adjustment:?}");
            for (found, own) in found.iter().zip(&own) {
                let error = (0..3).map(|axis| (found.position[axis] - scale * own.position[axis]).abs()).sum::<f32>();
                assert!(error < 1e-3 && found.size == scale * own.size, "{adjustment:?}: {found:?} against {own:?}");
            }
        }
    }

    #[test]
    fn built_in_scenes_can_be_adjusted() {
        for name in Scene::builtin_names().step_by(3) {
            for adjustment in [Adjustment::Hue(0.6), Adjustment::Scale(1.5), Adjustment::Speed(1.5)] {
                assert_ne!(
                    adjusted(Document::new(Some(name)).unwrap(), adjustment),
                    *Document::new(Some(name)).unwrap().scene()
                );
            }
        }
    }
}
