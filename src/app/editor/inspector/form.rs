//! Shows any table of settings as rows of controls, and turns what the user does into edits of the text.
//!
//! It knows the kinds of value and hardly a key by name, so a new key appears here with no work.

use super::asset_pickers::{self, AssetChoice, AssetKind};
use super::curve_keys::{CurveContext, KeySelection};
use super::number::{self, Field};
use super::relevance::{Relevance, Search};
use super::{color, curves, gradients, widgets};
use crate::app::editor::document::Document;
use crate::app::editor::document::companions::first_object;
use crate::app::editor::document::layers::unused_name;
use crate::app::editor::document::paths::{after_change, under, value_at};
use crate::app::editor::document::rewrite::{KeyAction, KeyEdit};
use crate::scene::literal;
use crate::settings::Animated;
use crate::settings::check::{SettingError, Step, dotted};
use crate::settings::keys::{Key, List, Optional, Prominence, Table, ValueMut};
use crate::settings::units::{self, Unit};
use egui::{CollapsingHeader, Label, Response, RichText, Sense, Ui};

/// From the panel's edge to the controls.
const LABEL_WIDTH: f32 = 120.0;

/// The user's wish to look for a file for the key at `path`.
#[derive(Clone, Debug, PartialEq)]
pub struct AssetRequest {
    pub path: Vec<Step>,
    pub kind: AssetKind,
}

pub struct Form<'a> {
    pub(super) document: &'a Document,
    pub(super) search: &'a Search,
    selection: &'a mut KeySelection,
    relevance: Relevance,
    /// Why the last edit was refused.
    refusal: Option<&'a SettingError>,
    /// The playhead's, for new changes and captions.
    time: f64,
    /// The way to the table or the key that is being shown.
    pub path: Vec<Step>,
    pub edits: Vec<KeyEdit>,
    /// The key whose control made the edits.
    pub edited: Option<Vec<Step>>,
    pub request: Option<AssetRequest>,
    pub rows_shown: usize,
}

impl<'a> Form<'a> {
    pub fn new(
        document: &'a Document,
        search: &'a Search,
        selection: &'a mut KeySelection,
        refusal: Option<&'a SettingError>,
        time: f64,
    ) -> Self {
        let time = (time * 100.0).round() / 100.0;
        Self {
            document,
            search,
            selection,
            relevance: Relevance::of(document.scene()),
            refusal,
            time,
            path: Vec::new(),
            edits: Vec::new(),
            edited: None,
            request: None,
            rows_shown: 0,
        }
    }

    pub(super) fn push(&mut self, edit: KeyEdit) {
        self.edited = Some(self.path.clone());
        self.edits.push(edit);
    }

    fn is_written(&self) -> bool {
        self.document.written.has(&self.path)
    }

    /// That of the key or the list at the end of the path.
    fn last_name(&self) -> &'static str {
        self.path
            .iter()
            .rev()
            .find_map(|step| if let Step::Key(name) = step { Some(*name) } else { None })
            .unwrap_or("scene")
    }

    /// The dotted key, as it is written under `[[system]]`.
    fn full_name(&self) -> String {
        dotted(self.path.strip_prefix(&[Step::Key("system")]).unwrap_or(&self.path))
    }

    fn within(&mut self, ui: &mut Ui, step: Step, show: impl FnOnce(&mut Self, &mut Ui)) {
        self.path.push(step);
        // Ids follow the path, so a control keeps its state when rows come and go above it.
        ui.scope_builder(egui::UiBuilder::new().scope_id(egui::Id::unique(&self.path)), |ui| show(self, ui));
        self.path.pop();
    }

    /// The common keys come first, and the others under "more".
    pub fn table(&mut self, ui: &mut Ui, table: &mut dyn Table) {
        let keys = table.keys();
        let mut shown: Vec<usize> =
            (0..keys.len()).filter(|&index| self.shows(table, &self.path, index, false)).collect();
        shown.sort_by_key(|&index| keys[index].prominence);
        let is_flat = !keys.iter().any(is_common) || !self.search.is_empty();
        let (first, more): (Vec<usize>, Vec<usize>) = shown
            .into_iter()
            .partition(|&index| is_flat || is_common(&keys[index]) || !table.is_default(keys[index].name));
        first.into_iter().for_each(|index| self.entry(ui, table, index));
        if !more.is_empty() {
            let name = format!("more of {}", self.last_name());
            let header = CollapsingHeader::new("more").id_salt((&self.path, "more"));
            let section =
                header.show_unindented(ui, |ui| more.into_iter().for_each(|index| self.entry(ui, table, index)));
            section.header_response.accessible_name(name);
        }
    }

    /// Whether the key number `index` of the `table` at `path` gets a row. It does so in any search if it `is_found`.
    pub(super) fn shows(&self, table: &mut dyn Table, path: &[Step], index: usize, is_found: bool) -> bool {
        let key = &table.keys()[index];
        let is_fixed = key.is_fixed && path.contains(&Step::Key("change"));
        let has_own_tab = ["system", "export", "file"].contains(&key.name);
        if !table.applies(key.name) || has_own_tab || is_fixed {
            return false;
        }
        if !self.search.is_empty() && !is_found {
            let is_named =
                |step: &Step| matches!(step, Step::Key(name) if *name != "system" && self.search.names(name));
            return path.iter().any(is_named)
                || self.search.finds(key)
                || self.search.finds_within(table.get(index))
                || (key.name == "change"
                    && !table.is_default(key.name)
                    && self.search.finds_in(&mut Animated::default()));
        }
        let path = under(path, &[key.name]);
        let is_of_use = key.prominence != Prominence::Hidden && self.relevance.obstacle(&path).is_none();
        is_of_use || self.document.written.has(&path)
    }

    pub(super) fn entry(&mut self, ui: &mut Ui, table: &mut dyn Table, index: usize) {
        let key = &table.keys()[index];
        let before = self.edits.len();
        self.rows_shown += 1;
        self.within(ui, Step::Key(key.name), |form, ui| form.key(ui, key, table.get(index)));
        let path = under(&self.path, &[key.name]);
        if let Some(edit) = self.edits[before..].iter().find(|edit| edit.path == path).cloned() {
            let made_room = self.make_room(ui, table, key, &edit);
            self.edits.splice(before..before, made_room);
        }
    }

    /// Removes what contradicts a key's new value. A rival comes back when the key is switched off again.
    fn make_room(&self, ui: &Ui, table: &mut dyn Table, key: &Key, edit: &KeyEdit) -> Vec<KeyEdit> {
        let memory = egui::Id::unique((&self.document.origin, &edit.path, "rivals"));
        let path = |name: &'static str| under(&self.path, &[name]);
        let mut edits = Vec::new();
        if edit.action == KeyAction::Remove {
            table.reset(key.name);
            edits = ui.data_mut(|data| data.remove_temp(memory)).unwrap_or_default();
        } else {
            let mut restoring = Vec::new();
            for rival in table.rivals_of(key.name) {
                let value = value_at(table, &[Step::Key(rival)]).filter(|_| self.document.written.has(&path(rival)));
                // A switch is the user's to tick again.
                let plain = value.filter(|value| !matches!(value, ValueMut::Optional(_)));
                restoring.extend(plain.map(|value| KeyEdit::set(path(rival), literal::of(value))));
                table.reset(rival);
                edits.push(KeyEdit::remove(path(rival)));
            }
            if !restoring.is_empty() {
                ui.data_mut(|data| data.insert_temp(memory, restoring));
            }
        }
        edits.extend(
            table.keys().iter().filter(|other| !table.applies(other.name)).map(|it| KeyEdit::remove(path(it.name))),
        );
        edits
    }

    /// A title has the colour of warnings if there is one under any of `paths`.
    pub(super) fn flagged(&self, ui: &Ui, title: String, paths: &[Vec<Step>]) -> RichText {
        let has_warning =
            self.document.warnings.iter().any(|warning| paths.iter().any(|path| warning.path.starts_with(path)));
        if has_warning { RichText::new(title).color(ui.visuals().warn_fg_color) } else { RichText::new(title) }
    }

    fn section(
        &mut self,
        ui: &mut Ui,
        title: String,
        is_open: bool,
        show: impl FnOnce(&mut Self, &mut Ui),
    ) -> Response {
        let title = self.flagged(ui, title, std::slice::from_ref(&self.path));
        let header = CollapsingHeader::new(title).id_salt(self.search.is_empty());
        let section = header.default_open(is_open || !self.search.is_empty()).show(ui, |ui| show(self, ui));
        section.header_response
    }

    fn key(&mut self, ui: &mut Ui, key: &Key, value: ValueMut<'_>) {
        match value {
            ValueMut::Table(table) => {
                let header = self.section(ui, key.label.into(), self.is_written(), |form, ui| form.table(ui, table));
                header.accessible_name(key.name).on_hover_text(self.tooltip(key));
            }
            ValueMut::List(list) => {
                let title =
                    if list.count() == 0 { key.label.into() } else { format!("{} ({})", key.label, list.count()) };
                let header = self.section(ui, title, self.path.len() == 3, |form, ui| form.list(ui, key, list));
                header.accessible_name(self.full_name()).on_hover_text(self.tooltip(key));
            }
            ValueMut::Optional(optional) => return self.optional(ui, key, optional),
            value => {
                row(ui, is_wide(&value), |ui| {
                    let name = Label::new(self.name(ui, key)).selectable(false).sense(Sense::CLICK);
                    self.label(ui, key, |ui| ui.horizontal(|ui| ui.add(name).accessible_name(key.name)).inner);
                    self.value(ui, key, value);
                });
            }
        }
        self.problems(ui);
    }

    pub(super) fn problems(&mut self, ui: &mut Ui) {
        if let Some(hint) = self.relevance.hint(&self.path).filter(|_| self.is_written()) {
            ui.colored_label(ui.visuals().warn_fg_color, hint);
        }
        if let Some(refusal) = self.refusal.filter(|refusal| refusal.path == self.path) {
            ui.colored_label(ui.visuals().error_fg_color, format!("Not changed: {}", refusal.cause));
        }
        let (document, path) = (self.document, self.path.clone());
        for warning in document.warnings.iter().filter(|warning| warning.path == path) {
            ui.colored_label(ui.visuals().warn_fg_color, format!("This {}", warning.cause.replace('`', "")));
            self.offer_remedy(ui, warning);
        }
    }

    fn offer_remedy(&mut self, ui: &mut Ui, warning: &SettingError) {
        let path = warning.path.clone();
        let name = format!("mend {}", self.full_name());
        let mut is_clicked = |label: String| ui.button(label).accessible_name(&name).clicked();
        match warning.remedy {
            Some((key, value)) if is_clicked(format!("Mend it: set {key} to {value}")) => {
                self.push(KeyEdit::set(under(&path[..path.len() - 1], &[key]), value));
            }
            Some(_) => {}
            // What is wrong lies in the mesh's own file.
            None if self.last_name() == "mesh" => {
                self.use_asset(
                    is_clicked("Choose another file…".into()).then_some(AssetChoice::Browse(AssetKind::Mesh)),
                );
            }
            None if is_clicked("Mend it: reset this setting".into()) => self.push(KeyEdit::remove(path)),
            None => {}
        }
    }

    /// How far through its life the first particle is, of the layer that is being shown.
    fn playhead(&self) -> Option<f32> {
        let [Step::Key("system"), Step::Index(index), ..] = self.path[..] else { return None };
        let emitter = &self.document.scene().systems[index].emitter;
        let lives = (self.time - emitter.start) as f32 / emitter.life;
        Some(if emitter.is_stream() { lives % 1.0 } else { lives }).filter(|share| (0.0..=1.0).contains(share))
    }

    /// A key that the file gives here stands out from those that are left to a default or inherited. One that cannot
    /// act is greyed.
    fn name(&self, ui: &Ui, key: &Key) -> RichText {
        let visuals = ui.visuals();
        RichText::new(key.label).color(match self.relevance.obstacle(&self.path) {
            Some(_) => visuals.weak_text_color(),
            None if self.is_written() => visuals.strong_text_color(),
            None => visuals.text_color(),
        })
    }

    /// The file's key and its unit, the help, and why it cannot act.
    fn tooltip(&self, key: &Key) -> RichText {
        let unit = if key.unit.name.is_empty() { String::new() } else { format!(" ({})", key.unit.name) };
        let obstacle = self.relevance.obstacle(&self.path).map(|it| format!("\nIt applies only {}.", it.words));
        let text = format!("{}{unit}\n{}{}", self.full_name(), key.help.trim(), obstacle.unwrap_or_default());
        RichText::new(text.replace('`', "")).strong()
    }

    fn label(&mut self, ui: &mut Ui, key: &Key, add: impl FnOnce(&mut Ui) -> Response) -> Response {
        let width = LABEL_WIDTH - (ui.cursor().left() - ui.clip_rect().left()).min(60.0);
        let label = ui.scope(|ui| {
            ui.set_min_width(width);
            add(ui)
        });
        let label = label.inner.on_hover_text(self.tooltip(key));
        if self.is_written() && key.name != "name" {
            label.context_menu(|ui| {
                if ui.button("Reset").clicked() {
                    self.push(KeyEdit::remove(self.path.clone()));
                }
            });
        }
        label
    }

    fn optional(&mut self, ui: &mut Ui, key: &Key, optional: &mut dyn Optional) {
        // A key that is switched off and on again gets its value back, unless that is an object which may be gone.
        let mut is_on = optional.value().is_some();
        let memory = ui.scope_id().with((&self.document.origin, "last value"));
        if let Some(value) = optional.value().filter(|value| !matches!(value, ValueMut::Text(_))) {
            ui.data_mut(|data| data.insert_temp(memory, literal::brief(value)));
        }
        row(ui, optional.value().is_some_and(|value| is_wide(&value)), |ui| {
            let [name, switch] = [self.name(ui, key), format!("{} switch", self.full_name()).into()];
            let tick = self.label(ui, key, |ui| ui.checkbox(&mut is_on, name).accessible_name(switch.text()));
            match (tick.changed(), is_on) {
                (true, true) => {
                    let value = self.first_value(optional.switch_on(), key);
                    self.push(KeyEdit::set(self.path.clone(), ui.data(|data| data.get_temp(memory)).unwrap_or(value)));
                }
                (true, false) => {
                    optional.switch_off();
                    self.push(self.document.written.switch_off(self.path.clone()));
                }
                _ => optional.value().into_iter().for_each(|value| self.value(ui, key, value)),
            }
        });
        self.problems(ui);
        if let Some(ValueMut::Table(table)) = optional.value() {
            ui.indent("keys", |ui| self.table(ui, table));
        }
    }

    /// Gives a key that was just switched on a value that does something.
    fn first_value(&self, mut value: ValueMut<'_>, key: &Key) -> String {
        let modest = if key.name == "duration" {
            1.0
        } else if key.name == "start" {
            self.time
        } else {
            (self.unit(key).usual.end() / 10.0).min(100.0)
        };
        match &mut value {
            ValueMut::Table(table) if table.keys().iter().any(|key| key.name == "progress") => {
                return "{ from = 1.0, to = 0.0 }".into();
            }
            ValueMut::Table(_) => return "{}".into(),
            ValueMut::Real(value) if ["from", "to"].contains(&key.name) => **value = 1.0,
            ValueMut::Real(value) => **value = modest as f32,
            ValueMut::Precise(value) => **value = modest,
            ValueMut::Numbers(values) if key.name == "region" => {
                let system = if let Step::Index(index) = self.path[1] { index } else { 0 };
                let size = self.document.scene().systems[system].look.texture.size();
                values[2..].copy_from_slice(&size.map(|side| side as f32));
            }
            ValueMut::Gradient(ramp) => **ramp = crate::Curve::even(FIRE.map(crate::Color::from_bytes)),
            ValueMut::Numbers(values) => values.fill(modest as f32),
            ValueMut::Count(value) => **value = *key.unit.allowed.start() as u32,
            ValueMut::Curve(curve) => **curve = crate::Curve::constant(modest.max(1.0) as f32),
            ValueMut::Text(name) if key.name != "seed_name" => **name = first_object(self.document.scene()),
            _ => {}
        }
        literal::of(value)
    }

    fn list(&mut self, ui: &mut Ui, key: &Key, list: &mut dyn List) {
        for index in 0..list.count() {
            self.within(ui, Step::Index(index), |form, ui| {
                let name = form.document.written.word(&under(&form.path, &["name"]));
                let title = name.unwrap_or_else(|| format!("{} {}", key.name, index + 1));
                form.section(ui, title, index + 1 == list.count(), |form, ui| {
                    form.table(ui, list.item(index));
                    if let Some((mut after, [])) = after_change(form.document.scene(), &form.path) {
                        form.table(ui, &mut after);
                    }
                    if ui.button(format!("Remove this {}", item_word(key))).clicked() {
                        form.push(KeyEdit::remove(form.path.clone()));
                    }
                });
                form.problems(ui);
            });
        }
        if ui.button(format!("Add {}", item_word(key))).clicked() {
            let action = KeyAction::Append(self.first_entries(key, list));
            self.push(KeyEdit { path: self.path.clone(), action });
        }
    }

    fn first_entries(&self, key: &Key, list: &mut dyn List) -> Vec<String> {
        let entry = match key.name {
            "object" => {
                let taken: Vec<_> = self.document.scene().objects.iter().map(|object| object.name.as_str()).collect();
                format!("name = {}", literal::text(&unused_name("object", &taken)))
            }
            "parameter" => {
                let taken: Vec<_> = self.document.scene().parameters.iter().map(|it| it.name.as_str()).collect();
                format!("name = {}", literal::text(&unused_name("power", &taken)))
            }
            "path" => match list.count().checked_sub(1).map(|last| list.item(last).get(0)) {
                Some(ValueMut::Precise(last)) => format!("at = {:?}", *last + 1.0),
                _ => "at = 0.0".into(),
            },
            "change" | "caption" => format!("at = {:?}", self.time),
            _ => return Vec::new(),
        };
        vec![entry]
    }

    /// Sliders suit the scene's scale, so that one which is measured in pixels gets longer ones.
    fn unit(&self, key: &Key) -> Unit {
        let decades =
            (f64::from(self.document.scene().camera.height_at_target()) / 10.0).log10().round().clamp(-2.0, 3.0);
        let factor = if key.unit.name.starts_with("units") { 10_f64.powf(decades) } else { 1.0 };
        Unit { usual: key.unit.usual.start() * factor..=key.unit.usual.end() * factor, ..key.unit.clone() }
    }

    fn value(&mut self, ui: &mut Ui, key: &Key, mut value: ValueMut<'_>) {
        let field = &Field::new(self.full_name(), self.unit(key));
        let name = &field.name;
        let scene = self.document.scene();
        let context = CurveContext { field, playhead: self.playhead(), selection: self.selection };
        let is_changed = match &mut value {
            ValueMut::Real(value) => number::slider(ui, *value, field),
            ValueMut::Precise(value) => number::slider(ui, *value, field),
            ValueMut::Count(value) => number::slider(ui, *value, field),
            ValueMut::Seed(seed) => {
                let mut number = **seed as f64;
                let typed = number::field(ui, &mut number, &Field::new(name, units::RELEASE)).changed();
                let is_next = ui.button("Another").clicked();
                **seed = if typed { number as u64 } else { seed.saturating_add(is_next.into()) };
                typed || is_next
            }
            ValueMut::Flag(value) => ui.checkbox(value, "").accessible_name(name).changed(),
            ValueMut::Text(chosen) if ["owner", "follow", "object"].contains(&key.name) => {
                let objects: Vec<_> = scene.objects.iter().map(|object| &object.name).collect();
                widgets::pick(ui, chosen, &objects, name).map(|index| chosen.clone_from(objects[index])).is_some()
            }
            ValueMut::Text(value) => widgets::text(ui, value, name, widgets::TEXT_WIDTH),
            ValueMut::Names(names) if key.name == "keys" => {
                widgets::names(ui, names, || scene.drivable_keys(), ["nothing", "No layer sets a number yet."], name)
            }
            ValueMut::Names(names) => {
                let others = scene.systems.iter().enumerate().filter(|(index, _)| self.path[1] != Step::Index(*index));
                let known = || others.map(|(_, system)| system.name.clone()).collect();
                widgets::names(ui, names, known, ["no parent", "There is no other layer."], name)
            }
            ValueMut::Numbers(values) => number::vector(ui, values, field),
            ValueMut::Points(points) => widgets::points(ui, points, field),
            ValueMut::Color(value) => color::field(ui, value, name),
            ValueMut::Palette(colors) => widgets::palette(ui, colors, field),
            ValueMut::Gradient(gradient) => gradients::show(ui, gradient, context),
            ValueMut::Curve(curve) => curves::numbers(ui, curve, context),
            ValueMut::VectorCurve(curve) => curves::vectors(ui, curve, context),
            ValueMut::Aspect(aspect) => widgets::aspect(ui, aspect, field),
            ValueMut::Choice(choice) => {
                widgets::pick(ui, choice.word(), choice.words(), name).map(|index| choice.choose(index)).is_some()
            }
            ValueMut::Texture(texture) => return self.use_asset(asset_pickers::texture(ui, texture, name)),
            ValueMut::Mesh(mesh) => return self.use_asset(asset_pickers::mesh(ui, mesh, field)),
            ValueMut::Optional(_) | ValueMut::Table(_) | ValueMut::List(_) => false,
        };
        if is_changed {
            self.push(KeyEdit::set(self.path.clone(), literal::of(value)));
        }
    }

    fn use_asset(&mut self, choice: Option<AssetChoice>) {
        match choice {
            Some(AssetChoice::Named(name)) => self.push(KeyEdit::set(self.path.clone(), literal::path(&name))),
            Some(AssetChoice::Spun(profile)) => self.push(KeyEdit::set(self.path.clone(), literal::profile(&profile))),
            Some(AssetChoice::Browse(kind)) => self.request = Some(AssetRequest { path: self.path.clone(), kind }),
            None => {}
        }
    }
}

/// Whether its editor goes under its label, and is as wide as the panel.
fn is_wide(value: &ValueMut<'_>) -> bool {
    match value {
        ValueMut::Gradient(curve) => curve.keys.len() > 1,
        ValueMut::Curve(curve) => curve.keys.len() > 1,
        ValueMut::VectorCurve(curve) => curve.keys.len() > 1,
        _ => false,
    }
}

fn row(ui: &mut Ui, is_wide: bool, fill: impl FnOnce(&mut Ui)) {
    _ = if is_wide { ui.vertical(fill) } else { ui.horizontal_top(fill) };
}

/// What a colour ramp starts as.
const FIRE: [[u8; 4]; 3] = [[160, 16, 0, 255], [255, 128, 16, 255], [255, 248, 208, 255]];

pub(super) fn is_common(key: &Key) -> bool {
    matches!(key.prominence, Prominence::Common(_))
}

/// What one item of a list is called.
fn item_word(list: &Key) -> &'static str {
    if list.name == "path" { "keyframe" } else { list.name }
}
