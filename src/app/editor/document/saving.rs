//! Writes a document to a file. In another folder, its text must name its textures and meshes from there.

use super::paths::{under, visit_scene};
use super::rewrite::{self, KeyEdit};
use super::written::WrittenKeys;
use super::{Document, Source, Version};
use crate::Error;
use crate::app::scene_file::{self, builtin_name};
use crate::asset::{files, is_path};
use crate::scene::assets::FileStamp;
use crate::scene::literal;
use crate::settings::keys::ValueMut;
use anyhow::{Result, bail};
use std::path::{Path, PathBuf};

/// What it takes to bring a document back in another run, from any folder.
pub struct UnsavedWork {
    pub origin: PathBuf,
    /// The text that the changes were made to.
    pub saved: String,
    pub text: String,
}

/// In full, and with the links among its folders followed, so that `..` leads where it seems to.
pub fn resolved(file: &Path) -> PathBuf {
    let whole = std::path::absolute(file).unwrap_or_else(|_| file.into());
    let folder = whole.parent().and_then(|folder| dunce::canonicalize(folder).ok());
    folder.zip(whole.file_name()).map_or(whole.clone(), |(folder, name)| folder.join(name))
}

fn folder_of(file: &Path) -> PathBuf {
    resolved(file).parent().map(Path::to_owned).unwrap_or_default()
}

/// So that it is not taken for the name of something built in.
fn as_file_name(path: &Path) -> String {
    let name = path.to_string_lossy();
    if is_path(&name) { name.into() } else { format!("./{name}") }
}

impl Document {
    /// Writes the text as UTF-8, with the line ends that it came with. `path` is its file from then on.
    pub fn save(&mut self, path: &Path) -> Result<()> {
        if let Some(error @ Error::Scene { .. }) = &self.error {
            bail!("not saved, since the file would not open; mend this, or undo it: {error}");
        }
        if self.is_file(path) {
            self.write(path, self.text())?;
        } else {
            let text = self.moved(&self.now, path);
            self.write(path, &text)?;
            let [past, future] = [&self.past, &self.future].map(|versions| {
                let mut moved = versions.clone();
                moved.iter_mut().for_each(|version| version.text = self.moved(version, path));
                moved
            });
            self.past = past;
            self.future = future;
            self.now.text = text;
            self.origin = path.into();
            self.source = Source::SceneFile;
            self.read();
        }
        self.stamp = FileStamp::of(path);
        self.saved = self.now.text.clone();
        self.is_contested = false;
        Ok(())
    }

    /// Writes the scene as it is, even with a mistake in it, and stays with its own file.
    pub fn save_copy(&self, path: &Path) -> Result<()> {
        self.write(path, &self.with_files_named_from(&self.now, Some(&folder_of(path))))
    }

    /// Whether `path` is the file that it came from.
    pub fn is_file(&self, path: &Path) -> bool {
        self.source.is_file() && resolved(path) == resolved(&self.origin)
    }

    /// What to offer as the name of its file.
    pub fn suggested_name(&self) -> String {
        match self.source {
            Source::Builtin => format!("my-{}.toml", self.stem()),
            Source::SceneFile => self.origin.file_name().unwrap_or_default().to_string_lossy().into(),
            Source::New | Source::Foreign => format!("{}.toml", self.stem()),
        }
    }

    pub fn unsaved_work(&self) -> UnsavedWork {
        let saved = self.saved.clone();
        match builtin_name(&self.origin) {
            Some(_) => {
                UnsavedWork { origin: self.origin.clone(), saved, text: self.with_files_named_from(&self.now, None) }
            }
            None => UnsavedWork { origin: resolved(&self.origin), saved, text: self.text().into() },
        }
    }

    /// If its file no longer opens, the `work` becomes a new document.
    pub fn recover(work: &UnsavedWork) -> Result<Self> {
        let mut document = Self::open(&work.origin).or_else(|_| Self::new(None))?;
        document.origin.clone_from(&work.origin);
        document.is_contested = document.source == Source::SceneFile && document.saved != work.saved;
        document.replace_text(work.text.clone());
        Ok(document)
    }

    /// How the text names `file`: from the scene's folder if it lies there, and otherwise in full.
    pub fn name_for(&self, file: &Path) -> String {
        let file = resolved(file);
        let near = file.strip_prefix(folder_of(&self.origin)).ok().filter(|_| self.source.is_file());
        as_file_name(near.unwrap_or(&file))
    }

    fn write(&self, path: &Path, text: &str) -> Result<()> {
        let mut pictures = self.translation.pictures.clone();
        pictures.retain(|picture| text.contains(picture.name()));
        scene_file::write(path, &self.line_ends.encode(text), &pictures).map(drop)
    }

    /// The text for a new file. A title that the user did not choose goes, so that the file's name is the title.
    fn moved(&self, version: &Version, path: &Path) -> String {
        let mut text = self.with_files_named_from(version, Some(&folder_of(path)));
        if self.source == Source::SceneFile {
            // A copy must not export over what the scene that it came from has written.
            text = rewrite::apply(&text, &KeyEdit::remove(under(&[], &["export", "file"]))).unwrap_or(text);
        }
        let title = under(&[], &["title"]);
        let Some(now) = WrittenKeys::in_text(&text).word(&title) else { return text };
        let is_borrowed = match self.source {
            Source::SceneFile => self.origin.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case(&now)),
            _ => WrittenKeys::in_text(&self.saved).word(&title) == Some(now),
        };
        rewrite::apply(&text, &KeyEdit::remove(title)).filter(|_| is_borrowed).unwrap_or(text)
    }

    /// With no `folder`, in full.
    pub(super) fn with_files_named_from(&self, version: &Version, folder: Option<&Path>) -> String {
        let home = folder_of(&self.origin);
        let mut text = version.text.clone();
        if folder == Some(&home) && self.source.is_file() {
            return text;
        }
        let written = WrittenKeys::in_text(&text);
        let is_embedded = |name: &str| self.translation.pictures.iter().any(|picture| picture.name() == name);
        visit_scene(&version.scene, &mut |path, value| {
            let name = matches!(value, ValueMut::Texture(_) | ValueMut::Mesh(_)).then(|| written.word(&path)).flatten();
            let Some(name) = name.filter(|name| is_path(name) && !is_embedded(name)) else { return };
            let file = resolved(&files::locate(&home, &name).unwrap_or_else(|_| home.join(&name)));
            // A name that was given in full stays so, unless the file lies with the scene.
            let base = folder.filter(|folder| Path::new(&name).is_relative() || file.starts_with(folder));
            let new = as_file_name(&base.and_then(|base| pathdiff::diff_paths(&file, base)).unwrap_or(file));
            let edit = KeyEdit::set(path, literal::path(&new));
            if let Some(edited) = rewrite::apply(&text, &edit).filter(|_| new != name) {
                text = edited;
            }
        });
        if version.scene.export.file.is_empty() {
            return text;
        }
        let file = resolved(&home.join(&version.scene.export.file));
        let name = folder.and_then(|folder| file.strip_prefix(folder).ok()).unwrap_or(&file);
        let edit = KeyEdit::set(under(&[], &["export", "file"]), literal::path(&name.to_string_lossy()));
        rewrite::apply(&text, &edit).unwrap_or(text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Scene;
    use crate::app::editor::document::tests::set_life;

    #[test]
    fn in_another_folder_the_meshes_of_shapes_and_colliders_still_open() {
        let folder = tempfile::tempdir().unwrap();
        let [first, second] = ["s.toml", "inner/t.toml"].map(|name| folder.path().join(name));
        std::fs::create_dir(folder.path().join("inner")).unwrap();
        std::fs::write(folder.path().join("a.obj"), "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3").unwrap();
        let mesh = "{ kind = 'mesh', mesh = 'a.obj' }";
        std::fs::write(&first, format!("format = 2\n[[system]]\nemitter.shape = {mesh}\ncollider = [{mesh}]")).unwrap();
        Document::open(&first).unwrap().save(&second).unwrap();
        let system = &Scene::open(&second).unwrap().systems[0];
        assert_eq!([&system.emitter.shape.mesh, &system.colliders[0].mesh].map(|mesh| mesh.vertices().len()), [3, 3]);
    }

    #[test]
    fn in_another_folder_the_textures_still_open_even_after_an_undo() {
        let folder = tempfile::tempdir().unwrap();
        let [first, second] = ["a/s.toml", "b/c/t.toml"].map(|name| folder.path().join(name));
        [&first, &second].iter().for_each(|file| std::fs::create_dir_all(file.parent().unwrap()).unwrap());
        image::RgbaImage::new(3, 5).save(folder.path().join("a/art.png")).unwrap();
        std::fs::write(&first, "format = 2\n[[system]]\nlook = { texture = 'Art.png', dissolve.mask = 'art.png' }")
            .unwrap();
        let mut document = Document::open(&first).unwrap();
        set_life(&mut document, "7").unwrap();
        document.save(&second).unwrap();
        assert_eq!(Scene::open(&second).unwrap().systems[0].look.texture.size(), [3, 5]);
        document.undo();
        assert_eq!(document.error, None);
        assert_eq!(document.text().matches("\"../../a/art.png\"").count(), 2);
    }

    #[test]
    fn a_scene_in_utf_16_is_saved_as_utf_8_with_its_own_line_ends() {
        let folder = tempfile::tempdir().unwrap();
        let (file, text) = (folder.path().join("s.toml"), "format = 2\r\n[[system]]\r\nemitter.life = 2 # røyk\r\n");
        let bytes: Vec<u8> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        std::fs::write(&file, bytes).unwrap();
        let mut document = Document::open(&file).unwrap();
        set_life(&mut document, "7").unwrap();
        document.save(&file).unwrap();
        assert_eq!(std::fs::read_to_string(file).unwrap(), text.replace("life = 2", "life = 7"));
    }

    #[test]
    fn a_scene_in_an_earlier_format_opens_unchanged_and_is_saved_in_the_newest() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("s.toml");
        let text = "format = 1 # mine\r\n[[system]]\r\nlook.blend = 'alpha'\r\n";
        std::fs::write(&file, text).unwrap();
        let mut document = Document::open(&file).unwrap();
        std::fs::write(&file, text.replace("mine", "theirs")).unwrap();
        document.poll();
        assert!(!document.is_modified() && !document.is_contested);
        document.save(&file).unwrap();
        let expected =
            "format = 2 # theirs\r\npreview = 3\r\n[[system]]\r\nlook.blend = 'alpha'\r\nlook.order = \"birth\"\r\n";
        assert_eq!(std::fs::read_to_string(file).unwrap(), expected);
    }

    #[test]
    fn a_built_in_scene_takes_its_new_name_unless_it_was_given_a_title() {
        let folder = tempfile::tempdir().unwrap();
        let mut document = Document::open(Path::new("smoke")).unwrap();
        document.save(&folder.path().join("steam.toml")).unwrap();
        assert_eq!(document.name(), "steam");
        let mut document = Document::new(Some("smoke")).unwrap();
        document.apply(&[KeyEdit::set(under(&[], &["title"]), "'Mist'")]).unwrap();
        document.save(&folder.path().join("a.toml")).unwrap();
        document.save(&folder.path().join("b.toml")).unwrap();
        assert_eq!(document.name(), "Mist");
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
        set_life(&mut document, "7").unwrap();
        assert!(document.source == Source::Foreign && document.save(&effect).is_err());
        document.save(&scene).unwrap();
        assert!(document.source == Source::SceneFile && std::fs::read_to_string(effect).unwrap() == text);
        assert_eq!(Scene::open(scene).unwrap().systems[0].look.texture.size(), [3, 5]);
    }
}
