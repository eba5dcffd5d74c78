//! An object's row on the timeline: a diamond for each keyframe of its path.

use super::tracks::{TimeAxis, diamond, seconds};
use crate::Object;
use crate::app::editor::document::paths::{in_item, under};
use crate::app::editor::document::rewrite::KeyEdit;
use crate::app::editor::inspector::widgets::Named;
use crate::app::editor::theme::{FAINT, LOOP};
use egui::{Align2, CursorIcon, FontId, Id, Rect, Sense, Ui, pos2, vec2};

/// In seconds. A keyframe is not dragged nearer to the next.
const LEAST_GAP: f64 = 0.001;

/// Returns the edit of a keyframe that is dragged.
pub fn show(ui: &Ui, row: Rect, axis: TimeAxis, index: usize, object: &Object) -> Option<KeyEdit> {
    let name = if object.name.is_empty() { format!("object {}", index + 1) } else { object.name.clone() };
    let (painter, y) = (ui.painter(), row.center().y);
    let head = ui.painter_at(row.with_max_x(axis.x.min - 8.0));
    head.text(pos2(row.left() + 44.0, y), Align2::LEFT_CENTER, &name, FontId::proportional(13.0), FAINT);
    let (first, last) = object.path.first().zip(object.path.last())?;
    painter.hline(axis.x_of(first.at)..=axis.x_of(last.at), y, (1.0, LOOP));
    let mut edit = None;
    for (number, keyframe) in object.path.iter().enumerate().filter(|(_, keyframe)| axis.shows(keyframe.at)) {
        let centre = pos2(axis.x_of(keyframe.at), y);
        painter.add(diamond(centre, LOOP));
        let grip = ui.interact(
            Rect::from_center_size(centre, vec2(10.0, 14.0)),
            Id::unique(("keyframe", index, number)),
            Sense::DRAG,
        );
        let grip =
            grip.named(format!("keyframe {} of {name}", number + 1)).on_hover_cursor(CursorIcon::ResizeHorizontal);
        if let Some(pointer) = grip.interact_pointer_pos().filter(|_| grip.drag_delta().x != 0.0) {
            let earliest = number.checked_sub(1).map_or(0.0, |before| object.path[before].at + LEAST_GAP);
            let latest = object.path.get(number + 1).map_or(f64::INFINITY, |after| after.at - LEAST_GAP);
            let path = under(&in_item(&in_item(&[], "object", index), "path", number), &["at"]);
            edit = Some(KeyEdit::set(path, seconds(axis.time_at(pointer.x).min(latest).max(earliest))));
        }
    }
    edit
}
