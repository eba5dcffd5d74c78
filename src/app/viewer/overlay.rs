//! What is written over the picture: the guide, the figures, the keys, the divider, and messages.

use super::input::LEGEND;
use crate::app::editor::inspector::widgets::Named;
use crate::app::editor::theme::{ACCENT, ERROR, FAINT, TEXT};
use crate::app::editor::{Action, Editor};
use crate::app::playback::split_view::{Comparison, SplitView};
use crate::app::playback::{FrameTimer, Playback};
use crate::app::render_path::{DIFFERENCE_GAIN, RenderPath};
use crate::app::setup::Simulation;
use crate::render::{Mode, Pipeline, Style};
use egui::text::LayoutJob;
use egui::{
    Align2, Area, Color32, CursorIcon, FontId, Frame, Grid, Id, Label, Pos2, Rect, RichText, Sense, TextFormat, Ui,
    pos2, vec2,
};

const MARGIN: f32 = 8.0;
/// The width of the text in the left card.
const COLUMN: f32 = 220.0;

pub fn show(ui: &Ui, view: Rect, editor: &mut Editor, actions: &mut Vec<Action>) {
    let inside = view.shrink(MARGIN);
    if let Some(comparison) = editor.playback.split.comparison {
        divider(ui, view, &mut editor.playback.split, editor.playback.offscreen.renderer.style, comparison);
    }
    offer_recovery(ui, view, editor, actions);
    if editor.shows_overlay && !editor.shows_panel {
        let has_room_for_keys = view.width() > 960.0;
        let top = bar(ui, inside, editor, actions).bottom() + MARGIN;
        card(ui, "figures", pos2(inside.left(), top), Align2::LEFT_TOP, |ui| {
            ui.set_width(COLUMN);
            let scene = editor.playback.player.scene();
            paragraph(ui, &scene.title, 18.0);
            paragraph(ui, &scene.description, 14.0);
            ui.separator();
            figures(ui, &editor.playback);
            if !has_room_for_keys {
                ui.colored_label(FAINT, "Space: next scene. Tab: edit. H: hide.");
            }
        });
        if has_room_for_keys {
            card(ui, "keys", pos2(inside.right(), top), Align2::RIGHT_TOP, |ui| {
                rows(ui, LEGEND.map(|[key, what]| (key, what.into())))
            });
        }
    }
    let foot = messages(ui, inside, editor).map_or(inside.bottom(), |card| card.top() - MARGIN);
    let player = &editor.playback.player;
    if let Some(caption) = player.scene().caption_at(player.time()).filter(|_| editor.shows_overlay) {
        card(ui, "caption", pos2(view.center().x, foot), Align2::CENTER_BOTTOM, |ui| {
            ui.set_max_width(text_width(inside));
            paragraph(ui, caption, 17.0);
        });
    }
}

/// The width of the text in a card that is as wide as `inside`.
fn text_width(inside: Rect) -> f32 {
    (inside.width() - 2.0 * MARGIN).max(100.0)
}

/// The bar across the top: a button for the list of scenes, and the render path.
fn bar(ui: &Ui, inside: Rect, editor: &Editor, actions: &mut Vec<Action>) -> Rect {
    let area = card_area("bar", inside.left_top(), Align2::LEFT_TOP).interactable(true);
    let fill = |ui: &mut Ui| {
        ui.set_width(text_width(inside));
        ui.horizontal_top(|ui| {
            if ui.button(RichText::new("Scenes").color(TEXT)).clicked() {
                actions.push(Action::ToggleSceneList);
            }
            render_path_line(ui, editor.playback.offscreen.renderer.style);
        });
    };
    area.show(ui.ctx(), |ui| card_frame().show(ui, fill)).inner.response.rect
}

/// Offers the work that a crash has left. The offer takes no keys, and the scene plays on behind it.
fn offer_recovery(ui: &Ui, view: Rect, editor: &mut Editor, actions: &mut Vec<Action>) {
    let abandoned = &mut editor.recovery.abandoned;
    let Some(name) = abandoned.last().map(|leftover| leftover.work.origin.display().to_string()) else { return };
    let area = card_area("recovery", view.center_top() + vec2(0.0, 64.0), Align2::CENTER_TOP);
    let offer = |ui: &mut Ui| {
        ui.set_width(320.0);
        ui.colored_label(ACCENT, format!("When gnist last ran, it ended with unsaved changes to {name}."));
        ui.horizontal(|ui| {
            actions.extend(ui.button("Recover them").clicked().then_some(Action::Recover));
            if ui.button("Discard them").clicked() {
                abandoned.pop().into_iter().for_each(|leftover| leftover.discard());
            }
            if ui.button("Ask next time").clicked() {
                abandoned.pop();
            }
        });
    };
    area.order(egui::Order::Foreground)
        .interactable(true)
        .show(ui.ctx(), |ui| Frame::popup(ui.style()).show(ui, offer));
}

fn messages(ui: &Ui, inside: Rect, editor: &Editor) -> Option<Rect> {
    // The panel shows the scene's own warnings at their fields, and has no card for the playback's notes.
    let own = if editor.shows_panel { &[] } else { editor.document.scene().warnings() };
    let warnings = editor.document.import_warnings().iter().chain(own).take(3);
    let notes = editor.playback.omission_notes().filter(|_| editor.shows_panel).map(|note| (note, FAINT));
    let warnings = warnings.map(|warning| (format!("warning: {warning}"), ACCENT)).chain(notes);
    let error = editor.document.error.iter().map(|error| (format!("{error}\nThe last good scene plays on."), ERROR));
    let message = editor.message.iter().map(|it| (it.text.clone(), if it.is_error { ERROR } else { TEXT }));
    let lines: Vec<_> = warnings.filter(|_| editor.shows_overlay).chain(error).chain(message).collect();
    (!lines.is_empty()).then(|| {
        card(ui, "messages", inside.left_bottom(), Align2::LEFT_BOTTOM, |ui| {
            ui.set_max_width(text_width(inside));
            lines.into_iter().for_each(|(text, color)| _ = ui.colored_label(color, text));
        })
    })
}

fn card_area(name: &str, place: Pos2, pivot: Align2) -> Area {
    Area::new(Id::unique(name)).fixed_pos(place).pivot(pivot).interactable(false).fade_in(false).constrain(false)
}

fn card_frame() -> Frame {
    Frame::new().fill(Color32::from_black_alpha(200)).corner_radius(5.0).inner_margin(MARGIN)
}

/// Shows a card that lets the mouse through to the picture. Returns where it lies.
fn card(ui: &Ui, name: &str, place: Pos2, pivot: Align2, fill: impl FnOnce(&mut Ui)) -> Rect {
    card_area(name, place, pivot).show(ui.ctx(), |ui| card_frame().show(ui, fill)).inner.response.rect
}

fn rows<const N: usize>(ui: &mut Ui, rows: [(&str, String); N]) {
    Grid::new("rows").min_row_height(0.0).spacing([10.0, 2.0]).show(ui, |ui| {
        for (name, value) in rows {
            ui.colored_label(FAINT, name);
            ui.colored_label(TEXT, value);
            ui.end_row();
        }
    });
}

/// Writes a number, with a thin space between the thousands.
fn count(number: usize) -> String {
    if number < 10_000 { number.to_string() } else { grouped(number) }
}

fn grouped(number: usize) -> String {
    if number < 1000 { number.to_string() } else { format!("{}\u{2009}{:03}", grouped(number / 1000), number % 1000) }
}

fn times(meter: &FrameTimer, uses_gpu: bool) -> String {
    let gpu = if uses_gpu { format!(", GPU {:.2} ms", meter.gpu_milliseconds) } else { String::new() };
    format!("{:.2} ms{gpu}", meter.cpu_milliseconds)
}

fn figures(ui: &mut Ui, playback: &Playback) {
    let Playback { player, report, .. } = playback;
    ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
    let state = match playback.seek_target {
        Some(seek_target) => format!(", on the way to {seek_target:.2}"),
        None => if playback.is_paused { ", paused" } else { "" }.into(),
    };
    let kinds =
        [(report.sprites, "points"), (report.quads, "quads"), (report.splats, "splats"), (report.meshes, "meshes")];
    let drawn: Vec<_> =
        kinds.iter().filter(|kind| kind.0 > 0).map(|(number, kind)| format!("{} {kind}", count(*number))).collect();
    rows(
        ui,
        [
            ("time", format!("{:.2} s{state}", player.clock())),
            ("active", count(player.active_count())),
            ("free", count(player.free_count())),
            ("simulated on", format!("the {}", playback.flags.sim.to_string().to_uppercase())),
            ("drawn as", drawn.join("\n")),
            ("vertices", count(report.vertices)),
            ("step", times(&playback.step_timer, playback.flags.sim == Simulation::Gpu)),
            ("draw", times(&playback.draw_timer, true)),
        ],
    );
    ui.set_max_width(COLUMN);
    for note in playback.notes() {
        ui.add(egui::Label::new(RichText::new(note).color(FAINT)).wrap());
    }
}

fn divider(ui: &Ui, view: Rect, split: &mut SplitView, style: Style, comparison: Comparison) {
    let own = RenderPath::of(style);
    let x = view.left() + split.divider * view.width();
    let label = |name: &str, x: f32, pivot: Align2, text: String| {
        let label = egui::Label::new(RichText::new(text).color(TEXT)).extend();
        card(ui, name, pos2(x, view.bottom() - 56.0), pivot, |ui| _ = ui.add(label));
    };
    if split.shows_difference {
        return label(
            "difference",
            view.center().x,
            Align2::CENTER_BOTTOM,
            format!("{own} − {comparison}, ×{DIFFERENCE_GAIN}   (X another, D the pictures)"),
        );
    }
    label("left", x - MARGIN, Align2::RIGHT_BOTTOM, format!("{own}   (M, F)"));
    label("right", x + MARGIN, Align2::LEFT_BOTTOM, format!("{comparison}   (X another, D the difference)"));
    let grip = Rect::from_center_size(pos2(x, view.center().y), vec2(16.0, view.height()));
    let grip = ui.interact(grip, Id::unique("divider"), Sense::drag()).on_hover_cursor(CursorIcon::ResizeHorizontal);
    if let Some(pointer) = grip.named("divider").interact_pointer_pos() {
        split.divider = ((pointer.x - view.left()) / view.width()).clamp(0.01, 0.99);
    }
    ui.painter().vline(x, view.y_range(), (1.0, ACCENT));
    ui.painter().circle_filled(pos2(x, view.center().y), 6.0, ACCENT);
}

/// A description or a caption is cut after so many letters, so that it cannot cover the picture.
const LONGEST_TEXT: usize = 400;

/// One line on what M and F have chosen, and whose way that is.
pub fn render_path_line(ui: &mut Ui, style: Style) {
    let [primitive, whose] = match style.mode {
        Mode::Sprite => ["Point sprites", " (M), tutorial B's way, drawn by "],
        Mode::Quad => ["Textured quads", " (M), tutorial A's way, drawn by "],
        Mode::Splat => ["Splats", " (Shift+M), our own way, drawn by "],
    };
    let pipeline = match style.pipeline {
        Pipeline::Shader => "our shaders",
        Pipeline::Fixed => "that tutorial's OpenGL calls",
    };
    let mut line = LayoutJob::default();
    let promise = "When you press M or F, the picture is meant to stay the same.";
    for (text, color) in [(primitive, ACCENT), (whose, TEXT), (pipeline, ACCENT), (" (F). ", TEXT), (promise, FAINT)] {
        line.append(text, 0.0, TextFormat::simple(FontId::proportional(14.0), color));
    }
    ui.add(Label::new(line).wrap());
}

/// A line that a scene file has written.
pub fn paragraph(ui: &mut Ui, text: &str, size: f32) {
    let mut letters = text.split_whitespace().flat_map(|word| word.chars().chain([' ']));
    let mut text: String = letters.by_ref().take(LONGEST_TEXT).collect();
    text.extend(letters.nth(1).map(|_| '…'));
    if !text.is_empty() {
        ui.add(Label::new(RichText::new(text.trim_end()).size(size).color(TEXT)).wrap());
    }
}

#[cfg(test)]
mod tests {
    use crate::Scene;

    #[test]
    fn a_caption_lasts_until_the_next_in_time_whatever_their_order_in_the_file() {
        let text = "format = 2\ncaption = [{ at = 2, text = 'two' }, { at = 1, text = 'one' }, { at = 3 }]";
        let scene = Scene::parse(text, "test.toml").unwrap();
        let shown = [0.9, 1.0, 1.9, 2.0, 3.5].map(|time| scene.caption_at(time));
        assert_eq!(shown, [None, Some("one"), Some("one"), Some("two"), None]);
    }
}
