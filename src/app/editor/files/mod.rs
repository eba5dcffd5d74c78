//! What the editor does when the user opens, drops, chooses or saves a file.

mod file_dialog;
pub mod questions;
pub mod scene_list;
pub mod state;

pub use file_dialog::FileChooser;

use super::Editor;
use super::action::Action;
use super::document::paths::in_system;
use super::document::saving::resolved;
use super::document::{Document, Source};
use super::inspector::asset_pickers::AssetKind;
use super::inspector::form::AssetRequest;
use crate::app::export::formats::stills;
use crate::app::export::has_extension;
use crate::app::scene_file;
use crate::{Mesh, Texture};
use anyhow::{Context, Result, ensure};
use file_dialog::FileQuery;
use questions::Question;
use std::path::{Path, PathBuf};

const SCENES: [&str; 4] = ["toml", "pex", "plist", "p"];
const PICTURES: [&str; 10] = ["png", "jpg", "jpeg", "webp", "tga", "bmp", "gif", "tif", "tiff", "dds"];

/// What a file is being chosen for.
pub enum FilePurpose {
    Open,
    Save(PendingSave),
    Asset(AssetRequest),
    Export,
}

/// A save that waits for an answer.
pub struct PendingSave {
    /// What the user was about to do.
    pub then: Option<Action>,
}

impl Editor {
    pub fn choose_file(&mut self, purpose: FilePurpose) {
        let beside_scene = self.document.source.is_file().then(|| self.document.origin.clone());
        let mut neighbour = beside_scene.unwrap_or_else(|| "here".into());
        let (title, extensions, new_name) = match &purpose {
            FilePurpose::Open => ("Open a scene, or another tool's effect", SCENES.into(), None),
            FilePurpose::Save(_) => ("Save the scene as", vec!["toml"], Some(self.document.suggested_name())),
            FilePurpose::Asset(asset) if asset.kind == AssetKind::Mesh => ("Choose a mesh", vec!["obj"], None),
            FilePurpose::Asset(_) => ("Choose a picture", PICTURES.into(), None),
            FilePurpose::Export => {
                neighbour = self.document.export_file();
                (
                    "Export as",
                    self.document.scene().export.extensions(),
                    neighbour.file_name().map(|name| name.to_string_lossy().into()),
                )
            }
        };
        let folder = resolved(&neighbour).parent().map(Path::to_owned).unwrap_or_default();
        self.chooser = Some((FileChooser::open(FileQuery { title, extensions, folder, new_name }), purpose));
    }

    /// Unless it `is_confirmed`, the user is asked before a file is replaced.
    pub fn use_chosen(&mut self, path: PathBuf, purpose: FilePurpose, is_confirmed: bool) -> Result<()> {
        let replaced = match purpose {
            FilePurpose::Save(_) => Some(path.clone()).filter(|path| !is_confirmed && !self.document.is_file(path)),
            FilePurpose::Export => {
                self.document.scene().export.replaced_file(&path).filter(|first| !is_confirmed || *first != path)
            }
            _ => None,
        };
        if let Some(replaced) = replaced.filter(|file| file.exists()) {
            self.question = Some(Question::Replace { replaced, path, purpose });
            return Ok(());
        }
        self.use_confirmed(path, purpose)
    }

    pub fn use_confirmed(&mut self, path: PathBuf, purpose: FilePurpose) -> Result<()> {
        match purpose {
            FilePurpose::Open => self.request(Action::Open(path)),
            FilePurpose::Save(save) => self.save_as(&path, save)?,
            FilePurpose::Asset(asset) => self.document.use_file(asset.path, &path)?,
            FilePurpose::Export => {
                self.document.choose_export_file(&path)?;
                self.perform(Action::Export);
            }
        }
        Ok(())
    }

    pub fn use_dropped(&mut self, file: PathBuf) -> Result<()> {
        if has_extension(&file, &["toml", "txt"]) || scene_file::is_foreign(&file) {
            self.request(Action::Open(file));
            return Ok(());
        }
        let key = if has_extension(&file, &["obj"]) {
            Mesh::open(&file).map(|_| "mesh")?
        } else {
            Texture::open(&file).map(|_| "texture")?
        };
        let layer = self.workspace.inspector.layer;
        ensure!(layer < self.document.scene().systems.len(), "the scene has no layer to give this {key} to: add one");
        self.document.use_file(in_system(layer, &["look", key]), &file)
    }

    /// Saves the scene. Asks for a name if it has no file of its own.
    pub fn save(&mut self, save: PendingSave) -> Result<()> {
        if self.document.source == Source::SceneFile {
            return self.save_as(&self.document.origin.clone(), save);
        }
        self.choose_file(FilePurpose::Save(save));
        Ok(())
    }

    fn save_as(&mut self, path: &Path, save: PendingSave) -> Result<()> {
        self.document.poll();
        if self.document.is_contested && self.document.is_file(path) {
            self.question = Some(Question::Conflict(Some(save)));
            return Ok(());
        }
        self.document.save(path)?;
        self.remember_file();
        self.show_message(format!("Saved {}", path.display()));
        save.then.into_iter().for_each(|action| self.perform(action));
        Ok(())
    }

    /// Takes up the newest work that a crash has left.
    pub fn recover(&mut self) -> Result<()> {
        let Some(leftover) = self.recovery.abandoned.pop() else { return Ok(()) };
        self.show_document(Document::recover(&leftover.work)?)?;
        self.shows_panel = true;
        self.recovery.follow(&self.document)?;
        leftover.discard();
        Ok(())
    }

    /// Saves the picture in the current folder, under a name that is not taken.
    pub fn screenshot(&mut self) -> Result<()> {
        let stem = self.document.stem();
        let path = free_path(|number| format!("{stem}-{number}.png").into())?;
        stills::save(self.playback.offscreen.picture(), &path)?;
        let thinned = self.playback.throttle.note().map(|note| format!(", in which {note}; `gnist render` draws all"));
        self.show_message(format!("Saved {}{}", path.display(), thinned.unwrap_or_default()));
        Ok(())
    }

    /// Writes unsaved changes to a new file if the program ends without having asked about them, as at a logout. The
    /// file goes beside the scene's own, or in the current folder.
    pub fn save_on_exit(&mut self) -> Result<Option<PathBuf>> {
        if self.has_quit || !self.document.is_modified() {
            self.recovery.forget();
            return Ok(None);
        }
        let stem = self.document.stem();
        let path = free_path(|number| self.document.origin.with_file_name(format!("{stem}-unsaved-{number}.toml")))?;
        self.document.save_copy(&path).context("the unsaved changes could not be kept")?;
        Ok(Some(path))
    }
}

fn free_path(numbered: impl Fn(u32) -> PathBuf) -> Result<PathBuf> {
    (1..u32::MAX).map(numbered).find(|path| !path.exists()).context("every name is taken")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::context::Headless;
    use crate::app::editor::tests::paused_editor;

    #[test]
    fn dropped_files_are_used_and_unsaved_changes_are_not_lost_without_a_question() {
        let folder = tempfile::tempdir().unwrap();
        let context = Headless::new().unwrap();
        let [picture, scene] = ["my art.png", "mine.toml"].map(|name| folder.path().join(name));
        image::RgbaImage::new(3, 5).save(&picture).unwrap();
        std::fs::write(&scene, "format = 2\n[[system]]").unwrap();
        let mut editor = paused_editor(&context, Path::new("smoke"));

        editor.request(Action::Dropped(picture.clone()));
        editor.sync_playback();
        assert_eq!(editor.playback.player.scene().systems[0].look.texture.size(), [3, 5]);
        editor.request(Action::Dropped(scene.clone()));
        assert!(matches!(editor.question, Some(Question::Unsaved(_))));
        editor.perform(Action::Open(scene));
        editor.request(Action::Dropped(picture));
        assert_eq!(editor.title(), "mine* · sprite · gnist");
        assert!(editor.document.text().ends_with("look.texture = \"my art.png\""));

        let rescued = editor.save_on_exit().unwrap().unwrap();
        assert_eq!(rescued, folder.path().join("mine-unsaved-1.toml"));
        assert_eq!(std::fs::read_to_string(rescued).unwrap(), editor.document.text());
        editor.perform(Action::Quit);
        assert_eq!(editor.save_on_exit().unwrap(), None, "what the user has discarded is not kept");
    }

    #[test]
    fn an_export_of_frames_asks_before_it_replaces_any_of_them() {
        let folder = tempfile::tempdir().unwrap();
        let context = Headless::new().unwrap();
        let old = folder.path().join("100%done-0007.png");
        std::fs::write(&old, "mine").unwrap();
        let mut editor = paused_editor(&context, Path::new("smoke"));
        editor.document.replace_text("format = 2\nexport.kind = 'frames'".into());
        editor.use_chosen(folder.path().join("100%done.png"), FilePurpose::Export, true).unwrap();
        assert!(matches!(editor.question, Some(Question::Replace { replaced, .. }) if replaced == old));
    }

    #[test]
    fn saving_under_the_same_name_asks_before_another_programs_change_is_lost() {
        let folder = tempfile::tempdir().unwrap();
        let context = Headless::new().unwrap();
        let scene = folder.path().join("s.toml");
        std::fs::write(&scene, "format = 2").unwrap();
        let mut editor = paused_editor(&context, &scene);
        editor.document.replace_text("format = 2\nseed = 2".into());
        std::fs::write(&scene, "format = 2 # theirs").unwrap();
        editor.use_chosen(scene.clone(), FilePurpose::Save(PendingSave { then: None }), true).unwrap();
        assert!(matches!(editor.question, Some(Question::Conflict(Some(_)))));
        assert_eq!(std::fs::read_to_string(scene).unwrap(), "format = 2 # theirs");
    }
}
