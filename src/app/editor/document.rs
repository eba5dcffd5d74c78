//! A scene's text while it is edited: its history, its file, and the files that it names.

use crate::app::setup::builtin_name;
use crate::export::draft::Draft;
use crate::scene::assets::{Assets, Stamp};
use crate::scene::rewrite::{self, Edit};
use crate::scene::text::{self, Decoded, Form};
use crate::scene::{builtin, read};
use crate::settings::check::Step;
use crate::{Error, Scene};
use anyhow::{Context, Result};
use std::path::{Path, PathBuf};

const LONGEST_HISTORY: usize = 500;

/// A text, with the settings that the panel shows for it even if it has a mistake.
#[derive(Clone)]
struct Version {
    text: String,
    scene: Scene,
}

/// What another program has done to the document's files.
#[derive(Debug, PartialEq)]
pub enum Outside {
    Nothing,
    /// It changed the scene's file, and there are unsaved changes here.
    Conflict,
}

pub struct Document {
    /// The built-in scene's name, or the file's path.
    pub origin: PathBuf,
    form: Form,
    stamp: Stamp,
    saved: String,
    now: Version,
    past: Vec<Version>,
    future: Vec<Version>,
    /// The key that is being dragged or typed in. All its edits are one step to undo.
    gesture: Option<Vec<Step>>,
    assets: Assets,
    /// Why the text is not what plays.
    pub error: Option<Error>,
    is_news: bool,
}

impl Document {
    pub fn open(origin: &Path) -> Result<Self> {
        let stamp = Stamp::of(origin);
        let Decoded { text, form } = match builtin_name(origin) {
            Some(name) => Decoded { text: builtin::find(name)?.text.into(), form: Form::default() },
            None => text::open(origin)?,
        };
        let mut assets = Assets::default();
        let now = Version { scene: read::read(&text, origin, &mut assets)?, text: text.clone() };
        let (past, future, gesture, error, is_news) = Default::default();
        Ok(Self { origin: origin.into(), form, stamp, saved: text, now, past, future, gesture, assets, error, is_news })
    }

    pub fn scene(&self) -> &Scene {
        &self.now.scene
    }

    pub fn text(&self) -> &str {
        &self.now.text
    }

    pub fn is_builtin(&self) -> bool {
        builtin_name(&self.origin).is_some()
    }

    pub fn name(&self) -> &str {
        builtin_name(&self.origin).unwrap_or(&self.now.scene.title)
    }

    pub fn is_modified(&self) -> bool {
        self.now.text != self.saved
    }

    pub fn can_undo(&self) -> bool {
        !self.past.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.future.is_empty()
    }

    /// The scene to play from now on, once after each change that leaves it sound.
    pub fn take_news(&mut self) -> Option<Scene> {
        std::mem::take(&mut self.is_news).then(|| self.now.scene.clone())
    }

    /// Applies all `edits` or none. The panel goes on with `shown` if they leave a mistake: some changes take two steps.
    pub fn edit(&mut self, edits: &[Edit], shown: Scene) -> Result<()> {
        let text = edits.iter().try_fold(self.now.text.clone(), |text, edit| rewrite::apply(&text, edit));
        let text = text.context("the panel cannot make this change: mend or edit the file's text")?;
        if text != self.now.text {
            let gesture = edits.last().map(|edit| edit.path.clone());
            if gesture != self.gesture {
                self.remember();
            }
            (self.now, self.gesture) = (Version { text, scene: shown }, gesture);
            self.read();
        }
        Ok(())
    }

    pub fn end_gesture(&mut self) {
        self.gesture = None;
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

    fn read(&mut self) {
        match read::read(&self.now.text, &self.origin, &mut self.assets) {
            Ok(scene) => (self.now.scene, self.error, self.is_news) = (scene, None, true),
            Err(error) => self.error = Some(error),
        }
    }

    /// Writes the text in the encoding and with the line ends that it came with. `path` is its file from then on.
    pub fn save(&mut self, path: &Path) -> Result<()> {
        Draft::publish([Draft::holding(path, &self.form.encode(&self.now.text))?])?;
        (self.stamp, self.saved) = (Stamp::of(path), self.now.text.clone());
        if self.origin != path {
            self.origin = path.into();
            self.read();
        }
        Ok(())
    }

    /// Follows changes to the files. It looks at names, not at open files, so saving by renaming is seen too.
    pub fn look_outside(&mut self) -> Outside {
        if self.assets.wanted.iter().any(|(path, stamp)| Stamp::of(path) != *stamp) {
            self.read();
        }
        if self.is_builtin() || self.stamp == Stamp::of(&self.origin) {
            return Outside::Nothing;
        }
        self.stamp = Stamp::of(&self.origin);
        match text::open(&self.origin) {
            Ok(file) if file.text == self.saved => self.read(),
            Ok(file) if self.is_modified() => {
                self.saved = file.text;
                return Outside::Conflict;
            }
            Ok(file) => {
                (self.saved, self.form) = (file.text, file.form);
                self.revert();
            }
            Err(error) => self.error = Some(error),
        }
        Outside::Nothing
    }

    /// Takes the file's text. That can be undone.
    pub fn revert(&mut self) {
        self.remember();
        self.now.text.clone_from(&self.saved);
        self.read();
    }

    /// How the text names `file`: from the scene's folder if it lies there, and otherwise in full.
    pub fn name_for(&self, file: &Path) -> String {
        let whole = |path: &Path| std::path::absolute(path).unwrap_or_else(|_| path.into());
        let (file, scene) = (whole(file), whole(&self.origin));
        let near = scene.parent().filter(|_| !self.is_builtin()).and_then(|folder| file.strip_prefix(folder).ok());
        let name = near.unwrap_or(&file).to_string_lossy();
        if crate::asset::is_path(&name) { name.into() } else { format!("./{name}") }
    }
}
