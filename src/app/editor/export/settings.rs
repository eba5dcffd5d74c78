//! The settings of the Export tab, their controls, and the arguments of `gnist render` that say the same.

use super::command::camera_arguments;
use crate::app::editor::document::saving::resolved;
use crate::app::editor::document::{Document, Source};
use crate::app::editor::inspector::number::{self, Field, Number};
use crate::app::editor::inspector::widgets;
use crate::app::export::formats::stills::FramePattern;
use crate::app::export::{Sampling, Size, has_extension};
use crate::app::playback::Playback;
use crate::app::setup::Simulation;
use crate::render::Style;
use crate::settings::keys::{Choice, choice};
use crate::settings::units::{self, Unit};
use crate::{Scene, limits};
use egui::{Checkbox, Ui};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

choice! {
    /// What is written.
    pub enum ExportKind {
        /// The frames in a grid, with a description in JSON.
        Flipbook = "flipbook",
        /// An animated picture, or a video.
        Animation = "animation or video",
        /// A file for each frame.
        Frames = "numbered frames",
        /// The moment at the playhead.
        Picture = "one picture",
    }
}

impl ExportKind {
    pub fn extensions(self) -> &'static [&'static str] {
        match self {
            Self::Animation => &["gif", "apng", "mp4", "webm", "mov"],
            Self::Flipbook | Self::Frames | Self::Picture => &["png", "webp", "tga", "tiff", "jpg", "exr"],
        }
    }
}

pub struct ExportSettings {
    pub kind: ExportKind,
    /// One of the kind's extensions.
    pub extension: &'static str,
    /// The file that the user chose. Its extension follows the format.
    chosen: Option<PathBuf>,
    pub cells: Size,
    pub cell_size: Size,
    pub picture_size: Size,
    pub fps: f64,
    /// Whether it lasts until the last particle is gone, if the effect ends.
    pub is_whole: bool,
    /// This and the next two apply unless the whole effect is taken. None starts at the scene's `preview`.
    pub start: Option<f64>,
    pub duration: f64,
    pub loops: bool,
    pub fits: bool,
    pub is_transparent: bool,
    /// It holds only for a scene that distorts.
    pub is_distortion_map: bool,
    pub is_premultiplied: bool,
    pub sampling: Sampling,
}

impl Default for ExportSettings {
    fn default() -> Self {
        Self {
            kind: ExportKind::Flipbook,
            extension: "png",
            chosen: None,
            cells: Size { width: 8, height: 8 },
            cell_size: Size { width: 128, height: 128 },
            picture_size: Size { width: 640, height: 360 },
            fps: 30.0,
            is_whole: true,
            start: None,
            duration: 2.0,
            loops: false,
            fits: true,
            is_transparent: true,
            is_distortion_map: false,
            is_premultiplied: false,
            sampling: Sampling::ONCE,
        }
    }
}

impl ExportSettings {
    pub fn forget_scene(&mut self) {
        self.chosen = None;
        self.start = None;
    }

    /// A flipbook is for a game, so it starts out fitted and transparent. The others start as the view shows them.
    pub fn set_kind(&mut self, kind: ExportKind) {
        self.kind = kind;
        self.extension = kind.extensions()[0];
        self.fits = kind == ExportKind::Flipbook;
        self.is_transparent = kind == ExportKind::Flipbook;
    }

    /// The kind's extensions, with the chosen one first.
    pub fn extensions(&self) -> Vec<&'static str> {
        let mut extensions = self.kind.extensions().to_vec();
        extensions.sort_by_key(|extension| *extension != self.extension);
        extensions
    }

    pub fn choose(&mut self, file: &Path) {
        let is_its_own = |known: &&str| has_extension(file, &[known]);
        self.extension = self.extensions().into_iter().find(is_its_own).unwrap_or(self.extension);
        self.chosen = Some(file.into());
    }

    /// The file's name as a file dialog shows it, with no frame number.
    pub fn file(&self, document: &Document) -> PathBuf {
        match &self.chosen {
            Some(file) if has_extension(file, &[self.extension]) => file.clone(),
            chosen => chosen.as_ref().unwrap_or(&document.origin).with_extension(self.extension),
        }
    }

    /// The file's name as the command gives it, with `%04d` for numbered frames.
    pub fn output(&self, document: &Document) -> PathBuf {
        let file = self.file(document);
        let mut name = file.file_stem().unwrap_or_default().to_owned();
        name.push(format!("-%04d.{}", self.extension));
        if self.kind == ExportKind::Frames { file.with_file_name(name) } else { file }
    }

    /// How the files are numbered, if they are.
    fn pattern(&self, document: &Document) -> Option<FramePattern> {
        FramePattern::find(&self.output(document))
            .filter(|_| matches!(self.kind, ExportKind::Frames | ExportKind::Picture))
    }

    pub fn first_file(&self, document: &Document) -> PathBuf {
        self.pattern(document).map_or_else(|| self.output(document), |pattern| pattern.path(0))
    }

    /// The first of the files that the export may replace.
    pub fn replaced_file(&self, document: &Document) -> Option<PathBuf> {
        match self.pattern(document) {
            Some(pattern) => pattern.existing().first().map(|&frame| pattern.path(frame)),
            None => Some(self.output(document)).filter(|file| file.exists()),
        }
    }

    pub fn cells(&self) -> Option<Size> {
        (self.kind == ExportKind::Flipbook).then_some(self.cells)
    }

    /// The size of one frame.
    pub fn size(&self) -> Size {
        if self.kind == ExportKind::Flipbook { self.cell_size } else { self.picture_size }
    }

    pub fn frame_caption(&self) -> String {
        format!("{}{}", self.size(), if self.fits { ", before it is fitted to the effect" } else { "" })
    }

    pub fn can_be_transparent(&self) -> bool {
        !["mp4", "jpg"].contains(&self.extension)
    }

    pub fn can_be_premultiplied(&self) -> bool {
        self.is_transparent && self.can_be_transparent() && !["gif", "exr"].contains(&self.extension)
    }

    pub fn takes_whole(&self, scene: &Scene) -> bool {
        self.is_whole && scene.endless_system().is_none()
    }

    /// The arguments that follow the scene and the output.
    pub fn options(&self, playback: &Playback) -> Vec<String> {
        let scene = playback.player.scene();
        let Style { mode, pipeline, .. } = playback.offscreen.renderer.style;
        let Sampling { supersample, motion_blur } = self.sampling;
        let mut options = match self.kind {
            ExportKind::Picture => format!("--time {}", (playback.time() * 1e3).round() / 1e3),
            _ if self.takes_whole(scene) => "--duration auto".into(),
            _ => {
                let loops = if self.loops { "--loop" } else { "" };
                format!("--time {} --duration {} {loops}", self.start.unwrap_or(scene.preview), self.duration)
            }
        };
        let is_map = self.is_distortion_map && scene.largest_distortion().is_some();
        for (is_given, option) in [
            (self.fits, "--fit".into()),
            (self.kind == ExportKind::Flipbook, format!("--sheet {}", self.cells)),
            (true, format!("--size {}", self.size())),
            (matches!(self.kind, ExportKind::Animation | ExportKind::Frames), format!("--fps {}", self.fps)),
            (is_map, "--distortion-map".into()),
            (!is_map && self.is_transparent && self.can_be_transparent(), "--transparent".into()),
            (!is_map && self.is_premultiplied && self.can_be_premultiplied(), "--premultiplied".into()),
            (supersample > 1, format!("--supersample {supersample}")),
            (motion_blur > 0.0, format!("--motion-blur {motion_blur}")),
            (playback.flags.seed.is_some(), format!("--seed {}", scene.seed)),
            (mode != Style::default().mode, format!("--mode {mode}")),
            (pipeline != Style::default().pipeline, format!("--pipeline {pipeline}")),
            (playback.flags.sim == Simulation::Gpu, "--sim gpu".into()),
        ] {
            options.extend(is_given.then(|| format!(" {option}")));
        }
        let view = (playback.camera != scene.camera).then(|| camera_arguments(&playback.camera, &scene.camera));
        options.split_whitespace().map(String::from).chain(view.into_iter().flatten()).collect()
    }

    /// The words of the whole command, for a terminal in the folder that the window was started in.
    pub fn command(&self, document: &Document, playback: &Playback) -> Vec<String> {
        let scene = match document.source {
            Source::Builtin if document.is_on_disk() => document.stem(),
            _ if document.is_on_disk() => as_argument(&document.origin),
            _ => as_argument(&document.origin.with_file_name(document.suggested_name())),
        };
        let head = ["gnist".into(), "render".into(), scene, "-o".into(), as_argument(&self.output(document))];
        head.into_iter().chain(self.options(playback)).collect()
    }
}

/// Names `file` relative to the current folder if it lies there. A `./` keeps it from being read as a flag or as a
/// built-in scene.
fn as_argument(file: &Path) -> String {
    let whole = resolved(file);
    let here = dunce::canonicalize(".").unwrap_or_default();
    let name = whole.strip_prefix(here).unwrap_or(&whole).to_string_lossy();
    if name.starts_with('-') || !crate::asset::is_path(&name) { format!("./{name}") } else { name.into() }
}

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

/// Controls that do not apply to the chosen format are left out.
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
    let distorts = playback.player.scene().largest_distortion().is_some();
    if distorts {
        row(ui, "distortion", "Only what distorts, as a normal map for another engine", |ui| {
            ui.checkbox(&mut settings.is_distortion_map, "as a map");
        });
    }
    if settings.can_be_transparent() && !(distorts && settings.is_distortion_map) {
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::cli::{Cli, Command};
    use crate::app::context::Headless;
    use crate::app::editor::tests::paused_editor;
    use crate::app::export::{AlphaMode, Backdrop, ExportFormat};
    use clap::Parser;

    #[test]
    fn the_first_offer_is_the_manuals_command_and_every_format_gives_one_that_is_accepted() {
        let context = Headless::new().unwrap();
        let mut editor = paused_editor(&context, Path::new("explosion"));
        let mut settings = ExportSettings::default();
        settings.choose(Path::new("sheet.png"));
        let command = settings.command(&editor.document, &editor.playback).join(" ");
        assert!(include_str!("../../../../docs/export.md").lines().any(|line| line == command), "{command}");

        editor.playback.camera.eye[0] = -2.5;
        for kind in [ExportKind::Flipbook, ExportKind::Animation, ExportKind::Frames, ExportKind::Picture] {
            for extension in kind.extensions() {
                let settings = ExportSettings { kind, extension, is_premultiplied: true, ..ExportSettings::default() };
                let cli = Cli::try_parse_from(settings.command(&editor.document, &editor.playback)).unwrap();
                assert_eq!(cli.flags.camera(&editor.document.scene().camera), editor.playback.camera);
                let Some(Command::Render(render)) = cli.command else { panic!("it is no export") };
                let alpha = if render.premultiplied { AlphaMode::Premultiplied } else { AlphaMode::Straight };
                let backdrop = if render.transparent { Backdrop::Transparent(alpha) } else { Backdrop::Scene };
                ExportFormat::of(&render.output.unwrap(), render.duration.is_some(), render.sheet, backdrop).unwrap();
            }
        }
    }
}
