//! A scene's text while it is edited: its history, its file, and the files that it names.

use super::rewrite::{self, KeyAction, KeyEdit};
use super::text_form::TextForm;
use crate::app::scene_file::{self, SceneFile};
use crate::app::setup::builtin_name;
use crate::import::Translation;
use crate::scene::assets::{Assets, Stamp};
use crate::settings::check::Step;
use crate::{Error, Scene};
use anyhow::{Context, Result, bail};
use std::path::{Path, PathBuf};

const LONGEST_HISTORY: usize = 500;

/// A text, with the settings that the panel shows for it.
#[derive(Clone)]
struct Version {
    text: String,
    scene: Scene,
    /// Whether they are still those of an earlier text, since another program has left a mistake in this one.
    is_stale: bool,
}

pub struct Document {
    /// The built-in scene's name, or the file's path.
    pub origin: PathBuf,
    form: TextForm,
    stamp: Stamp,
    saved: String,
    now: Version,
    past: Vec<Version>,
    future: Vec<Version>,
    /// The key that is being dragged or typed in. All its edits are one step to undo.
    gesture: Option<Vec<Step>>,
    assets: Assets,
    /// What it was translated from, if from another tool's effect. The text may name its pictures.
    translation: Translation,
    /// Whether `origin` is still that effect.
    is_foreign: bool,
    /// Why the text is not what plays.
    pub error: Option<Error>,
    is_news: bool,
    /// Whether another program has changed the file under unsaved changes, and the user has yet to choose.
    pub is_contested: bool,
}

impl Document {
    pub fn open(origin: &Path) -> Result<Self> {
        let stamp = Stamp::of(origin);
        let mut assets = Assets::default();
        let SceneFile { text, form, translation } = SceneFile::named(origin, &mut assets)?;
        let is_foreign = translation.is_some();
        let translation = translation.unwrap_or_default();
        let now = Version { scene: translation.read(&text, origin, &mut assets)?, text: text.clone(), is_stale: false };
        Ok(Self {
            origin: origin.into(),
            form,
            stamp,
            saved: text,
            now,
            past: Vec::new(),
            future: Vec::new(),
            gesture: None,
            assets,
            translation,
            is_foreign,
            error: None,
            is_news: false,
            is_contested: false,
        })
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

    /// Whether it can be saved with no question of where.
    pub fn has_own_file(&self) -> bool {
        !self.is_builtin() && !self.is_foreign
    }

    pub fn warnings(&self) -> impl Iterator<Item = &Error> {
        self.translation.warnings.iter().filter(|_| self.is_foreign).chain(self.now.scene.warnings())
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

    /// Whether the panel can edit the text, which it cannot while it shows the settings of another.
    pub fn is_editable(&self) -> bool {
        !self.now.is_stale
    }

    /// Applies all `edits` or none. Some changes take two steps, so a value may leave a mistake for now, and the panel
    /// goes on with `shown`. To add or remove a table may not, since `shown` would then differ from the text.
    pub fn edit(&mut self, edits: &[KeyEdit], shown: Scene) -> Result<()> {
        let text = edits.iter().try_fold(self.now.text.clone(), |text, edit| rewrite::apply(&text, edit));
        let text =
            text.filter(|_| self.is_editable()).context("the panel cannot make this change: edit the file's text")?;
        let reshapes = |edit: &KeyEdit| {
            matches!((&edit.action, edit.path.last()), (KeyAction::Append(_), _) | (_, Some(Step::Index(_))))
        };
        let is_reshaped = edits.iter().any(reshapes);
        if is_reshaped && let Err(error) = self.translation.read(&text, &self.origin, &mut self.assets) {
            bail!("not done, since it would leave a mistake: {error}");
        }
        if text != self.now.text {
            let gesture = edits.last().filter(|_| !is_reshaped).map(|edit| edit.path.clone());
            if gesture.is_none() || gesture != self.gesture {
                self.remember();
            }
            self.now = Version { text, scene: shown, is_stale: false };
            self.gesture = gesture;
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
        match self.translation.read(&self.now.text, &self.origin, &mut self.assets) {
            Ok(scene) => (self.now.scene, self.now.is_stale, self.error, self.is_news) = (scene, false, None, true),
            Err(error) => self.error = Some(error),
        }
    }

    /// Writes the text in the encoding and with the line ends that it came with. `path` is its file from then on.
    pub fn save(&mut self, path: &Path) -> Result<()> {
        if let Some(error @ Error::Scene { .. }) = &self.error {
            bail!("not saved, since the file would not open; mend this, or undo it: {error}");
        }
        self.save_copy(path)?;
        self.stamp = Stamp::of(path);
        self.saved = self.now.text.clone();
        self.is_contested = false;
        self.is_foreign = false;
        if self.origin != path {
            self.origin = path.into();
            self.read();
        }
        Ok(())
    }

    /// Writes the text as it is, even with a mistake in it.
    pub fn save_copy(&self, path: &Path) -> Result<()> {
        let mut pictures = self.translation.pictures.clone();
        pictures.retain(|picture| self.now.text.contains(picture.name()));
        scene_file::write(path, &self.form.encode(&self.now.text), &pictures).map(drop)
    }

    /// Follows changes to the files. It looks at names, not at open files, so saving by renaming is seen too.
    pub fn look_outside(&mut self) {
        if self.assets.wanted.iter().any(|(path, stamp)| Stamp::of(path) != *stamp) {
            self.read();
        }
        if self.is_builtin() || self.stamp == Stamp::of(&self.origin) {
            return;
        }
        self.stamp = Stamp::of(&self.origin);
        let mut file = SceneFile::open(&self.origin, &mut self.assets);
        if let Some(translation) = file.as_mut().ok().and_then(|file| file.translation.take()) {
            self.translation.pictures.extend(translation.pictures);
            self.translation.warnings = translation.warnings;
        }
        match file {
            Ok(file) if file.text == self.saved => self.read(),
            Ok(file) if self.is_modified() => {
                self.saved = file.text;
                self.is_contested = true;
            }
            Ok(file) => {
                self.saved = file.text;
                self.form = file.form;
                self.revert();
            }
            Err(error) => self.error = Some(error),
        }
    }

    /// Takes the file's text. That can be undone.
    pub fn revert(&mut self) {
        self.remember();
        self.now.text.clone_from(&self.saved);
        self.now.is_stale = true;
        self.is_contested = false;
        self.read();
    }

    /// How the text names `file`: from the scene's folder if it lies there, and otherwise in full.
    pub fn name_for(&self, file: &Path) -> String {
        let whole = |path: &Path| std::path::absolute(path).unwrap_or_else(|_| path.into());
        let file = whole(file);
        let scene = whole(&self.origin);
        let near = scene.parent().filter(|_| !self.is_builtin()).and_then(|folder| file.strip_prefix(folder).ok());
        let name = near.unwrap_or(&file).to_string_lossy();
        if crate::asset::is_path(&name) { name.into() } else { format!("./{name}") }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn edit(document: &mut Document, path: &[Step], action: KeyAction) -> Result<()> {
        let path = [&[Step::Key("system"), Step::Index(0)], path].concat();
        document.edit(&[KeyEdit { path, action }], document.scene().clone())
    }

    const LIFE: [Step; 2] = [Step::Key("emitter"), Step::Key("life")];

    #[test]
    fn a_system_that_others_name_is_not_removed() {
        let mut document = Document::open(Path::new("rose")).unwrap();
        let error = edit(&mut document, &[], KeyAction::Remove).unwrap_err().to_string();
        assert!(error.contains("shell") && !document.is_modified(), "{error}");
    }

    #[test]
    fn a_mistake_is_not_saved_and_another_programs_is_not_edited_blindly() {
        let folder = tempfile::tempdir().unwrap();
        let mut document = Document::open(Path::new("smoke")).unwrap();
        let file = folder.path().join("s.toml");
        edit(&mut document, &LIFE, KeyAction::Set("-1".into())).unwrap();
        assert!(document.save(&file).is_err() && !file.exists());
        document.undo();
        document.save(&file).unwrap();

        std::fs::write(&file, "format = 1\n[[system]]\nnonsense = 1").unwrap();
        document.look_outside();
        assert!(!document.is_contested);
        assert!(edit(&mut document, &LIFE, KeyAction::Set("2".into())).is_err());
    }

    #[test]
    fn another_tools_effect_is_saved_as_a_scene_and_never_over_itself() {
        let folder = tempfile::tempdir().unwrap();
        let [effect, scene] = ["fire.pex", "mine/fire.toml"].map(|name| folder.path().join(name));
        let text = "<config><maxParticles value='9'/><particleLifespan value='1'/><texture name='a.png'/></config>";
        std::fs::write(&effect, text).unwrap();
        std::fs::create_dir(folder.path().join("mine")).unwrap();
        image::RgbaImage::new(3, 5).save(folder.path().join("a.png")).unwrap();
        let mut document = Document::open(&effect).unwrap();
        edit(&mut document, &LIFE, KeyAction::Set("7".into())).unwrap();
        assert!(!document.has_own_file() && document.save(&effect).is_err());
        document.save(&scene).unwrap();
        assert!(document.has_own_file() && std::fs::read_to_string(effect).unwrap() == text);
        assert_eq!(Scene::open(scene).unwrap().systems[0].look.texture.size(), [3, 5]);
    }

    #[test]
    fn a_change_from_outside_does_not_replace_unsaved_ones() {
        let folder = tempfile::tempdir().unwrap();
        let mut document = Document::open(Path::new("smoke")).unwrap();
        let file = folder.path().join("s.toml");
        document.save(&file).unwrap();
        edit(&mut document, &LIFE, KeyAction::Set("7".into())).unwrap();
        std::fs::write(&file, "format = 1\n[[system]]").unwrap();
        document.look_outside();
        assert!(document.is_contested);
        assert!(document.is_contested && document.scene().systems[0].emitter.life == 7.0);
        document.revert();
        assert!(!document.is_contested && document.scene().systems[0].emitter.life == 1.0);
    }
}
