//! The controls of the Export tab. Those that do not apply to the chosen format are left out.

use super::settings::{ExportKind, ExportSettings};
use crate::app::editor::number::{self, Field, Number};
use crate::app::editor::widgets;
use crate::app::export::Size;
use crate::app::viewer::stage::Playback;
use crate::limits;
use crate::settings::keys::Choice;
use crate::settings::units::{self, Unit};
use egui::{Checkbox, Ui};
use std::ops::RangeInclusive;

const LABEL_WIDTH: f32 = 90.0;

fn row(ui: &mut Ui, label: &str, help: &str, controls: impl FnOnce(&mut Ui)) {
    ui.horizontal(|ui| {
        let label = ui.label(label).on_hover_text(help);
        ui.add_space(LABEL_WIDTH - label.rect.width());
        controls(ui);
    });
}

/// A number that is typed past its bounds goes to the nearest. Returns whether it changed.
fn bounded<T: Number>(ui: &mut Ui, value: &mut T, name: &str, allowed: RangeInclusive<f64>) -> bool {
    let usual = *allowed.start()..=allowed.end().min(if T::IS_WHOLE { 1000.0 } else { 30.0 });
    let field = Field::new(format!("export {name}"), Unit { allowed: allowed.clone(), usual, ..units::NONE });
    let is_changed = number::field(ui, value, &field).changed();
    *value = T::nearest(value.widened().clamp(*allowed.start(), *allowed.end()));
    is_changed
}

fn pair(ui: &mut Ui, size: &mut Size, names: [&str; 2], most: f64) {
    bounded(ui, &mut size.width, names[0], 1.0..=most);
    ui.label("×");
    bounded(ui, &mut size.height, names[1], 1.0..=most);
}

pub fn show(ui: &mut Ui, settings: &mut ExportSettings, playback: &Playback) {
    row(ui, "write", "A flipbook is a grid of frames in one picture, with a .json that describes it", |ui| {
        let mut kind = settings.kind;
        if let Some(index) = widgets::pick(ui, kind.word(), kind.words(), "export product") {
            kind.choose(index);
            settings.set_kind(kind);
        }
        let extensions = settings.kind.extensions();
        let picked = widgets::pick(ui, settings.extension, extensions, "export format");
        settings.extension = picked.map_or(settings.extension, |index| extensions[index]);
    });
    let is_flipbook = settings.kind == ExportKind::Flipbook;
    row(ui, "frame size", "In pixels", |ui| {
        let size = if is_flipbook { &mut settings.cell_size } else { &mut settings.picture_size };
        pair(ui, size, ["width", "height"], 8192.0);
    });
    match settings.kind {
        ExportKind::Flipbook => row(ui, "frames", "Columns and rows", |ui| {
            pair(ui, &mut settings.cells, ["columns", "rows"], 64.0);
            ui.label(
                settings.cell_size.times(settings.cells).map_or("too large".into(), |all| format!("{all} in all")),
            );
        }),
        ExportKind::Animation | ExportKind::Frames => {
            row(ui, "fps", "Frames a second", |ui| _ = bounded(ui, &mut settings.fps, "fps", 1.0..=240.0));
        }
        ExportKind::Picture => row(ui, "time", "Move the playhead to choose it", |ui| {
            ui.label(format!("{:.2} s, at the playhead", playback.time()));
        }),
    }
    if settings.kind != ExportKind::Picture {
        time(ui, settings, playback);
    }
    row(ui, "framing", "The export is seen from where the view is", |ui| {
        ui.checkbox(&mut settings.fits, "fit to the effect")
            .on_hover_text("Frame all that is drawn, with a small margin");
    });
    if settings.can_be_transparent() {
        row(ui, "background", "Transparent, or the scene's own", |ui| {
            ui.checkbox(&mut settings.is_transparent, "transparent");
            if settings.can_be_premultiplied() {
                ui.checkbox(&mut settings.is_premultiplied, "premultiplied");
            }
        });
    }
    row(ui, "supersample", "N × N samples for each pixel, for thin sparks", |ui| {
        bounded(ui, &mut settings.sampling.supersample, "supersample", 1.0..=16.0);
    });
    row(ui, "motion blur", "The share of a frame for which the shutter is open: 0.5 is a film camera's", |ui| {
        bounded(ui, &mut settings.sampling.motion_blur, "motion blur", 0.0..=1.0);
    });
}

fn time(ui: &mut Ui, settings: &mut ExportSettings, playback: &Playback) {
    let scene = playback.player.scene();
    row(ui, "time", "Which part of the effect", |ui| {
        let endless = scene.endless_system().map(|system| format!("The layer {:?} releases for ever", system.name));
        let mut is_whole = settings.takes_whole(scene);
        let tick = ui.add_enabled(endless.is_none(), Checkbox::new(&mut is_whole, "the whole effect"));
        if tick.on_disabled_hover_text(endless.unwrap_or_default()).changed() {
            settings.is_whole = is_whole;
        }
        if let Some(range) = &playback.loop_range
            && ui.button("Take the loop's").clicked()
        {
            settings.is_whole = false;
            settings.start = Some(range.start);
            settings.duration = ((range.end - range.start) * 1e6).round() / 1e6;
        }
    });
    if !settings.takes_whole(scene) {
        row(ui, "", "", |ui| {
            let mut start = settings.start.unwrap_or(scene.preview);
            bounded(ui, &mut settings.duration, "duration", 0.01..=limits::EXPORT);
            ui.label("s from");
            if bounded(ui, &mut start, "start", 0.0..=limits::TIME) {
                settings.start = Some(start);
            }
            ui.checkbox(&mut settings.loops, "seamless loop");
        });
    }
}
