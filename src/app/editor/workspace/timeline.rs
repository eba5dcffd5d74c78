//! The panel under the view: a ruler, and a row for each layer with its name and its track.

use super::toolbars::{self, SHORTEST_LOOP};
use super::tracks::{self, LayerSpan, LayerTrack, TimeAxis, TrackDrag};
use super::{Tab, layer_list};
use crate::app::editor::Editor;
use crate::app::editor::action::Action;
use crate::app::editor::document::layers::LayerEdit;
use crate::app::editor::inspector::widgets::Named;
use crate::app::editor::theme::{ACCENT, FAINT, LOOP};
use crate::app::playback::Playback;
use egui::{Align2, CursorIcon, FontId, Id, Rangef, Rect, ScrollArea, Sense, Ui, pos2, vec2};

const ROW_HEIGHT: f32 = 20.0;
/// The width of a layer's name, with its buttons and its count.
const NAME_WIDTH: f32 = 220.0;
/// The least distance between two of the ruler's numbers.
const TICK_SPACING: f32 = 56.0;

#[derive(Default)]
pub struct TimelinePanel {
    drag: Option<TrackDrag>,
    /// The layer that was selected in the last frame.
    revealed: usize,
}

pub fn show(ui: &mut Ui, editor: &mut Editor, actions: &mut Vec<Action>) {
    let room = ui.available_height();
    let panel = egui::Panel::bottom("timeline").resizable(true).default_size(220.0);
    panel.size_range(0.0..=0.6 * room).min_size(110_f32.min(0.6 * room)).show(ui, |ui| {
        let Editor { workspace, playback, .. } = editor;
        let spans = tracks::layer_spans(playback.player.scene(), &playback.player.effect.graph);
        workspace.timeline.drag.take_if(|_| !ui.input(|input| input.pointer.any_down()));
        let held = workspace.timeline.drag.as_ref().map(|drag| drag.length);
        let fitted = tracks::timeline_length(playback.player.scene(), &spans);
        let length = held.unwrap_or(fitted);

        ui.add_space(4.0);
        let row = |ui: &mut Ui, actions: &mut Vec<Action>| {
            actions.extend(toolbars::add_layer(ui));
            toolbars::layer(ui, workspace.inspector.layer, spans.len(), actions);
        };
        let is_wide = ui.available_width() > 860.0;
        ui.horizontal(|ui| {
            row(ui, actions);
            if is_wide {
                ui.separator();
                toolbars::clock(ui, playback, length, actions);
            }
        });
        if !is_wide {
            ui.horizontal(|ui| toolbars::clock(ui, playback, length, actions));
        }

        let (_, top) = ui.allocate_space(vec2(ui.available_width(), ROW_HEIGHT));
        let left = top.left() + NAME_WIDTH;
        let axis = TimeAxis { x: Rangef::new(left, (top.right() - 18.0).max(left + 1.0)), length };
        ruler(ui, Rect::from_x_y_ranges(axis.x, top.y_range()), axis, playback, actions);
        ui.spacing_mut().item_spacing.y = 0.0;
        let rows = ScrollArea::vertical().auto_shrink(false).min_scrolled_height(0.0);
        let rows = rows.show(ui, |ui| layers(ui, editor, &spans, axis, actions));
        let x = axis.x_of(editor.playback.time());
        ui.painter().vline(x, top.top()..=rows.inner_rect.bottom(), (1.5, ACCENT));
    });
}

/// 1, 2 or 5 times a power of ten.
fn round_step(least: f64) -> f64 {
    let power = 10_f64.powf(least.log10().floor());
    [1.0, 2.0, 5.0].into_iter().map(|factor| factor * power).find(|step| *step >= least).unwrap_or(10.0 * power)
}

fn ruler(ui: &Ui, rect: Rect, axis: TimeAxis, playback: &mut Playback, actions: &mut Vec<Action>) {
    let painter = ui.painter();
    painter.rect_filled(rect, 2.0, ui.visuals().extreme_bg_color);
    let scrub = ui.interact(rect, Id::unique("ruler"), Sense::DRAG).named("ruler");
    let time = scrub.interact_pointer_pos().map(|pointer| axis.time_at(pointer.x));
    actions.extend(time.filter(|time| !playback.is_paused || (time - playback.time()).abs() > 1e-6).map(Action::Seek));

    if let Some(range) = &mut playback.loop_range {
        let band = Rect::from_x_y_ranges(axis.x_of(range.start)..=axis.x_of(range.end), rect.y_range());
        painter.rect_filled(band, 0.0, LOOP.gamma_multiply(0.3));
        let grip = |name: &str, x: f32| {
            let knob = Rect::from_center_size(pos2(x, rect.center().y), vec2(5.0, rect.height()));
            painter.rect_filled(knob, 2.0, LOOP);
            let response = ui.interact(knob.expand2(vec2(3.0, 0.0)), Id::unique(name), Sense::DRAG);
            let response = response.named(name).on_hover_cursor(CursorIcon::ResizeHorizontal);
            response.interact_pointer_pos().map(|pointer| axis.time_at(pointer.x))
        };
        range.start = grip("loop start grip", band.left()).map_or(range.start, |at| at.min(range.end - SHORTEST_LOOP));
        range.end = grip("loop end grip", band.right()).unwrap_or(range.end);
    }

    let step = round_step(axis.seconds_per_point() * f64::from(TICK_SPACING));
    let decimals = (-step.log10().floor()).max(0.0) as usize;
    for time in (0..).map(|tick| f64::from(tick) * step).take_while(|time| *time < axis.length) {
        let x = axis.x_of(time);
        painter.vline(x, rect.center().y..=rect.bottom(), (1.0, FAINT));
        let (place, font) = (pos2(x + 4.0, rect.center().y), FontId::proportional(11.0));
        ui.painter_at(rect).text(place, Align2::LEFT_CENTER, format!("{time:.decimals$} s"), font, FAINT);
    }
}

fn layers(ui: &mut Ui, editor: &mut Editor, spans: &[LayerSpan], axis: TimeAxis, actions: &mut Vec<Action>) {
    if spans.is_empty() {
        ui.label("No layer yet. \"Add layer\" has a fireball, smoke, sparks and more to start from.");
    }
    let indents = layer_list::indents(&editor.playback.player.effect.graph.parents);
    for (layer, (&span, indent)) in spans.iter().zip(indents).enumerate() {
        let Editor { workspace, playback, document, .. } = editor;
        let (_, row) = ui.allocate_space(vec2(ui.available_width(), ROW_HEIGHT));
        let is_selected = layer == workspace.inspector.layer;
        if is_selected {
            ui.painter().rect_filled(row, 2.0, ui.visuals().selection.bg_fill.gamma_multiply(0.5));
            if std::mem::replace(&mut workspace.timeline.revealed, layer) != layer || workspace.renaming.is_some() {
                ui.scroll_to_rect(row, None);
            }
        }
        if !ui.is_rect_visible(row) && !is_selected {
            continue;
        }
        let head = Rect::from_x_y_ranges(row.left()..=axis.x.min - 8.0, row.y_range());
        let head =
            layer_list::show(ui, head, layer_list::LayerRow { layer, indent }, workspace, &playback.player, actions);
        let track = LayerTrack { player: &playback.player, layer, span, axis, y: row.y_range() };
        let track = track.show(ui, &mut workspace.timeline.drag);
        if head.is_selected || track.is_selected {
            workspace.inspector.layer = layer;
            workspace.tab = Tab::Layer;
        }
        let moved = if track.edits.is_empty() { Ok(()) } else { document.edit(track.edits) };
        let renamed = head.new_name.map(|name| document.edit_layer(layer, &LayerEdit::Rename(name)));
        editor.show_error(moved.and(renamed.transpose()).map(drop));
    }
}
