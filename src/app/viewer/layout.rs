//! Lays out everything but the picture.

use super::{input, overlay};
use crate::app::editor::files::questions;
use crate::app::editor::files::scene_list::SceneChoice;
use crate::app::editor::inspector::widgets::Named;
use crate::app::editor::{Action, Editor, workspace};
use egui::{Id, Rect, Sense, Ui};

/// Returns where the picture goes.
pub fn show(ui: &mut Ui, editor: &mut Editor) -> Rect {
    // They are carried out last, since the click that asks for one may also end the typing in a field.
    let mut actions = Vec::new();
    if editor.shows_panel {
        workspace::show_around_view(ui, editor, &mut actions);
    }
    let view = ui.available_rect_before_wrap();
    let response = ui.interact(view, Id::unique("view"), Sense::DRAG).named("view");
    input::follow_mouse(&mut editor.playback.camera, &response, ui);
    let picture = if editor.shows_panel { workspace::show_in_view(ui, view, editor) } else { view };
    overlay::show(ui, view, editor, &mut actions);
    match editor.scene_list.as_mut().and_then(|scene_list| scene_list.show(ui, &mut editor.thumbnails)) {
        Some(SceneChoice::Scene(origin)) => actions.push(Action::Open(origin)),
        Some(SceneChoice::Cancel) => editor.scene_list = None,
        None => questions::show(ui, editor),
    }
    editor.thumbnails.work(ui.ctx(), &mut editor.playback.offscreen);
    editor.workspace.inspector.key.end_frame();
    actions.into_iter().for_each(|action| editor.request(action));
    if !ui.input(|input| input.pointer.any_down()) {
        editor.document.end_gesture();
    }
    editor.sync_playback();
    editor.workspace.apply_to(&mut editor.playback, editor.shows_panel);
    picture
}
