//! The panel under the view: a ruler, and a row for each layer with its name and its track.

use super::toolbars::{self, SHORTEST_LOOP};
use super::tracks::{self, LayerSpan, LayerTrack, TimeAxis, TrackDrag};
use super::{Tab, layer_list, object_tracks};
use crate::app::editor::Editor;
use crate::app::editor::action::Action;
use crate::app::editor::document::layers::LayerEdit;
use crate::app::editor::inspector::Inspector;
use crate::app::editor::inspector::widgets::{Named, round_step};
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
    /// The time at the left end and the seconds that are shown, unless that is all of them.
    zoomed: Option<[f64; 2]>,
    /// All of them. That stays while anything is dragged.
    whole: f64,
}

impl TimelinePanel {
    /// Returns whether a grip was held.
    pub fn let_go(&mut self) -> bool {
        self.drag.take().is_some()
    }

    /// Comes `factor` times nearer to the time `about`, and then moves on by `shift` of what is shown.
    fn zoom(&mut self, factor: f64, about: f64, shift: f64) {
        let [start, length] = self.zoomed.unwrap_or([0.0, self.whole]);
        let new = (length / factor).max(0.05);
        let start = about - (about - start) * new / length + shift * new;
        self.zoomed = (new < self.whole).then(|| [start.clamp(0.0, self.whole - new), new]);
    }

    /// Scroll over the ruler, or with Ctrl anywhere, to zoom. Scroll sideways to move along.
    fn follow_wheel(&mut self, ui: &Ui, ruler: Rect, axis: TimeAxis) {
        let area = ruler.with_max_y(ui.max_rect().bottom());
        let Some(pointer) = ui.ctx().pointer_hover_pos().filter(|_| ui.rect_contains_pointer(area)) else { return };
        let (scroll, pinch) = ui.input(|input| (input.smooth_scroll_delta, input.zoom_delta()));
        let factor = pinch * if ruler.contains(pointer) { (scroll.y / 200.0).exp() } else { 1.0 };
        if factor != 1.0 || scroll.x != 0.0 {
            self.zoom(factor.into(), axis.time_at(pointer.x), (-scroll.x / axis.x.span()).into());
        }
    }

    fn zoom_buttons(&mut self, ui: &mut Ui, room: Rect, time: f64) {
        let layout = egui::Layout::right_to_left(egui::Align::Center);
        let ui = &mut ui.new_child(egui::UiBuilder::new().max_rect(room).layout(layout));
        for (label, name, factor) in [("+", "zoom in", 2.0), ("−", "zoom out", 0.5), ("All", "zoom to all", 1e-9)] {
            if ui.small_button(label).accessible_name(name).on_hover_text("Or scroll over the ruler").clicked() {
                self.zoom(factor, time, 0.0);
            }
        }
    }
}

pub fn show(ui: &mut Ui, editor: &mut Editor, actions: &mut Vec<Action>) {
    let room = ui.available_height();
    let panel = egui::Panel::bottom("timeline").resizable(true).default_size(220.0);
    panel.size_range(0.0..=0.6 * room).min_size(110_f32.min(0.6 * room)).show(ui, |ui| {
        let Editor { workspace, playback, thumbnails, .. } = editor;
        let spans = tracks::layer_spans(playback.player.scene(), &playback.player.effect.graph);
        if !ui.input(|input| input.pointer.any_down()) || workspace.timeline.whole == 0.0 {
            workspace.timeline.drag = None;
            workspace.timeline.whole = tracks::timeline_length(playback.player.scene(), &spans);
        }
        let length = workspace.timeline.whole;

        ui.add_space(4.0);
        let mut row = |ui: &mut Ui, actions: &mut Vec<Action>| {
            actions.extend(toolbars::add_layer(ui, thumbnails));
            toolbars::layer(ui, workspace.inspector.layer, spans.len(), thumbnails, actions);
        };
        let is_wide = ui.available_width() > 870.0;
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
        let [start, length] = workspace.timeline.zoomed.unwrap_or([0.0, length]);
        let axis = TimeAxis { x: Rangef::new(left, (top.right() - 18.0).max(left + 1.0)), start, length };
        let strip = Rect::from_x_y_ranges(axis.x, top.y_range());
        ruler(ui, strip, axis, playback, actions);
        workspace.timeline.follow_wheel(ui, strip, axis);
        workspace.timeline.zoom_buttons(ui, top.with_max_x(left - 8.0), playback.time().clamp(start, axis.end()));
        ui.spacing_mut().item_spacing.y = 0.0;
        let rows = ScrollArea::vertical().auto_shrink(false).min_scrolled_height(0.0);
        let rows = rows.show(ui, |ui| layers(ui, editor, &spans, axis, actions));
        let x = axis.x_of(editor.playback.time());
        ui.painter().vline(x, top.top()..=rows.inner_rect.bottom(), (1.5, ACCENT));
    });
}

fn ruler(ui: &Ui, rect: Rect, axis: TimeAxis, playback: &mut Playback, actions: &mut Vec<Action>) {
    let painter = ui.painter();
    painter.rect_filled(rect, 2.0, ui.visuals().extreme_bg_color);
    let scrub = ui.interact(rect, Id::unique("ruler"), Sense::CLICK | Sense::DRAG).named("ruler");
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
    for time in
        ((axis.start / step).ceil() as u64..).map(|tick| tick as f64 * step).take_while(|time| *time < axis.end())
    {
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
        let Editor { workspace, playback, document, thumbnails, .. } = editor;
        let (_, row) = ui.allocate_space(vec2(ui.available_width(), ROW_HEIGHT));
        let is_selected = layer == workspace.inspector.layer;
        if is_selected || workspace.inspector.others.contains(&layer) {
            ui.painter().rect_filled(row, 2.0, ui.visuals().selection.bg_fill.gamma_multiply(0.5));
        }
        if is_selected
            && (std::mem::replace(&mut workspace.timeline.revealed, layer) != layer || workspace.renaming.is_some())
        {
            ui.scroll_to_rect(row, None);
        }
        if !ui.is_rect_visible(row) && !is_selected {
            continue;
        }
        let head = Rect::from_x_y_ranges(row.left()..=axis.x.min - 8.0, row.y_range());
        let head = layer_list::show(
            ui,
            head,
            layer_list::LayerRow { layer, indent },
            workspace,
            &playback.player,
            thumbnails,
            actions,
        );
        let track = LayerTrack { player: &playback.player, layer, span, axis, y: row.y_range() };
        let track = track.show(ui, &mut workspace.timeline.drag);
        if head.is_selected || track.is_selected {
            select(&mut workspace.inspector, layer, ui.input(|input| input.modifiers));
            workspace.tab = Tab::Layer;
        }
        if let Some(pointer) = ui.ctx().pointer_interact_pos().filter(|_| head.is_dragged || head.is_dropped) {
            let place = (layer as f32 + (pointer.y - row.top()) / ROW_HEIGHT).round().clamp(0.0, spans.len() as f32);
            ui.painter().hline(row.x_range(), row.top() + (place - layer as f32) * ROW_HEIGHT, (2.0, ACCENT));
            let past = pointer.y - ui.clip_rect().y_range().clamp(pointer.y);
            ui.scroll_with_delta(vec2(0.0, -past.clamp(-6.0, 6.0)));
            actions.extend(head.is_dropped.then_some(Action::EditLayer(LayerEdit::MoveBefore(place as usize))));
        }
        let moved = if track.edits.is_empty() { Ok(()) } else { document.edit(track.edits) };
        let renamed = head.new_name.map(|name| document.edit_layer(layer, &LayerEdit::Rename(name)));
        editor.show_error(moved.and(renamed.transpose()).map(drop));
    }
    let objects = editor.playback.player.scene().objects.iter().enumerate().filter(|(_, it)| !it.path.is_empty());
    let mut row = |(index, object)| {
        let (_, row) = ui.allocate_space(vec2(ui.available_width(), ROW_HEIGHT));
        object_tracks::show(ui, row, axis, index, object)
    };
    let edits: Vec<_> = objects.filter_map(&mut row).collect();
    let moved = if edits.is_empty() { Ok(()) } else { editor.document.edit(edits) };
    editor.show_error(moved);
}

/// With Ctrl, the layer is added to those that are selected, or taken from them. With Shift, all up to it are added.
fn select(inspector: &mut Inspector, layer: usize, modifiers: egui::Modifiers) {
    let mut layers = inspector.selected();
    let shown = inspector.layer;
    match layers.iter().position(|&own| own == layer) {
        _ if modifiers.shift => layers = [shown].into_iter().chain(shown.min(layer)..=shown.max(layer)).collect(),
        Some(place) if modifiers.command => _ = layers.remove(place),
        None if modifiers.command => layers.insert(0, layer),
        _ => layers = vec![layer],
    }
    inspector.select(&layers);
}
