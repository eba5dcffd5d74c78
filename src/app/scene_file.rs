//! A scene's text as the program reads it from a file and writes it to one, whether the file is ours or another tool's.

use super::editor::text_form::TextForm;
use super::setup::{builtin_name, find_builtin};
use crate::app::export::draft::Draft;
use crate::asset::text::plain;
use crate::import::{self, Picture, Translation};
use crate::scene::assets::Assets;
use crate::scene::text;
use anyhow::{Result, ensure};
use std::io::Cursor;
use std::path::{Path, PathBuf};

pub struct SceneFile {
    /// With plain newlines and no byte-order mark.
    pub text: String,
    pub form: TextForm,
    /// If it is another tool's effect.
    pub translation: Option<Translation>,
}

impl SceneFile {
    /// A built-in scene's name, or a path.
    pub fn named(word: &Path, assets: &mut Assets) -> crate::Result<Self> {
        match builtin_name(word) {
            Some(name) => {
                Ok(Self { text: find_builtin(name)?.text.into(), form: TextForm::default(), translation: None })
            }
            None => Self::open(word, assets),
        }
    }

    pub fn open(path: &Path, assets: &mut Assets) -> crate::Result<Self> {
        let bytes = text::read(path)?;
        if let Some(translation) = import::translate(&bytes, path, assets).transpose()? {
            return Ok(Self {
                text: translation.text.clone(),
                form: TextForm::default(),
                translation: Some(translation),
            });
        }
        let text = text::decode(&bytes, path)?;
        Ok(Self { form: TextForm::of(&text), text: plain(&text), translation: None })
    }
}

pub fn is_foreign(path: &Path) -> bool {
    text::read(path).is_ok_and(|bytes| import::is_foreign(&bytes))
}

/// Writes a scene with `pictures` beside it, and returns what it wrote. A picture's name comes from its pixels, so one
/// that is there already is the same, or has been painted over since, and is kept.
pub fn write(path: &Path, text: &[u8], pictures: &[Picture]) -> Result<Vec<PathBuf>> {
    ensure!(
        !is_foreign(path),
        "{} is another tool's file, and is never overwritten: choose another name",
        path.display()
    );
    let mut drafts = Vec::new();
    let mut written = vec![path.to_owned()];
    let scene = Draft::holding(path, text)?;
    for picture in pictures {
        let target = path.with_file_name(picture.name());
        if target.symlink_metadata().is_err() {
            let mut png = Cursor::new(Vec::new());
            picture.texture.data.picture.write_to(&mut png, image::ImageFormat::Png)?;
            drafts.push(Draft::holding(&target, png.get_ref())?);
            written.push(target);
        }
    }
    Draft::publish(drafts.into_iter().chain([scene]))?;
    Ok(written)
}
