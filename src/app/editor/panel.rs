//! The part of the side panel that edits a document: its systems, and the form of the chosen one.

use super::form::{Form, unused_name};
use super::rewrite::{KeyAction, KeyEdit, WrittenKeys};
use super::{Document, widgets};
use crate::scene::literal;
use crate::scene::tree::normal;
use crate::settings::check::Step::{self, Index, Key};
use crate::settings::keys::ValueMut;
use crate::{Camera, Scene};
use anyhow::{Result, ensure};
use egui::{CollapsingHeader, ScrollArea, TextEdit, Ui};
use std::path::Path;
use std::rc::Rc;

/// A new system shows something at once.
const NEW_SYSTEM: [&str; 5] =
    ["emitter.rate = 100.0", "emitter.life = 2.0", "emitter.speed = 2.0", "emitter.spread = 20.0", "look.fade = 0.5"];

#[derive(Default)]
pub struct Panel {
    /// The index of the system that is shown.
    system: usize,
    filter: String,
    /// The text that was last parsed, and what it gives.
    parsed: Option<(String, Rc<WrittenKeys>)>,
    /// Whether the search field is to take the keyboard.
    pub wants_search: bool,
}

impl Panel {
    /// `view` is where the user has moved the camera to.
    pub fn show(&mut self, ui: &mut Ui, document: &mut Document, view: &Camera) -> Result<()> {
        let search = ui
            .add(TextEdit::singleline(&mut self.filter).hint_text("Find a key (Ctrl+F)").desired_width(f32::INFINITY));
        if std::mem::take(&mut self.wants_search) {
            search.request_focus();
        }
        let mut scene = document.scene().clone();
        let filter = normal(&self.filter).replace(' ', "_");
        let written = self.written_in(document.text());
        if !document.is_editable() {
            ui.label("The file has a mistake. Mend it in your editor, or undo.");
            ui.disable();
        }
        let mut form = Form::new(&written, &filter, &scene);
        ui.horizontal(|ui| self.choose_system(ui, &mut form, &scene));
        ui.separator();
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            if let Some(system) = scene.systems.get_mut(self.system) {
                form.path = vec![Key("system"), Index(self.system)];
                if let Some(model) = written.word(&[Key("system"), Index(self.system), Key("like")]) {
                    ui.label(format!("The dim keys follow the system {model:?}."));
                }
                form.table(ui, system, &[]);
                form.path.clear();
                ui.separator();
            }
            CollapsingHeader::new("scene").default_open(true).show(ui, |ui| {
                form.table(ui, &mut scene, &["system"]);
                if ui.add_enabled(*view != scene.camera, egui::Button::new("Make this view the camera")).clicked() {
                    if view.projection == crate::Projection::Orthographic {
                        let height = literal::of(ValueMut::Real(&mut { view.height }));
                        form.edit(&[Key("camera"), Key("height")], KeyAction::Set(height));
                        form.edit(&[Key("camera"), Key("projection")], KeyAction::Set(literal::text("orthographic")));
                    }
                    for (key, mut place) in [("eye", view.eye), ("target", view.target)] {
                        form.edit(
                            &[Key("camera"), Key(key)],
                            KeyAction::Set(literal::of(ValueMut::Numbers(&mut place))),
                        );
                    }
                }
            });
        });

        let edits = [renamings(document.scene(), &mut scene, &written), form.edits].concat();
        let result = if edits.is_empty() { Ok(()) } else { document.edit(&edits, scene) };
        if !ui.input(|input| input.pointer.any_down()) && !ui.ctx().egui_wants_keyboard_input() {
            document.end_gesture();
        }
        result
    }

    fn written_in(&mut self, text: &str) -> Rc<WrittenKeys> {
        self.parsed.take_if(|(parsed, _)| parsed != text);
        self.parsed.get_or_insert_with(|| (text.into(), Rc::new(WrittenKeys::in_text(text)))).1.clone()
    }

    fn choose_system(&mut self, ui: &mut Ui, form: &mut Form<'_>, scene: &Scene) {
        let names: Vec<String> = scene.systems.iter().map(|system| system.name.clone()).collect();
        self.system = self.system.min(names.len().saturating_sub(1));
        ui.label("System");
        self.system =
            widgets::pick(ui, names.get(self.system).map_or("", String::as_str), &names).unwrap_or(self.system);
        let name = format!("name = {}", literal::text(&unused_name("system", &names)));
        if ui.button("Add").clicked() {
            form.edit(
                &[Key("system")],
                KeyAction::Append([name].into_iter().chain(NEW_SYSTEM.map(String::from)).collect()),
            );
            self.system = names.len();
        }
        if ui.add_enabled(!names.is_empty(), egui::Button::new("Remove")).clicked() {
            form.edit(&[Key("system"), Index(self.system)], KeyAction::Remove);
        }
    }

    /// Gives the system that is shown a file for its `key`, a texture or a mesh.
    pub fn use_file(&self, document: &mut Document, key: &'static str, file: &Path) -> Result<()> {
        let count = document.scene().systems.len();
        ensure!(count > 0, "the scene has no system to use {} on", file.display());
        let path = vec![Key("system"), Index(self.system.min(count - 1)), Key("look"), Key(key)];
        let action = KeyAction::Set(literal::path(&document.name_for(file)));
        document.end_gesture();
        document.edit(&[KeyEdit { path, action }], document.scene().clone())
    }
}

/// The edits that keep `from`, `like` and `owner` pointing at what has just been given a new name.
fn renamings(before: &Scene, scene: &mut Scene, written: &WrittenKeys) -> Vec<KeyEdit> {
    let renamed = |(old, new): (&String, &String)| (old != new).then(|| [old.clone(), new.clone()]);
    let system = before.systems.iter().zip(&scene.systems).map(|(old, new)| (&old.name, &new.name)).find_map(renamed);
    let object = before.objects.iter().zip(&scene.objects).map(|(old, new)| (&old.name, &new.name)).find_map(renamed);
    let mut edits = Vec::new();
    for (index, settings) in scene.systems.iter_mut().enumerate() {
        let path = |keys: &[Step]| [&[Key("system"), Index(index)], keys].concat();
        for (keys, names) in [(&[Key("like")][..], &system), (&[Key("emitter"), Key("owner")], &object)] {
            if let Some([_, new]) = names.as_ref().filter(|[old, _]| written.word(&path(keys)) == Some(old)) {
                edits.push(KeyEdit { path: path(keys), action: KeyAction::Set(literal::text(new)) });
            }
        }
        let parents = &mut settings.emitter.from;
        if let Some([old, new]) = system
            .as_ref()
            .filter(|[old, _]| parents.contains(old) && written.has(&path(&[Key("emitter"), Key("from")])))
        {
            parents.iter_mut().filter(|parent| *parent == old).for_each(|parent| parent.clone_from(new));
            edits.push(KeyEdit {
                path: path(&[Key("emitter"), Key("from")]),
                action: KeyAction::Set(literal::of(ValueMut::Names(parents))),
            });
        }
    }
    edits
}
