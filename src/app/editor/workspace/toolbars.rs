//! The rows of buttons for the view, for the layers and for the clock.

use super::Tab;
use super::gizmos::Tool;
use crate::app::editor::Editor;
use crate::app::editor::action::Action;
use crate::app::editor::document::layers::LayerEdit;
use crate::app::editor::document::presets::{CHILDREN, LAYERS, Preset};
use crate::app::editor::inspector::number::{self, Field};
use crate::app::editor::inspector::widgets;
use crate::app::editor::thumbnails::{Subject, Thumbnails};
use crate::app::playback::Playback;
use crate::settings::keys::Choice;
use crate::settings::units::{self, Unit};
use egui::{Button, Ui, vec2};

const RATES: [f64; 4] = [1.0, 0.5, 0.25, 0.1];
pub const SHORTEST_LOOP: f64 = 0.01;

pub fn view(ui: &mut Ui, editor: &mut Editor, actions: &mut Vec<Action>) {
    let Editor { workspace, playback, .. } = editor;
    ui.horizontal_wrapped(|ui| {
        ui.add_enabled_ui(workspace.tab != Tab::Export, |ui| {
            for (tool, label, help) in [
                (Tool::Move, "Move", "Handles that move the layer's emitter, shape, forces and colliders, and objects"),
                (Tool::Turn, "Turn", "Handles that turn them"),
            ] {
                if ui.selectable_label(workspace.gizmos.tool == Some(tool), label).on_hover_text(help).clicked() {
                    workspace.gizmos.tool = (workspace.gizmos.tool != Some(tool)).then_some(tool);
                }
            }
            workspace.gizmos.handle_menu(ui, &playback.player, workspace.inspector.layer);
        });
        ui.separator();
        ui.toggle_value(&mut workspace.shows_grid, "Grid");
        ui.toggle_value(&mut workspace.shows_frame, "Frame").on_hover_text("What an export takes in");
        let background = &mut workspace.background;
        let words: Vec<String> = background.words().iter().map(|word| format!("{word} background")).collect();
        if let Some(index) = widgets::pick(ui, &format!("{background} background"), &words, "background of the view") {
            background.choose(index);
        }
        let has_moved = playback.camera != playback.player.scene().camera;
        for (label, help, action) in [
            ("Use as camera", "Make this view the scene's camera", Action::UseViewAsCamera),
            ("Reset view", "Back to the scene's camera (Home)", Action::ResetView),
        ] {
            let button = ui.add_enabled(has_moved, Button::new(label)).on_hover_text(help);
            let button = button.on_disabled_hover_text("Drag to orbit, right-drag to pan, and scroll to zoom");
            actions.extend(button.clicked().then_some(action));
        }
    });
}

fn preset_menu(
    ui: &mut Ui,
    label: &str,
    presets: &'static [Preset],
    thumbnails: &mut Thumbnails,
) -> Option<&'static Preset> {
    let cards = |ui: &mut Ui| {
        let mut chosen = None;
        for row in presets.chunks(4) {
            ui.horizontal(|ui| {
                let is_clicked =
                    |it: &&'static Preset| thumbnails.card(ui, Subject::Preset(it), it.label, false).clicked();
                chosen = row.iter().filter(is_clicked).last().or(chosen);
            });
        }
        chosen
    };
    ui.menu_button(label, cards).inner.flatten()
}

pub fn add_layer(ui: &mut Ui, thumbnails: &mut Thumbnails) -> Option<Action> {
    preset_menu(ui, "Add layer", LAYERS, thumbnails).map(|preset| Action::EditLayer(LayerEdit::Add(preset)))
}

/// The buttons for one `layer`, of `count` in all.
pub fn layer(ui: &mut Ui, layer: usize, count: usize, thumbnails: &mut Thumbnails, actions: &mut Vec<Action>) {
    let edit = Action::EditLayer;
    let child = ui.add_enabled_ui(layer < count, |ui| preset_menu(ui, "Add child", CHILDREN, thumbnails)).inner;
    actions.extend(child.map(|preset| edit(LayerEdit::AddChild(preset))));
    for (label, help, is_enabled, action) in [
        ("Duplicate", "Ctrl+D", layer < count, edit(LayerEdit::Duplicate)),
        ("Rename", "F2", layer < count, Action::BeginRename),
        ("Copy", "Ctrl+C. It is scene text, for any scene in any window", layer < count, Action::Copy),
        ("Paste", "Ctrl+V", true, Action::AskToPaste),
        ("Remove", "Delete", layer < count, edit(LayerEdit::Remove)),
    ] {
        actions.extend(ui.add_enabled(is_enabled, Button::new(label)).on_hover_text(help).clicked().then_some(action));
    }
}

/// `length` is the timeline's.
pub fn clock(ui: &mut Ui, playback: &mut Playback, length: f64, actions: &mut Vec<Action>) {
    let pause = Button::new(if playback.is_paused { "Play" } else { "Pause" }).min_size(vec2(48.0, 0.0));
    actions.extend(
        ui.add(pause).on_hover_text("Space. The arrow keys step a frame").clicked().then_some(Action::TogglePause),
    );
    actions.extend(ui.button("Restart").on_hover_text("R").clicked().then_some(Action::Restart));

    let seconds = |name: &str| Field::new(name, Unit { usual: 0.0..=length, ..units::TIME });
    let mut time = (playback.time() * 100.0).round() / 100.0;
    let field = ui.scope(|ui| {
        ui.spacing_mut().interact_size.x = 52.0;
        number::field(ui, &mut time, &seconds("time"))
    });
    ui.label("s");
    if field.inner.changed() {
        actions.push(Action::Seek(time));
    } else if field.inner.has_focus() {
        // A number that runs on cannot be typed over.
        playback.is_paused = true;
    }

    let words = RATES.map(|rate| if rate == 1.0 { "full speed".into() } else { format!("1/{} speed", rate.recip()) });
    let chosen = RATES.iter().position(|rate| *rate == playback.rate).unwrap_or(0);
    if let Some(index) = widgets::pick(ui, &words[chosen], &words, "speed of the clock") {
        playback.rate = RATES[index];
    }

    if ui.checkbox(&mut playback.loop_range.is_some(), "Loop").on_hover_text("Play a part again and again").clicked() {
        let whole = 0.0..((length * 80.0).round() / 100.0).max(SHORTEST_LOOP);
        playback.loop_range = playback.loop_range.is_none().then_some(whole);
    }
    if let Some(range) = &mut playback.loop_range {
        number::field(ui, &mut range.start, &seconds("loop start"));
        ui.label("to");
        number::field(ui, &mut range.end, &seconds("loop end"));
        range.start = range.start.clamp(0.0, crate::limits::TIME - 1.0);
        range.end = range.end.clamp(range.start + SHORTEST_LOOP, crate::limits::TIME);
    }
}
