//! Shows any table of settings as rows of controls, and turns what the user does into edits of the text.
//!
//! It knows the kinds of value and hardly a key by name, so a new key appears here with no work.

use super::rewrite::{KeyAction, KeyEdit, WrittenKeys};
use super::{curves, widgets};
use crate::Scene;
use crate::scene::literal;
use crate::settings::check::Step;
use crate::settings::keys::{Key, List, Optional, Table, ValueMut};
use crate::settings::units::Unit;
use egui::{CollapsingHeader, RichText, Ui};

const LABEL_WIDTH: f32 = 116.0;

pub struct Form<'a> {
    written: &'a WrittenKeys,
    /// Only keys whose names hold this are shown.
    filter: &'a str,
    systems: Vec<String>,
    objects: Vec<String>,
    /// The way to the table or the key that is being shown.
    pub path: Vec<Step>,
    pub edits: Vec<KeyEdit>,
}

impl<'a> Form<'a> {
    pub fn new(written: &'a WrittenKeys, filter: &'a str, scene: &Scene) -> Self {
        let systems = scene.systems.iter().map(|system| system.name.clone()).collect();
        let objects = scene.objects.iter().map(|object| object.name.clone()).collect();
        Self { written, filter, systems, objects, path: Vec::new(), edits: Vec::new() }
    }

    pub fn edit(&mut self, further: &[Step], action: KeyAction) {
        self.edits.push(KeyEdit { path: [&self.path, further].concat(), action });
    }

    fn within(&mut self, ui: &mut Ui, step: Step, show: impl FnOnce(&mut Self, &mut Ui)) {
        self.path.push(step);
        // Ids follow the path, so a control keeps its state when rows come and go above it.
        ui.scope_builder(egui::UiBuilder::new().scope_id(egui::Id::unique(&self.path)), |ui| show(self, ui));
        self.path.pop();
    }

    /// Shows every key but those in `elsewhere`.
    pub fn table(&mut self, ui: &mut Ui, table: &mut dyn Table, elsewhere: &[&str]) {
        for (index, key) in table.keys().iter().enumerate().filter(|(_, key)| !elsewhere.contains(&key.name)) {
            if !table.applies(key.name) || !self.matches(key, table.get(index)) {
                continue;
            }
            let before = self.edits.len();
            let is_idle = is_overruled(table, index);
            self.within(ui, Step::Key(key.name), |form, ui| {
                ui.add_enabled_ui(!is_idle, |ui| form.key(ui, key, table.get(index)));
            });
            if self.edits.len() > before {
                // What contradicts the new value goes first, so that the last edit names the gesture.
                let own = self.edits.split_off(before);
                let is_off = own.iter().all(|edit| edit.action == KeyAction::Remove || edit.action == off());
                let rivals = table.rivals_of(key.name);
                rivals.iter().filter(|_| !is_off).for_each(|rival| table.reset(rival));
                let is_wrong = |other: &&Key| !table.applies(other.name) || (!is_off && rivals.contains(&other.name));
                table
                    .keys()
                    .iter()
                    .filter(is_wrong)
                    .for_each(|other| self.edit(&[Step::Key(other.name)], KeyAction::Remove));
                self.edits.extend(own);
            }
        }
    }

    fn matches(&self, key: &Key, slot: ValueMut<'_>) -> bool {
        let is_named = |name: &str| name.contains(self.filter);
        let inside =
            |table: &mut dyn Table| table.keys().iter().enumerate().any(|(i, key)| self.matches(key, table.get(i)));
        is_named(key.name)
            || self.path.iter().skip(1).any(|step| matches!(step, Step::Key(name) if is_named(name)))
            || match slot {
                ValueMut::Table(table) => inside(table),
                ValueMut::List(list) => (0..list.count()).any(|index| inside(list.item(index))),
                ValueMut::Optional(optional) => optional.value().is_some_and(|slot| self.matches(key, slot)),
                _ => false,
            }
    }

    fn section(&self, ui: &Ui, title: &str) -> CollapsingHeader<'static> {
        let is_main = self.path.len() == 3 && matches!(title, "emitter" | "forces" | "look");
        let header = CollapsingHeader::new(title.to_owned()).id_salt((ui.scope_id(), self.filter.is_empty()));
        header.default_open(is_main || !self.filter.is_empty())
    }

    fn key(&mut self, ui: &mut Ui, key: &Key, slot: ValueMut<'_>) {
        match slot {
            ValueMut::Table(table) => _ = self.section(ui, key.name).show(ui, |ui| self.table(ui, table, &[])),
            ValueMut::List(list) => _ = self.section(ui, key.name).show(ui, |ui| self.list(ui, key, list)),
            ValueMut::Optional(optional) => self.optional(ui, key, optional),
            slot => {
                ui.horizontal_top(|ui| {
                    label(ui, key, |ui| ui.label(self.name(ui, key)));
                    self.value(ui, key, slot);
                });
            }
        }
    }

    /// A key that the file gives here stands out from those that are left to a default or inherited.
    fn name(&self, ui: &Ui, key: &Key) -> RichText {
        let is_written = self.written.has(&self.path);
        RichText::new(key.name).color(if is_written {
            ui.visuals().strong_text_color()
        } else {
            ui.visuals().text_color()
        })
    }

    fn optional(&mut self, ui: &mut Ui, key: &Key, optional: &mut dyn Optional) {
        // A key that is switched off and on again gets its value back.
        let mut is_on = optional.value().is_some();
        let memory = ui.scope_id().with("last value");
        if let Some(slot) = optional.value() {
            ui.data_mut(|data| data.insert_temp(memory, literal::of(slot)));
        }
        ui.horizontal_top(|ui| {
            match (label(ui, key, |ui| ui.checkbox(&mut is_on, self.name(ui, key))).changed(), is_on) {
                (true, true) => {
                    let value = self.first_value(optional.switch_on(), &key.unit);
                    self.edit(&[], KeyAction::Set(ui.data(|data| data.get_temp(memory)).unwrap_or(value)));
                }
                (true, false) => {
                    optional.switch_off();
                    self.edit(&[], if self.may_inherit() { off() } else { KeyAction::Remove });
                }
                _ => optional.value().into_iter().for_each(|slot| self.value(ui, key, slot)),
            }
        });
        if let Some(ValueMut::Table(table)) = optional.value() {
            ui.indent("keys", |ui| self.table(ui, table, &[]));
        }
    }

    /// Gives a key that was just switched on a value that does something.
    fn first_value(&self, mut slot: ValueMut<'_>, unit: &Unit) -> String {
        let modest = (unit.usual.end() / 10.0).min(100.0);
        match &mut slot {
            ValueMut::Table(_) => return "{}".into(),
            ValueMut::Real(value) => **value = modest as f32,
            ValueMut::Precise(value) => **value = modest,
            ValueMut::Numbers(values) => values.fill(modest as f32),
            ValueMut::Count(value) => **value = *unit.allowed.start() as u32,
            ValueMut::Curve(curve) => **curve = crate::Curve::constant(modest as f32),
            ValueMut::Text(owner) => **owner = self.objects.first().cloned().unwrap_or_default(),
            _ => {}
        }
        literal::of(slot)
    }

    /// Whether a key that the text leaves out here may come from another system or an earlier change.
    fn may_inherit(&self) -> bool {
        let like = [&self.path[..self.path.len().min(2)], &[Step::Key("like")]].concat();
        self.path.contains(&Step::Key("change")) || self.written.has(&like)
    }

    fn list(&mut self, ui: &mut Ui, key: &Key, list: &mut dyn List) {
        let before = self.edits.len();
        let count = list.count();
        for index in 0..count {
            self.within(ui, Step::Index(index), |form, ui| {
                form.section(ui, &format!("{} {}", key.name, index + 1)).show(ui, |ui| {
                    form.table(ui, list.item(index), &[]);
                    if ui.button("Remove").clicked() {
                        form.edit(&[], KeyAction::Remove);
                    }
                });
            });
        }
        if ui.button("Add").on_hover_text(key.help.trim()).clicked() {
            let entries = match key.name {
                "object" => vec![format!("name = {}", literal::text(&unused_name("object", &self.objects)))],
                "path" => vec![format!("at = {count}")],
                _ => Vec::new(),
            };
            self.edit(&[], KeyAction::Append(entries));
        }
        if self.edits.len() > before && count > 0 && !self.written.has(&self.path) {
            // An inherited list has no text to edit until it is written out.
            let action = KeyAction::Set(literal::of(ValueMut::List(list)));
            self.edits.insert(before, KeyEdit { path: self.path.clone(), action });
        }
    }

    fn value(&mut self, ui: &mut Ui, key: &Key, mut slot: ValueMut<'_>) {
        let unit = &key.unit;
        let mut name = None;
        let is_changed = match &mut slot {
            ValueMut::Real(value) => widgets::slider(ui, *value, unit),
            ValueMut::Precise(value) => widgets::slider(ui, *value, unit),
            ValueMut::Count(value) => widgets::slider(ui, *value, unit),
            ValueMut::Seed(value) => {
                ui.add(egui::DragValue::new(*value).range(0..=1_u64 << 53).clamp_existing_to_range(false)).changed()
            }
            ValueMut::Flag(value) => ui.checkbox(value, "").changed(),
            ValueMut::Text(owner) if key.name == "owner" => {
                widgets::pick(ui, owner, &self.objects).map(|index| owner.clone_from(&self.objects[index])).is_some()
            }
            ValueMut::Text(value) => widgets::text(ui, value),
            ValueMut::Names(names) => widgets::names(ui, names, &self.systems),
            ValueMut::Numbers(values) => widgets::numbers(ui, values, unit),
            ValueMut::Points(points) => widgets::points(ui, points, unit),
            ValueMut::Color(color) => widgets::color(ui, color),
            ValueMut::Palette(colors) => widgets::palette(ui, colors),
            ValueMut::Gradient(gradient) => curves::gradient(ui, gradient),
            ValueMut::Curve(curve) => curves::sizes(ui, curve, unit),
            ValueMut::Aspect(aspect) => widgets::aspect(ui, aspect, unit),
            ValueMut::Choice(choice) => {
                widgets::pick(ui, choice.word(), choice.words()).map(|index| choice.choose(index)).is_some()
            }
            ValueMut::Texture(texture) => {
                name = widgets::texture(ui, &texture.name);
                false
            }
            ValueMut::Mesh(mesh) => {
                name = widgets::mesh(ui, &mesh.name);
                false
            }
            ValueMut::Optional(_) | ValueMut::Table(_) | ValueMut::List(_) => false,
        };
        if let Some(value) = name.map(|name| literal::path(&name)).or(is_changed.then(|| literal::of(slot))) {
            self.edit(&[], KeyAction::Set(value));
        }
    }
}

/// Whether a key that has no switch of its own means nothing, because its rival is switched on.
fn is_overruled(table: &mut dyn Table, index: usize) -> bool {
    let keys = table.keys();
    let has_switch = matches!(table.get(index), ValueMut::Optional(_));
    let rivals = table.rivals_of(keys[index].name);
    let is_on = |other: usize| {
        if let ValueMut::Optional(optional) = table.get(other) { optional.value().is_some() } else { false }
    };
    !has_switch && (0..keys.len()).filter(|&other| rivals.contains(&keys[other].name)).any(is_on)
}

fn off() -> KeyAction {
    KeyAction::Set("false".into())
}

/// `stem` and the lowest number that makes a name which is not `taken`.
pub fn unused_name(stem: &str, taken: &[String]) -> String {
    (taken.len() + 1..).map(|number| format!("{stem}-{number}")).find(|name| !taken.contains(name)).unwrap_or_default()
}

fn label(ui: &mut Ui, key: &Key, add: impl FnOnce(&mut Ui) -> egui::Response) -> egui::Response {
    let width = LABEL_WIDTH - (ui.cursor().left() - ui.clip_rect().left()).min(40.0) + 20.0;
    let response = ui.scope(|ui| {
        ui.set_min_width(width);
        add(ui)
    });
    let unit = if key.unit.name.is_empty() { String::new() } else { format!(" ({})", key.unit.name) };
    response.inner.on_hover_text(format!("{}{unit}", key.help.trim()))
}
