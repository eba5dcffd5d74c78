//! The part of the side panel that edits a document: the search field, and the form of a layer or of the scene.

pub mod asset_pickers;
pub mod color;
mod curves;
pub mod form;
pub mod number;
mod relevance;
pub mod widgets;

use super::document::Document;
use super::document::paths::{in_system, switched_on, under};
use super::document::rewrite::KeyEdit;
use crate::Camera;
use crate::scene::literal;
use crate::settings::check::{SettingError, Step};
use crate::settings::keys::Table;
use anyhow::Result;
use egui::{ScrollArea, TextEdit, Ui};
use form::{AssetRequest, Form};
use relevance::Search;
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
    pub search: String,
    /// Whether the search field is to take the keyboard.
    pub wants_search: bool,
    /// Why the last edit was refused, at the key whose control made it, and the text that it was meant for.
    refusal: Option<(SettingError, String)>,
}

impl Inspector {
    /// `time` is the playhead's.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        document: &mut Document,
        subject: InspectorTab,
        time: f64,
    ) -> Option<AssetRequest> {
        self.search_field(ui);
        if !document.is_editable() {
            ui.label("The file has a mistake. Mend it in your editor, or undo.");
            ui.disable();
        }
        self.refusal.take_if(|(_, text)| text != document.text());
        let mut scene = document.scene().clone();
        let search = Search::new(&self.search);
        let mut form = Form::new(document, &search, self.refusal.as_ref().map(|(refusal, _)| refusal), time);
        let scroll = ScrollArea::vertical().id_salt((subject == InspectorTab::Layer, &self.search)).auto_shrink(false);
        scroll.show(ui, |ui| {
            if subject == InspectorTab::Layer || !search.is_empty() {
                self.layer_form(ui, &mut form, document, scene.systems.get_mut(self.layer));
            }
            if subject == InspectorTab::Scene || !search.is_empty() {
                form.table(ui, &mut scene);
            }
            if form.rows_shown == 0 && !search.is_empty() {
                ui.label(format!("No setting has {:?} in its name or its meaning.", self.search.trim()));
            }
        });
        let Form { edits, edited, request, .. } = form;
        if let Some(path) = edited {
            let refused = document.edit_towards(edits, &scene).err();
            self.refusal =
                refused.map(|cause| (SettingError { path, cause: cause.to_string() }, document.text().into()));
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
            if ui
                .add_enabled(!self.search.is_empty(), egui::Button::new("×"))
                .accessible_name("end the search")
                .clicked()
            {
                self.search.clear();
            }
        });
    }

    fn layer_form(
        &self,
        ui: &mut Ui,
        form: &mut Form<'_>,
        document: &Document,
        system: Option<&mut crate::SystemSettings>,
    ) {
        let Some(system) = system else {
            ui.label("An effect is made of layers, and this has none yet. Choose \"Add layer\" under the view.");
            return;
        };
        if let Some(model) = document.written.model_of(self.layer) {
            ui.label(format!("The dim settings follow the layer {model:?}."));
        }
        form.path = in_system(self.layer, &[]);
        form.table(ui, system);
        form.path.clear();
    }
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
