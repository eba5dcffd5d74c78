//! The files that a document's export writes, and the command that writes them.

use crate::app::editor::document::paths::under;
use crate::app::editor::document::rewrite::KeyEdit;
use crate::app::editor::document::saving::resolved;
use crate::app::editor::document::{Document, Source};
use crate::app::export::formats::stills::FramePattern;
use crate::app::playback::Playback;
use crate::scene::literal;
use crate::settings::keys::{Choice, Table};
use crate::{Export, ExportKind, PictureFormat};
use anyhow::Result;
use std::path::{Path, PathBuf};

impl Export {
    /// Those that a name may have, with its own first. Another chooses another format.
    pub(crate) fn extensions(&self) -> Vec<&'static str> {
        let is_still = (self as &dyn Table).applies("format");
        let mut all = if is_still {
            PictureFormat::default().words().to_vec()
        } else {
            vec!["gif", "apng", "mp4", "webm", "mov"]
        };
        all.sort_by_key(|extension| *extension != self.extension());
        all
    }

    /// How the files for the name `file` are numbered, if they are.
    fn pattern(&self, file: &Path) -> Option<FramePattern> {
        FramePattern::find(&self.output(file)).filter(|_| matches!(self.kind, ExportKind::Frames | ExportKind::Picture))
    }

    pub(crate) fn first_file(&self, file: &Path) -> PathBuf {
        self.pattern(file).map_or_else(|| self.output(file), |pattern| pattern.path(0))
    }

    /// The first of the files that an export under the name `file` may replace.
    pub(crate) fn replaced_file(&self, file: &Path) -> Option<PathBuf> {
        match self.pattern(file) {
            Some(pattern) => pattern.existing().first().map(|&frame| pattern.path(frame)),
            None => Some(self.output(file)).filter(|file| file.exists()),
        }
    }
}

impl Document {
    pub fn export_file(&self) -> PathBuf {
        self.scene().export.chosen_file(&self.origin)
    }

    /// Whether the export has been written to its file before, in the format that it has now.
    pub fn has_exported(&self) -> bool {
        let export = &self.scene().export;
        crate::app::export::has_extension(Path::new(&export.file), &[export.extension()])
    }

    /// Makes `file` the export's. Its extension gives the format.
    pub fn choose_export_file(&mut self, file: &Path) -> Result<()> {
        let mut export = self.scene().export.clone();
        let key = |name: &'static str| under(&[], &["export", name]);
        let mut edits = vec![KeyEdit::set(key("file"), literal::path(&self.name_for(file)))];
        let other = export.extensions().into_iter().skip(1).find(|it| crate::app::export::has_extension(file, &[it]));
        if let Some(word) = other {
            let is_still = (&export as &dyn Table).applies("format");
            let (name, choice): (_, &mut dyn Choice) =
                if is_still { ("format", &mut export.format) } else { ("kind", &mut export.kind) };
            choice.choose(choice.words().iter().position(|own| *own == word).unwrap_or(0));
            let table: &dyn Table = &export;
            edits.extend(
                table.keys().iter().filter(|it| !table.applies(it.name)).map(|it| KeyEdit::remove(key(it.name))),
            );
            edits.push(KeyEdit::set(key(name), literal::text(word)));
        }
        self.end_gesture();
        self.edit(edits)
    }

    /// The words of the whole command, for a terminal in the folder that the window was started in.
    pub fn export_command(&self, playback: &Playback) -> Vec<String> {
        let scene = match self.source {
            Source::Builtin if self.is_on_disk() => self.stem(),
            _ if self.is_on_disk() => as_argument(&self.origin),
            _ => as_argument(&self.origin.with_file_name(self.suggested_name())),
        };
        let output = as_argument(&self.scene().export.output(&self.export_file()));
        ["gnist".into(), "render".into(), scene, "-o".into(), output].into_iter().chain(options(playback)).collect()
    }
}

/// The arguments that follow the scene and the output.
pub fn options(playback: &Playback) -> Vec<String> {
    let seed = playback.flags.seed.map(|seed| ["--seed".into(), seed.to_string()]);
    playback.player.saved_arguments().into_iter().chain(seed.into_iter().flatten()).collect()
}

/// Names `file` relative to the current folder if it lies there. A `./` keeps it from being read as a flag or as a
/// built-in scene.
fn as_argument(file: &Path) -> String {
    let whole = resolved(file);
    let here = dunce::canonicalize(".").unwrap_or_default();
    let name = whole.strip_prefix(here).unwrap_or(&whole).to_string_lossy();
    if name.starts_with('-') || !crate::asset::is_path(&name) { format!("./{name}") } else { name.into() }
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
        let command = editor.document.export_command(&editor.playback).join(" ").replace("explosion.png", "sheet.png");
        assert!(include_str!("../../../../docs/export.md").lines().any(|line| line == command), "{command}");

        for kind in ["flipbook", "gif", "frames", "picture"] {
            let start = format!("format = 2\nexport = {{ kind = '{kind}', transparent = true }}\n[[system]]");
            editor.document.replace_text(start.clone());
            for extension in editor.document.scene().export.extensions() {
                editor.document.replace_text(start.clone());
                editor.document.choose_export_file(Path::new(&format!("out.{extension}"))).unwrap();
                editor.sync_playback();
                let cli = Cli::try_parse_from(editor.document.export_command(&editor.playback)).unwrap();
                let Some(Command::Render(render)) = cli.command else { panic!("it is no export") };
                let backdrop =
                    if render.transparent { Backdrop::Transparent(AlphaMode::Straight) } else { Backdrop::Scene };
                let output = render.output.unwrap();
                assert_eq!(output.extension().unwrap(), extension);
                ExportFormat::of(&output, render.duration.is_some(), render.sheet, backdrop).unwrap();
            }
        }
    }
}
