//! The editor's panels, which Tab shows: the sidebar, the timeline with its layers, and the tools in the view.

mod gizmos;
mod guides;
mod handles;
mod layer_list;
mod timeline;
mod toolbars;
mod tracks;

use super::Editor;
use super::action::Action;
use super::export::ExportTab;
use super::files::FilePurpose;
use super::inspector::{Inspector, InspectorTab};
use crate::Scene;
use crate::app::playback::Playback;
use crate::app::playback::split_view::ViewBackground;
use egui::{Button, Rect, RichText, ScrollArea, Ui};
use gizmos::Gizmos;
use guides::ViewProjector;
use layer_list::{Renaming, SoloMute};
use timeline::TimelinePanel;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Tab {
    #[default]
    Layer,
    Scene,
    Export,
}

#[derive(Default)]
pub struct Workspace {
    pub tab: Tab,
    pub inspector: Inspector,
    pub export: ExportTab,
    timeline: TimelinePanel,
    renaming: Option<Renaming>,
    solo_mute: SoloMute,
    gizmos: Gizmos,
    background: ViewBackground,
    shows_grid: bool,
    shows_frame: bool,
}

impl Workspace {
    /// Resets what belongs to one scene, when another is opened.
    pub fn forget_scene(&mut self) {
        self.inspector.layer = 0;
        self.renaming = None;
        self.solo_mute = SoloMute::default();
        self.timeline = TimelinePanel::default();
        self.export.forget_scene();
    }

    pub fn begin_search(&mut self) {
        self.inspector.wants_search = true;
        if self.tab == Tab::Export {
            self.tab = Tab::Layer;
        }
    }

    pub fn begin_rename(&mut self, scene: &Scene) {
        self.renaming = Renaming::of(scene, self.inspector.layer);
    }

    /// Whether it moves even while the scene is paused.
    pub fn is_animated(&self) -> bool {
        self.tab == Tab::Export && self.export.has_moving_preview()
    }

    /// Muting and other backgrounds last only while their controls are shown.
    pub fn apply_to(&mut self, playback: &mut Playback, is_shown: bool) {
        let scene = playback.player.scene();
        self.inspector.layer = self.inspector.layer.min(scene.systems.len().saturating_sub(1));
        playback.player.muted = if is_shown { self.solo_mute.hidden(scene) } else { Vec::new() };
        playback.background = if is_shown { self.background } else { ViewBackground::Scene };
    }
}

pub fn show_around_view(ui: &mut Ui, editor: &mut Editor, actions: &mut Vec<Action>) {
    sidebar(ui, editor, actions);
    timeline::show(ui, editor, actions);
    egui::Panel::top("view tools").show(ui, |ui| toolbars::view(ui, editor, actions));
}

/// Returns where the picture goes. That is lower than the `view` if the export's frame would not fit into it.
pub fn show_in_view(ui: &Ui, view: Rect, editor: &mut Editor) -> Rect {
    let Editor { workspace, playback, document, .. } = editor;
    let painter = ui.painter_at(view);
    let settings = &workspace.export.settings;
    let frame =
        (workspace.shows_frame || workspace.tab == Tab::Export).then(|| guides::frame_in(view, settings.size()));
    let picture = frame.map_or(view, |frame| Rect::from_x_y_ranges(view.x_range(), frame.y_range()));
    let projector = ViewProjector::new(playback.player.placed(&playback.camera), picture);
    if workspace.shows_grid {
        guides::grid(&painter, &projector, playback.background);
    }
    if let Some(frame) = frame {
        guides::frame(&painter, view, frame, &settings.frame_caption());
    }
    if workspace.tab != Tab::Export {
        let edit = workspace.gizmos.show(ui, &painter, &projector, &playback.player, workspace.inspector.layer);
        let result = edit.map_or(Ok(()), |edit| document.edit(vec![edit]));
        editor.show_error(result);
    }
    picture
}

const SIDEBAR_WIDTH: f32 = 360.0;

/// The file menu, above the settings of a layer, of the scene or of the export.
fn sidebar(ui: &mut Ui, editor: &mut Editor, actions: &mut Vec<Action>) {
    egui::Panel::left("sidebar").resizable(false).exact_size(SIDEBAR_WIDTH).show(ui, |ui| {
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
