//! A scene's text as the program reads it from a file and writes it to one, whether the file is ours or another tool's.

use super::export::TempFile;
use super::line_ends::LineEnds;
use crate::asset::text::plain;
use crate::import::{self, Picture, Translation};
use crate::scene::assets::Assets;
use crate::scene::builtin::{self, Builtin};
use crate::scene::text;
use crate::{Error, asset};
use anyhow::{Result, ensure};
use std::io::Cursor;
use std::path::{Path, PathBuf};

pub struct SceneFile {
    /// With plain newlines and no byte-order mark.
    pub text: String,
    pub line_ends: LineEnds,
    /// If it is another tool's effect.
    pub translation: Option<Translation>,
}

impl SceneFile {
    /// A built-in scene's name, or a path.
    pub fn named(word: &Path, assets: &mut Assets) -> crate::Result<Self> {
        match builtin_name(word) {
            Some(name) => {
                Ok(Self { text: find_builtin(name)?.text.into(), line_ends: LineEnds::default(), translation: None })
            }
            None => Self::open(word, assets),
        }
    }

    pub fn open(path: &Path, assets: &mut Assets) -> crate::Result<Self> {
        let bytes = text::read(path)?;
        if let Some(translation) = import::translate(&bytes, path, assets).transpose()? {
            return Ok(Self {
                text: translation.text.clone(),
                line_ends: LineEnds::default(),
                translation: Some(translation),
            });
        }
        let text = text::decode(&bytes, path)?;
        Ok(Self { line_ends: LineEnds::of(&text), text: plain(&text), translation: None })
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
    let mut files = Vec::new();
    let mut written = vec![path.to_owned()];
    let scene = TempFile::holding(path, text)?;
    for picture in pictures {
        let target = path.with_file_name(picture.name());
        if target.symlink_metadata().is_err() {
            let mut png = Cursor::new(Vec::new());
            picture.texture.data.picture.write_to(&mut png, image::ImageFormat::Png)?;
            files.push(TempFile::holding(&target, png.get_ref())?);
            written.push(target);
        }
    }
    TempFile::publish(files.into_iter().chain([scene]))?;
    Ok(written)
}

/// The built-in scene called `name`. If there is none, but a file is called so, the message says that.
fn find_builtin(name: &str) -> crate::Result<&'static Builtin> {
    builtin::find(name).map_err(|error| {
        match [format!("{name}.toml"), format!("./{name}")].iter().find(|file| Path::new(file).is_file()) {
            Some(file) => {
                Error::file(name, format!("no built-in scene has this name; did you mean the file `{file}`?"))
            }
            None => error,
        }
    })
}

/// The name of the built-in scene that `word` asks for, unless it is a path.
pub fn builtin_name(word: &Path) -> Option<&str> {
    word.to_str().filter(|word| !asset::is_path(word))
}
