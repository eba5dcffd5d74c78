//! A scene's text while it is edited: its history, and the files that it comes from.

pub mod adjust;
mod clipboard;
pub mod companions;
pub mod layers;
pub mod paths;
pub mod presets;
pub mod rewrite;
pub mod saving;
mod written;

use crate::app::line_ends::LineEnds;
use crate::app::scene_file::{SceneFile, builtin_name};
use crate::import::Translation;
use crate::scene::assets::{Assets, FileStamp};
use crate::scene::migration::upgraded;
use crate::settings::check::{SettingError, Step};
use crate::{Error, Scene};
use anyhow::{Context, Result, bail, ensure};
use rewrite::{KeyAction, KeyEdit};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use written::WrittenKeys;

const LONGEST_HISTORY: usize = 500;
const UNTITLED: &str = "untitled";
const BLANK: &str = "format = 2\npreview = 0.5\n\n[camera]\neye = [0.0, 3.0, 10.0]\ntarget = [0.0, 1.5, 0.0]\n";

/// Where a document's text came from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Source {
    Builtin,
    /// The user began it in the window, and has yet to save it.
    New,
    /// Another tool's effect.
    Foreign,
    SceneFile,
}

impl Source {
    pub fn is_file(self) -> bool {
        matches!(self, Self::Foreign | Self::SceneFile)
    }
}

/// A text, with the settings that the panel shows for it.
#[derive(Clone)]
pub(super) struct Version {
    pub text: String,
    pub scene: Scene,
    /// Whether `scene` still comes from an earlier text, because another program has left a mistake in this one.
    is_stale: bool,
}

pub struct Document {
    /// The built-in scene's name, or the file's path.
    pub origin: PathBuf,
    pub source: Source,
    pub(super) line_ends: LineEnds,
    pub(super) stamp: FileStamp,
    pub(super) saved: String,
    pub(super) now: Version,
    pub(super) past: Vec<Version>,
    pub(super) future: Vec<Version>,
    /// The key that is being dragged. All its edits are one step to undo.
    gesture: Option<Vec<Step>>,
    assets: Assets,
    /// The import that it came from, if it is another tool's effect. The text may name the import's pictures.
    pub(super) translation: Translation,
    pub(super) written: Rc<WrittenKeys>,
    /// The scene's warnings, by key.
    pub(super) warnings: Vec<SettingError>,
    /// Why the text is not what plays.
    pub error: Option<Error>,
    has_changed_scene: bool,
    /// Whether another program has changed the file under unsaved changes, and the user has yet to choose.
    pub is_contested: bool,
}

impl Document {
    pub fn open(origin: &Path) -> Result<Self> {
        let stamp = FileStamp::of(origin);
        let mut assets = Assets::default();
        let file = SceneFile::named(origin, &mut assets)?;
        let source = match (builtin_name(origin), &file.translation) {
            (Some(_), _) => Source::Builtin,
            (_, Some(_)) => Source::Foreign,
            _ => Source::SceneFile,
        };
        Ok(Self { stamp, ..Self::of(file, origin, source, assets)? })
    }

    /// A document with no file: blank, or a copy of a built-in scene.
    pub fn new(builtin: Option<&str>) -> Result<Self> {
        let text = builtin.map(crate::scene::builtin::find).transpose()?.map_or(BLANK, |builtin| builtin.text);
        let file = SceneFile { text: text.into(), line_ends: LineEnds::default(), translation: None };
        Self::of(file, Path::new(UNTITLED), Source::New, Assets::default())
    }

    fn of(file: SceneFile, origin: &Path, source: Source, mut assets: Assets) -> Result<Self> {
        let SceneFile { text, line_ends, translation } = file;
        let translation = translation.unwrap_or_default();
        let scene = translation.read(&text, origin, &mut assets)?;
        let text = upgraded(&text);
        let written = Rc::new(WrittenKeys::in_text(&text));
        Ok(Self {
            origin: origin.into(),
            source,
            line_ends,
            stamp: FileStamp::of(origin),
            saved: text.clone(),
            warnings: written.warnings(&scene),
            written,
            now: Version { text, scene, is_stale: false },
            past: Vec::new(),
            future: Vec::new(),
            gesture: None,
            assets,
            translation,
            error: None,
            has_changed_scene: false,
            is_contested: false,
        })
    }

    pub fn scene(&self) -> &Scene {
        &self.now.scene
    }

    pub fn text(&self) -> &str {
        &self.now.text
    }

    /// What the import of another tool's effect has approximated.
    pub fn import_warnings(&self) -> &[Error] {
        if self.source == Source::Foreign { &self.translation.warnings } else { &[] }
    }

    pub fn name(&self) -> String {
        if self.source.is_file() { self.now.scene.title.clone() } else { self.stem() }
    }

    /// Its file's name without the extension, or the built-in scene's name.
    pub fn stem(&self) -> String {
        self.origin.file_stem().unwrap_or_default().to_string_lossy().into()
    }

    pub fn is_modified(&self) -> bool {
        self.now.text != self.saved
    }

    /// Whether a command that is given its `origin` gets this very scene.
    pub fn is_on_disk(&self) -> bool {
        self.source != Source::New && !self.is_modified()
    }

    pub fn can_undo(&self) -> bool {
        !self.past.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.future.is_empty()
    }

    /// Takes over the history of an `earlier` opening of the same file, if that ended on this very text.
    pub fn resume_history(&mut self, earlier: &mut Self) {
        if self.source == Source::SceneFile && earlier.is_file(&self.origin) && earlier.text() == self.text() {
            self.past = std::mem::take(&mut earlier.past);
            self.future = std::mem::take(&mut earlier.future);
        }
    }

    /// Returns the scene once after each change that leaves it valid.
    pub fn take_changed_scene(&mut self) -> Option<Scene> {
        std::mem::take(&mut self.has_changed_scene).then(|| self.now.scene.clone())
    }

    /// False while the text has a mistake, and the panel shows the settings of an earlier one.
    pub fn is_editable(&self) -> bool {
        !self.now.is_stale
    }

    /// Applies all `edits`, or none if they would leave a mistake. The error then gives its cause, and no line.
    pub(super) fn apply(&mut self, edits: &[KeyEdit]) -> Result<()> {
        ensure!(self.is_editable(), "the file has a mistake: mend it in your editor, or undo");
        let text = edits.iter().try_fold(self.now.text.clone(), |text, edit| rewrite::apply(&text, edit));
        let text = text.context("the panel cannot make this change: edit the file's text")?;
        if text == self.now.text {
            return Ok(());
        }
        let watched = self.assets.wanted.clone();
        let scene = match self.translation.read(&text, &self.origin, &mut self.assets) {
            Ok(scene) => scene,
            Err(error) => {
                self.assets.wanted = watched;
                bail!(if let Error::Scene { cause, .. } = error { cause } else { error.to_string() });
            }
        };
        let gesture =
            edits.last().filter(|edit| matches!(edit.action, KeyAction::Set(_))).map(|edit| edit.path.clone());
        if gesture.is_none() || gesture != self.gesture {
            self.remember();
        }
        self.gesture = gesture;
        self.now.text = text;
        self.adopt(scene);
        Ok(())
    }

    pub fn end_gesture(&mut self) {
        self.gesture = None;
    }

    /// Takes back the edits of the key that is being dragged, and returns whether one is.
    pub fn cancel_gesture(&mut self) -> bool {
        let is_dragged = self.gesture.is_some();
        if is_dragged {
            self.undo();
            self.future.clear();
        }
        is_dragged
    }

    /// All that `edit` does is one step to undo, or is not done at all.
    pub fn in_one_step<T>(&mut self, edit: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let (before, past, future) = (self.now.clone(), std::mem::take(&mut self.past), self.future.clone());
        let result = edit(self);
        let after = std::mem::replace(&mut self.now, before);
        (self.past, self.future) = (past, future);
        if result.is_ok() && after.text != self.now.text {
            self.remember();
            self.now = after;
        }
        self.end_gesture();
        self.read();
        result
    }

    fn remember(&mut self) {
        self.past.drain(..self.past.len().saturating_sub(LONGEST_HISTORY));
        self.past.push(self.now.clone());
        self.future.clear();
    }

    pub fn undo(&mut self) {
        if let Some(version) = self.past.pop() {
            self.future.push(std::mem::replace(&mut self.now, version));
            self.end_gesture();
            self.read();
        }
    }

    pub fn redo(&mut self) {
        if let Some(version) = self.future.pop() {
            self.past.push(std::mem::replace(&mut self.now, version));
            self.read();
        }
    }

    pub(super) fn read(&mut self) {
        match self.translation.read(&self.now.text, &self.origin, &mut self.assets) {
            Ok(scene) => {
                self.upgrade();
                self.adopt(scene);
            }
            Err(error) => {
                self.written = Rc::new(WrittenKeys::in_text(&self.now.text));
                self.error = Some(error);
            }
        }
    }

    /// It is edited and saved in the newest format, which is no change of the user's. A text with a mistake waits, so
    /// that the message names the line that the file has.
    fn upgrade(&mut self) {
        let text = upgraded(&self.now.text);
        if !self.is_modified() {
            self.saved.clone_from(&text);
        }
        self.now.text = text;
    }

    fn adopt(&mut self, scene: Scene) {
        self.written = Rc::new(WrittenKeys::in_text(&self.now.text));
        self.warnings = self.written.warnings(&scene);
        self.now.scene = scene;
        self.now.is_stale = false;
        self.error = None;
        self.has_changed_scene = true;
    }

    /// Follows changes to the files. It looks at names, not at open files, so saving by renaming is seen too.
    pub fn poll(&mut self) {
        if self.assets.wanted.iter().any(|(path, stamp)| FileStamp::of(path) != *stamp) {
            self.read();
        }
        if !self.source.is_file() || self.stamp == FileStamp::of(&self.origin) {
            return;
        }
        self.stamp = FileStamp::of(&self.origin);
        let mut file = SceneFile::open(&self.origin, &mut self.assets);
        if let Some(translation) = file.as_mut().ok().and_then(|file| file.translation.take()) {
            self.translation.pictures.extend(translation.pictures);
            self.translation.warnings = translation.warnings;
        }
        match file {
            Ok(file) if file.text == self.saved || upgraded(&file.text) == self.saved => self.read(),
            Ok(file) if self.is_modified() => {
                self.saved = file.text;
                self.is_contested = true;
            }
            Ok(file) => {
                self.saved = file.text;
                self.line_ends = file.line_ends;
                self.revert();
            }
            Err(error) => self.error = Some(error),
        }
    }

    /// Takes the file's text. That can be undone.
    pub fn revert(&mut self) {
        self.replace_text(self.saved.clone());
        self.is_contested = false;
    }

    /// Takes any text, even one with a mistake. That can be undone.
    pub fn replace_text(&mut self, text: String) {
        self.remember();
        self.now.text = text;
        self.now.is_stale = true;
        self.read();
    }
}

#[cfg(test)]
pub mod tests {
    use super::*;
    use crate::app::editor::document::paths::in_system;

    pub fn set_life(document: &mut Document, life: &str) -> Result<()> {
        document.apply(&[KeyEdit::set(in_system(0, &["emitter", "life"]), life)])
    }

    /// A document with no file.
    pub fn holding(text: &str) -> Document {
        let mut document = Document::new(None).unwrap();
        document.replace_text(format!("format = 2\n{text}"));
        assert_eq!(document.error, None);
        document
    }

    #[test]
    fn a_mistake_is_refused_with_its_cause_and_another_programs_is_not_edited_blindly() {
        let folder = tempfile::tempdir().unwrap();
        let mut document = Document::open(Path::new("smoke")).unwrap();
        let error = set_life(&mut document, "-1").unwrap_err();
        assert_eq!(error.to_string(), "`emitter.life` must be more than 0, but is -1");
        assert!(!document.is_modified() && !document.can_undo());

        let file = folder.path().join("s.toml");
        document.save(&file).unwrap();
        std::fs::write(&file, "format = 2\n[[system]]\nnonsense = 1").unwrap();
        document.poll();
        assert!(!document.is_contested);
        assert!(set_life(&mut document, "2").is_err());
    }

    #[test]
    fn a_change_from_outside_does_not_replace_unsaved_ones() {
        let folder = tempfile::tempdir().unwrap();
        let mut document = Document::open(Path::new("smoke")).unwrap();
        let file = folder.path().join("s.toml");
        document.save(&file).unwrap();
        set_life(&mut document, "7").unwrap();
        std::fs::write(&file, "format = 2\n[[system]]").unwrap();
        document.poll();
        assert!(document.is_contested && document.scene().systems[0].emitter.life == 7.0);
        document.revert();
        assert!(!document.is_contested && document.scene().systems[0].emitter.life == 1.0);
    }
}
