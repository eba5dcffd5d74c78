//! Lays out everything but the picture.

use super::action::Action;
use super::picker::Pick;
use super::state::Viewer;
use super::{dialog, orbit, overlay};
use crate::app::editor::widgets::Named;
use crate::app::editor::workspace;
use egui::{Id, Rect, Sense, Ui};

/// Returns where the picture goes.
pub fn show(ui: &mut Ui, viewer: &mut Viewer) -> Rect {
    // They are carried out last, since the click that asks for one may also end the typing in a field.
    let mut actions = Vec::new();
    if viewer.shows_panel {
        workspace::show_around_view(ui, viewer, &mut actions);
    }
    let view = ui.available_rect_before_wrap();
    let response = ui.interact(view, Id::unique("view"), Sense::DRAG).named("view");
    orbit::follow_mouse(&mut viewer.stage.camera, &response, ui);
    let picture = if viewer.shows_panel { workspace::show_in_view(ui, view, viewer) } else { view };
    overlay::show(ui, view, viewer, &mut actions);
    match viewer.picker.as_mut().and_then(|picker| picker.show(ui)) {
        Some(Pick::Scene(origin)) => actions.push(Action::Open(origin)),
        Some(Pick::Cancel) => viewer.picker = None,
        None => dialog::show(ui, viewer),
    }
    actions.into_iter().for_each(|action| viewer.act(action));
    if !ui.input(|input| input.pointer.any_down()) {
        viewer.document.end_gesture();
    }
    viewer.follow_document();
    viewer.workspace.apply_to(&mut viewer.stage, viewer.shows_panel);
    picture
}

#[cfg(test)]
mod tests;
