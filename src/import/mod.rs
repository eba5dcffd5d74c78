//! Translates the effects of other tools into scenes: Particle Designer's `.pex`, Cocos's `.plist` and libGDX's `.p`.
//!
//! A translation is a scene's text and its pictures. That text is then read like any other, so an effect that is opened
//! directly and one that `gnist import` has written give the same particles.

mod designer;
mod framing;
mod libgdx;
mod pictures;
mod ranges;

pub(crate) use pictures::Picture;

use crate::asset::text::{Decoded, NOT_UTF8, decode, plain};
use crate::scene::assets::AssetSource;
use crate::scene::read;
use crate::scene::text::to_toml;
use crate::{Error, Mesh, Result, Scene, Texture};
use std::path::Path;

/// The engines step once in each frame, and their effects were tuned at this rate.
const FRAME: f64 = 1.0 / 60.0;
const MOST_WARNINGS: usize = 64;

/// What a file of another tool comes to.
#[derive(Clone, Default)]
pub(crate) struct Translation {
    /// A scene's text.
    pub text: String,
    /// Those that the text names. They are not on any disk yet.
    pub pictures: Vec<Picture>,
    /// What is approximated or left out.
    pub warnings: Vec<Error>,
}

/// What a format's translator works with.
struct Context<'a> {
    path: &'a Path,
    assets: &'a mut dyn AssetSource,
    pictures: Vec<Picture>,
    warnings: Vec<String>,
}

impl Context<'_> {
    /// Numbers and keywords are ASCII, so an effect that is not UTF-8 still opens. Only its names may be misread.
    fn read<T>(&mut self, file: &Decoded, read: fn(&str, &mut Self) -> Result<T, String>) -> Result<T, String> {
        let line = file.flaw.map(|flaw| plain(&file.text[..flaw]).matches('\n').count() + 1);
        let flaw = line.map(|line| format!("line {line} {NOT_UTF8}"));
        flaw.iter().for_each(|flaw| self.warn(format_args!("a name may be misread, since {flaw}")));
        read(&plain(&file.text), self).map_err(|cause| match flaw {
            Some(flaw) => format!("{cause} ({flaw})"),
            None => cause,
        })
    }

    fn warn(&mut self, warning: impl std::fmt::Display) {
        let warning = one_line(&warning.to_string(), 400);
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }
}

/// A file's own words, made fit for a message or a comment.
fn one_line(text: &str, most_letters: usize) -> String {
    text.chars().take(most_letters).map(|letter| if letter.is_control() { ' ' } else { letter }).collect()
}

enum Foreign {
    BinaryList,
    Xml(Decoded),
    Libgdx(Decoded),
}

fn recognise(bytes: &[u8]) -> Option<Foreign> {
    if bytes.starts_with(b"bplist") {
        return Some(Foreign::BinaryList);
    }
    let decoded = decode(bytes);
    let text = plain(&decoded.text);
    if text.trim_start().starts_with('<') {
        return Some(Foreign::Xml(decoded));
    }
    // A scene may hold any line within a long string.
    let is_libgdx = libgdx::is_effect(&text) && to_toml(&text).parse::<toml_edit::DocumentMut>().is_err();
    is_libgdx.then_some(Foreign::Libgdx(decoded))
}

/// Whether these are the bytes of another tool's file, sound or not.
#[cfg(feature = "app")]
pub(crate) fn is_foreign(bytes: &[u8]) -> bool {
    recognise(bytes).is_some()
}

/// None if the bytes are no other tool's. Pictures are looked for beside `path`, through `assets`.
pub(crate) fn translate(bytes: &[u8], path: &Path, assets: &mut dyn AssetSource) -> Option<Result<Translation>> {
    let mut context = Context { path, assets, pictures: Vec::new(), warnings: Vec::new() };
    let systems = match recognise(bytes)? {
        Foreign::BinaryList => designer::from_binary(bytes, &mut context),
        Foreign::Xml(text) => context.read(&text, designer::from_xml),
        Foreign::Libgdx(text) => context.read(&text, libgdx::translate),
    };
    let scene = systems.map(|systems| Scene { systems, ..Scene::default() });
    Some(scene.and_then(|scene| finish(scene, context)).map_err(|cause| Error::file(path, one_line(&cause, 400))))
}

fn finish(mut scene: Scene, context: Context<'_>) -> Result<Translation, String> {
    let Context { path, pictures, mut warnings, .. } = context;
    let beyond = |error: Error| format!("goes beyond what a scene may have: {error}");
    scene.title = one_line(&path.file_stem().unwrap_or_default().to_string_lossy(), 200);
    scene.to_toml().map_err(beyond)?;
    framing::frame(&mut scene).map_err(beyond)?;
    if warnings.len() > MOST_WARNINGS {
        let rest = warnings.split_off(MOST_WARNINGS).len();
        warnings.push(format!("and {rest} more such warnings"));
    }
    let name = one_line(&path.file_name().unwrap_or_default().to_string_lossy(), 200);
    let mut text = format!("# Imported from {name}. A unit is a pixel, and y is up.\n");
    text.extend(warnings.iter().map(|warning| format!("# Warning: {warning}\n")));
    text += &scene.to_toml().map_err(beyond)?;
    Ok(Translation { text, pictures, warnings: warnings.iter().map(|warning| Error::file(path, warning)).collect() })
}

impl Translation {
    /// Reads a `text` that may name this translation's pictures: its own, or an edited one.
    pub fn read(&self, text: &str, path: &Path, assets: &mut dyn AssetSource) -> Result<Scene> {
        read::read(text, path, &mut WithPictures { pictures: &self.pictures, assets })
    }

    pub fn into_scene(self, path: &Path, assets: &mut dyn AssetSource) -> Result<Scene> {
        Ok(Scene { warnings: self.warnings.clone(), ..self.read(&self.text, path, assets)? })
    }
}

struct WithPictures<'a> {
    pictures: &'a [Picture],
    assets: &'a mut dyn AssetSource,
}

impl AssetSource for WithPictures<'_> {
    fn begin(&mut self) {
        self.assets.begin();
    }

    fn texture(&mut self, folder: &Path, name: &str) -> Result<Texture> {
        let own = self.pictures.iter().find(|picture| picture.name() == name);
        own.map_or_else(|| self.assets.texture(folder, name), |picture| Ok(picture.texture.clone()))
    }

    fn mesh(&mut self, folder: &Path, name: &str) -> Result<Mesh> {
        self.assets.mesh(folder, name)
    }
}
