//! The part of the side panel that edits a document: the search field, and the form of a layer or of the scene.

mod adjusters;
pub mod asset_pickers;
pub mod color;
mod curve_keys;
mod curves;
pub mod form;
mod gradients;
pub mod number;
mod relevance;
mod sections;
pub mod widgets;

use super::document::Document;
use super::document::paths::{in_system, switched_on, under};
use super::document::rewrite::KeyEdit;
use crate::scene::literal;
use crate::settings::check::{SettingError, Step};
use crate::settings::keys::Table;
use crate::{Camera, Scene};
use anyhow::Result;
use egui::{ScrollArea, TextEdit, Ui};
use form::{AssetRequest, Form};
use relevance::Search;
use std::collections::BTreeSet;
use std::path::Path;

/// Whose keys the form shows. A search looks at both.
#[derive(Clone, Copy, PartialEq)]
pub enum InspectorTab {
    Layer,
    Scene,
}

#[derive(Default)]
pub struct Inspector {
    /// The index of the system that is shown.
    pub layer: usize,
    /// Those that are selected with it.
    pub others: Vec<usize>,
    pub key: curve_keys::KeySelection,
    adjusting: Option<adjusters::Adjusting>,
    pub search: String,
    /// Whether the search field is to take the keyboard.
    pub wants_search: bool,
    /// Why the last edit was refused, at the key whose control made it, and the text that it was meant for.
    refusal: Option<(SettingError, String)>,
}

impl Inspector {
    /// In order. It is never empty.
    pub fn selected(&self) -> Vec<usize> {
        let all: BTreeSet<usize> = self.others.iter().copied().chain([self.layer]).collect();
        all.into_iter().collect()
    }

    /// The first is shown.
    pub fn select(&mut self, layers: &[usize]) {
        if let [first, others @ ..] = layers {
            (self.layer, self.others) = (*first, others.into());
        }
    }

    /// Returns whether the hue, the scale or the speed was being dragged.
    pub fn let_go(&mut self) -> bool {
        self.adjusting.take().is_some()
    }

    /// Lets go of one thing that is selected or sought.
    pub fn deselect(&mut self) {
        if !self.key.clear() && std::mem::take(&mut self.search).is_empty() {
            self.others.clear();
        }
    }

    /// `time` is the playhead's.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        document: &mut Document,
        subject: InspectorTab,
        time: f64,
    ) -> Result<Option<AssetRequest>> {
        self.search_field(ui);
        if !document.is_editable() {
            ui.label("The file has a mistake. Mend it in your editor, or undo.");
            ui.disable();
        }
        let (layer, is_layer) = (self.layer, subject == InspectorTab::Layer);
        let mut adjusted = Ok(());
        if !document.scene().systems.is_empty() {
            adjusted = adjusters::show(ui, document, is_layer.then(|| self.selected()), &mut self.adjusting);
            ui.separator();
        }
        let typed = self.search.clone();
        let scroll = ScrollArea::vertical().id_salt((is_layer, &typed)).auto_shrink(false);
        let shown = scroll.show(ui, |ui| {
            self.edit(document, &typed, time, |form, scene| {
                if is_layer || !typed.is_empty() {
                    layer_form(ui, form, layer, scene.systems.get_mut(layer));
                }
                if !typed.is_empty() {
                    found_in_scene(ui, form, scene);
                } else if !is_layer {
                    form.table(ui, scene);
                }
                if form.rows_shown == 0 && !typed.is_empty() {
                    ui.label(format!("No setting has {:?} in its name or its meaning.", typed.trim()));
                }
            })
        });
        adjusted.map(|()| shown.inner)
    }

    pub fn show_export(&mut self, ui: &mut Ui, document: &mut Document, time: f64) {
        self.edit(document, "", time, |form, scene| {
            form.path = under(&[], &["export"]);
            form.table(ui, &mut scene.export);
        });
    }

    /// Has `show` fill in a form for a copy of the scene, and makes the edits that come of it.
    fn edit(
        &mut self,
        document: &mut Document,
        search: &str,
        time: f64,
        show: impl FnOnce(&mut Form<'_>, &mut Scene),
    ) -> Option<AssetRequest> {
        self.refusal.take_if(|(_, text)| text != document.text());
        let (mut scene, search) = (document.scene().clone(), Search::new(search));
        let mut form = Form::new(document, &search, &mut self.key, self.refusal.as_ref().map(|(it, _)| it), time);
        show(&mut form, &mut scene);
        let Form { edits, edited, request, .. } = form;
        if let Some(path) = edited {
            let refused = document.edit_towards(edits, &scene).err();
            self.refusal = refused.map(|cause| (SettingError::here(cause).below(&path), document.text().into()));
        }
        request
    }

    fn search_field(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            let width = ui.available_width() - 36.0;
            let field =
                TextEdit::singleline(&mut self.search).hint_text("Find a setting (Ctrl+F)").desired_width(width);
            let field = ui.add(field).accessible_name("search");
            if std::mem::take(&mut self.wants_search) {
                field.request_focus();
                widgets::select_all(&field);
            }
            let end = ui.add_enabled(!self.search.is_empty(), egui::Button::new("×")).accessible_name("end the search");
            if end.clicked() || field.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Escape)) {
                self.search.clear();
            }
        });
    }
}

/// The heading is written last, since it is only for a search that finds something.
fn found_in_scene(ui: &mut Ui, form: &mut Form<'_>, scene: &mut Scene) {
    let (_, heading) = ui.allocate_space(egui::vec2(ui.available_width(), 24.0));
    let rows_before = form.rows_shown;
    form.table(ui, scene);
    if form.rows_shown > rows_before {
        ui.new_child(egui::UiBuilder::new().max_rect(heading)).heading("In the whole scene");
    }
}

fn layer_form(ui: &mut Ui, form: &mut Form<'_>, layer: usize, system: Option<&mut crate::SystemSettings>) {
    let Some(system) = system else {
        ui.label("An effect is made of layers, and this has none yet. Choose \"Add layer\" under the view.");
        return;
    };
    if let Some(model) = form.document.written.model_of(layer) {
        ui.label(format!("The dim settings follow the layer {model:?}."));
    }
    form.path = in_system(layer, &[]);
    form.layer(ui, system);
    form.path.clear();
}

impl Document {
    /// Makes `view` the scene's camera.
    pub fn use_camera(&mut self, view: &Camera) -> Result<()> {
        let [mut view, mut own] = [view, &self.scene().camera].map(Camera::clone);
        let differing = view.keys().iter().enumerate().filter_map(|(index, key)| {
            let [new, old] = [&mut view, &mut own].map(|camera| switched_on(camera.get(index)).map(literal::of));
            Some(KeyEdit::set(under(&[], &["camera", key.name]), new.filter(|new| Some(new) != old.as_ref())?))
        });
        let edits = differing.collect();
        self.end_gesture();
        self.edit(edits)
    }

    /// Gives the key at `path` a texture's or a mesh's file.
    pub fn use_file(&mut self, path: Vec<Step>, file: &Path) -> Result<()> {
        self.end_gesture();
        self.edit(vec![KeyEdit::set(path, literal::path(&self.name_for(file)))])
    }
}
