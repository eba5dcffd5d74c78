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
use crate::app::editor::Panel;
use crate::app::viewer::action::Action;
use crate::app::viewer::split::Background;
use crate::app::viewer::stage::Stage;
use crate::app::viewer::state::Viewer;
use audition::Audition;
use egui::{Rect, Ui};
use export::Exporter;
use gizmos::Gizmos;
use layer_list::Renaming;
use projector::Projector;
use timeline::Timeline;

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
    pub panel: Panel,
    pub export: Exporter,
    timeline: Timeline,
    renaming: Option<Renaming>,
    audition: Audition,
    gizmos: Gizmos,
    background: Background,
    shows_grid: bool,
    shows_frame: bool,
}

impl Workspace {
    /// When another is opened.
    pub fn forget_scene(&mut self) {
        self.panel.layer = 0;
        self.renaming = None;
        self.audition = Audition::default();
        self.timeline = Timeline::default();
        self.export.forget_scene();
    }

    pub fn begin_search(&mut self) {
        self.panel.wants_search = true;
        if self.tab == Tab::Export {
            self.tab = Tab::Layer;
        }
    }

    pub fn begin_rename(&mut self, scene: &Scene) {
        self.renaming = Renaming::of(scene, self.panel.layer);
    }

    /// Whether it moves even while the scene is paused.
    pub fn is_animated(&self) -> bool {
        self.tab == Tab::Export && self.export.has_moving_preview()
    }

    /// Muting and other backgrounds last only while their controls are shown.
    pub fn apply_to(&mut self, stage: &mut Stage, is_shown: bool) {
        let scene = stage.player.scene();
        self.panel.layer = self.panel.layer.min(scene.systems.len().saturating_sub(1));
        stage.player.muted = if is_shown { self.audition.hidden(scene) } else { Vec::new() };
        stage.background = if is_shown { self.background } else { Background::Scene };
    }
}

pub fn show_around_view(ui: &mut Ui, viewer: &mut Viewer, actions: &mut Vec<Action>) {
    sidebar::show(ui, viewer, actions);
    timeline::show(ui, viewer, actions);
    egui::Panel::top("view tools").show(ui, |ui| toolbars::view(ui, viewer, actions));
}

/// Returns where the picture goes. That is lower than the `view` if the export's frame would not fit into it.
pub fn show_in_view(ui: &Ui, view: Rect, viewer: &mut Viewer) -> Rect {
    let Viewer { workspace, stage, document, .. } = viewer;
    let painter = ui.painter_at(view);
    let settings = &workspace.export.settings;
    let frame =
        (workspace.shows_frame || workspace.tab == Tab::Export).then(|| guides::frame_in(view, settings.size()));
    let picture = frame.map_or(view, |frame| Rect::from_x_y_ranges(view.x_range(), frame.y_range()));
    let projector = Projector::new(stage.player.placed(&stage.camera), picture);
    if workspace.shows_grid {
        guides::grid(&painter, &projector, stage.background);
    }
    if let Some(frame) = frame {
        guides::frame(&painter, view, frame, &settings.frame_caption());
    }
    if workspace.tab != Tab::Export {
        let edit = workspace.gizmos.show(ui, &painter, &projector, &stage.player, workspace.panel.layer);
        let result = edit.map_or(Ok(()), |edit| document.edit(vec![edit]));
        viewer.report(result);
    }
    picture
}
