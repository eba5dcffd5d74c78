//! What Tab adds to the viewer: the side panel, the timeline with its layers, and the tools in the view.

mod audition;
pub mod export;
mod gizmos;
mod guides;
mod layer_list;
mod projector;
mod sidebar;
mod timeline;
mod toolbars;
mod tracks;

use crate::Scene;
use crate::app::editor::Inspector;
use crate::app::viewer::action::Action;
use crate::app::viewer::split::ViewBackground;
use crate::app::viewer::stage::Playback;
use crate::app::viewer::state::Editor;
use audition::SoloMute;
use egui::{Rect, Ui};
use export::ExportTab;
use gizmos::Gizmos;
use layer_list::Renaming;
use projector::ViewProjector;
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
    /// When another is opened.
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
    sidebar::show(ui, editor, actions);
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
