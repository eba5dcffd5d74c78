//! The side panel: the file menu, above the settings of a layer, of the scene or of the export.

use super::Tab;
use crate::Scene;
use crate::app::editor::InspectorTab;
use crate::app::editor::files::FilePurpose;
use crate::app::viewer::action::Action;
use crate::app::viewer::state::Editor;
use egui::{Button, RichText, ScrollArea, Ui};

const WIDTH: f32 = 360.0;

pub fn show(ui: &mut Ui, editor: &mut Editor, actions: &mut Vec<Action>) {
    egui::Panel::left("sidebar").resizable(false).exact_size(WIDTH).show(ui, |ui| {
        ui.add_space(4.0);
        ui.spacing_mut().slider_width = 120.0;
        ui.horizontal(|ui| file_row(ui, editor, actions));
        ui.separator();
        let Editor { workspace, document, playback, .. } = editor;
        let mut tab = workspace.tab;
        ui.horizontal(|ui| {
            for (each, label) in [(Tab::Layer, "Layer"), (Tab::Scene, "Scene"), (Tab::Export, "Export")] {
                ui.selectable_value(&mut tab, each, RichText::new(label).size(15.0));
            }
        });
        let request = match workspace.tab {
            Tab::Layer => workspace.inspector.show(ui, document, InspectorTab::Layer, playback.time()),
            Tab::Scene => workspace.inspector.show(ui, document, InspectorTab::Scene, playback.time()),
            Tab::Export => {
                actions.extend(workspace.export.show(ui, document, playback));
                None
            }
        };
        // Only now, so that a field which was being typed in has had its last frame.
        if std::mem::replace(&mut workspace.tab, tab) != tab {
            workspace.inspector.search.clear();
        }
        request.into_iter().for_each(|request| editor.choose_file(FilePurpose::Asset(request)));
    });
}

fn file_row(ui: &mut Ui, editor: &Editor, actions: &mut Vec<Action>) {
    ui.menu_button("File", |ui| file_menu(ui, editor, actions));
    for (label, keys, is_enabled, action) in [
        ("Scenes", "L", true, Action::ToggleSceneList),
        ("Save", "Ctrl+S", true, Action::Save),
        ("Undo", "Ctrl+Z", editor.document.can_undo(), Action::Undo),
        ("Redo", "Ctrl+Shift+Z", editor.document.can_redo(), Action::Redo),
        ("Hide", "Tab", true, Action::TogglePanel),
    ] {
        actions.extend(ui.add_enabled(is_enabled, Button::new(label)).on_hover_text(keys).clicked().then_some(action));
    }
}

fn file_menu(ui: &mut Ui, editor: &Editor, actions: &mut Vec<Action>) {
    let mut item = |ui: &mut Ui, label: &str, keys: &str, action: Action| {
        let button = ui.add(Button::new(label).shortcut_text(keys)).accessible_name(label);
        actions.extend(button.clicked().then_some(action));
    };
    item(ui, "New", "Ctrl+N", Action::New(None));
    let builtins = ui.menu_button("New from", |ui| {
        let list = ScrollArea::vertical().min_scrolled_height(ui.ctx().content_rect().height() - 100.0);
        list.show(ui, |ui| Scene::builtin_names().for_each(|name| item(ui, name, "", Action::New(Some(name)))));
    });
    builtins.response.accessible_name("New from");
    item(ui, "Open…", "Ctrl+O", Action::ChooseScene);
    let recent = ui.menu_button("Open recent", |ui| {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        let files = editor.recent.files();
        if files.is_empty() {
            ui.label("No file yet");
        }
        for file in files {
            let [name, folder] = [file.file_name(), file.parent().map(AsRef::as_ref)].map(Option::unwrap_or_default);
            item(ui, &name.to_string_lossy(), &folder.to_string_lossy(), Action::Open(file.clone()));
        }
    });
    recent.response.accessible_name("Open recent");
    ui.separator();
    item(ui, "Save", "Ctrl+S", Action::Save);
    item(ui, "Save as…", "Ctrl+Shift+S", Action::SaveAs);
    item(ui, "Export…", "Ctrl+E", Action::ShowExport);
    ui.separator();
    item(ui, "Quit", "Ctrl+Q", Action::Quit);
}
