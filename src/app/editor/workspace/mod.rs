//! The editor's panels, which Tab shows: the sidebar, the timeline with its layers, and the tools in the view.

mod gizmos;
mod guides;
mod handles;
mod layer_list;
mod object_tracks;
mod timeline;
mod toolbars;
mod tracks;

use super::Editor;
use super::action::Action;
use super::export::ExportTab;
use super::files::FilePurpose;
use super::inspector::widgets::Named;
use super::inspector::{Inspector, InspectorTab};
use crate::app::export::Size;
use crate::app::playback::Playback;
use crate::app::playback::split_view::ViewBackground;
use crate::sim::Vec3;
use crate::{Bounds, Projection, Scene};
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
        self.inspector.select(&[0]);
        self.renaming = None;
        self.solo_mute = SoloMute::default();
        self.timeline = TimelinePanel::default();
        self.export.forget_scene();
    }

    /// Lets go of what is being dragged, or else of something that is selected. An edit may have been `taken_back`.
    pub fn cancel(&mut self, taken_back: bool) {
        if !(taken_back | self.gizmos.let_go() | self.timeline.let_go() | self.inspector.let_go()) {
            self.inspector.deselect();
        }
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
        self.inspector.others.retain(|&layer| layer < scene.systems.len());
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
    let size = Size { width: document.scene().export.width, height: document.scene().export.height };
    let frame = (workspace.shows_frame || workspace.tab == Tab::Export).then(|| guides::frame_in(view, size));
    let picture = frame.map_or(view, |frame| Rect::from_x_y_ranges(view.x_range(), frame.y_range()));
    let projector = ViewProjector::new(playback.player.placed(&playback.camera), picture);
    if workspace.shows_grid {
        guides::grid(&painter, &projector, playback.background);
    }
    if let Some(frame) = frame {
        let can_wait = ui.input(|input| !input.pointer.any_down() && input.time_since_last_scroll() > 0.3);
        let crop = workspace.export.framing.crop(playback, can_wait);
        let taken = crop.map_or(frame, |crop| guides::part_of(frame, crop.edges()));
        let note = match crop {
            Some(_) => ", fitted to the effect",
            None if document.scene().export.fit => ", unless the export can fit it to the effect",
            None => "",
        };
        guides::frame(&painter, view, frame, taken, &format!("{size}{note}"));
        ui.interact(taken, egui::Id::unique("export frame"), egui::Sense::hover()).named("export frame");
    }
    if workspace.tab != Tab::Export {
        let edit = workspace.gizmos.show(ui, &painter, &projector, &playback.player, workspace.inspector.layer);
        let result = edit.map_or(Ok(()), |edit| document.edit(vec![edit]));
        editor.show_error(result);
    }
    picture
}

/// Aims the view at these layers' particles, or at their emitters while they have none.
pub fn frame_layers(playback: &mut Playback, layers: &[usize]) {
    let player = &playback.player;
    let systems = || layers.iter().filter_map(|&layer| Some((layer, player.scene().systems.get(layer)?)));
    let particles = systems().filter_map(|(layer, _)| player.system_bounds(layer));
    let emitters = systems().map(|(_, system)| Bounds::around(system.emitter.position, 1.0));
    let Some(bounds) = particles.reduce(Bounds::union).or_else(|| emitters.reduce(Bounds::union)) else { return };
    let radius = ((Vec3::from(bounds.max) - Vec3::from(bounds.min)).norm() / 2.0).max(0.01);
    let target = Vec3::from(bounds.centre()) - Vec3::from(player.followed_place(&playback.camera));
    let camera = &mut playback.camera;
    let distance = match camera.projection {
        Projection::Perspective => radius / (camera.fov.to_radians() / 2.0).sin(),
        Projection::Orthographic => camera.distance(),
    };
    (camera.eye, camera.target) = ((target + camera.axes()[2] * distance).into(), target.into());
    if camera.projection == Projection::Orthographic {
        camera.height = 2.0 * radius;
    }
}

const SIDEBAR_WIDTH: f32 = 380.0;

/// The file menu, above the settings of a layer, of the scene or of the export.
fn sidebar(ui: &mut Ui, editor: &mut Editor, actions: &mut Vec<Action>) {
    let widths = SIDEBAR_WIDTH..=(0.6 * ui.available_width()).max(SIDEBAR_WIDTH);
    egui::Panel::left("sidebar").resizable(true).default_size(SIDEBAR_WIDTH).size_range(widths).show(ui, |ui| {
        // A row that is too long must not widen the panel.
        let (_, rect) = ui.allocate_space(ui.available_size());
        let ui = &mut ui.new_child(egui::UiBuilder::new().max_rect(rect));
        ui.add_space(4.0);
        ui.horizontal(|ui| file_row(ui, editor, actions));
        ui.separator();
        let Editor { workspace, document, playback, .. } = editor;
        let mut tab = workspace.tab;
        ui.horizontal(|ui| {
            for (each, label) in [(Tab::Layer, "Layer"), (Tab::Scene, "Scene"), (Tab::Export, "Export")] {
                ui.selectable_value(&mut tab, each, RichText::new(label).size(15.0));
            }
            if document.has_exported() {
                let help = format!("Export again, to {}", document.scene().export.file);
                let button = ui.button("Re-export").on_hover_text(help);
                actions.extend(button.clicked().then_some([Action::ShowExport, Action::Export]).into_iter().flatten());
            }
        });
        let request = match workspace.tab {
            Tab::Layer => workspace.inspector.show(ui, document, InspectorTab::Layer, playback.time()),
            Tab::Scene => workspace.inspector.show(ui, document, InspectorTab::Scene, playback.time()),
            Tab::Export => {
                actions.extend(workspace.export.show(ui, &mut workspace.inspector, document, playback));
                Ok(None)
            }
        };
        // Only now, so that a field which was being typed in has had its last frame.
        if std::mem::replace(&mut workspace.tab, tab) != tab {
            workspace.inspector.search.clear();
        }
        let asked =
            request.map(|request| request.into_iter().for_each(|it| editor.choose_file(FilePurpose::Asset(it))));
        editor.show_error(asked);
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
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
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
