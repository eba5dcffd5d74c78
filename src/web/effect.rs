//! Effects, with the text that they were read from.

use super::{Text, Throwing, read_text, record};
use crate::import::{Translation, translate};
use crate::limits;
use crate::scene::assets::{LoadedAssets, load_bytes};
use crate::scene::builtin::{self, Builtin};
use std::io::ErrorKind;
use std::path::Path;
use wasm_bindgen::prelude::*;
use web_sys::js_sys::{ArrayBuffer, Function, Uint8Array};

/// A scene that is ready to be spawned, any number of times and in any world.
#[wasm_bindgen]
pub struct Effect {
    pub(super) effect: crate::Effect,
    source: Source,
}

#[derive(Clone)]
struct Source {
    name: String,
    /// A scene's own text counts as one with no pictures.
    translation: Translation,
    loader: Option<Function>,
}

impl crate::Loader for Option<Function> {
    fn load(&self, name: &str) -> std::io::Result<Vec<u8>> {
        let answer = self.as_ref().ok_or(ErrorKind::NotFound)?.call1(&JsValue::NULL, &name.into());
        match answer.map_err(|thrown| std::io::Error::other(format!("the loader threw {thrown:?}")))? {
            bytes if bytes.has_type::<Uint8Array>() || bytes.has_type::<ArrayBuffer>() => {
                Ok(Uint8Array::new(&bytes).to_vec())
            }
            nothing if nothing.is_null_or_undefined() => Err(std::io::Error::other("the loader has no such file")),
            _ => Err(std::io::Error::other("the loader must return its bytes at once, and not a promise or a string")),
        }
    }
}

impl Source {
    fn of_text(name: &str, text: &str, loader: Option<Function>) -> Self {
        let translation = Translation { text: crate::asset::text::plain(text), ..Translation::default() };
        Self { name: name.into(), translation, loader }
    }

    fn read(self) -> Throwing<Effect> {
        let translation = &self.translation;
        let scene = translation.read(&translation.text, Path::new(&self.name), &mut LoadedAssets::new(&self.loader))?;
        Ok(Effect { effect: crate::Effect::new(scene)?, source: self })
    }
}

#[wasm_bindgen]
impl Effect {
    /// The scenes that come with gnist, each with the heading that it is listed under.
    #[wasm_bindgen(unchecked_return_type = "{ name: string, group: string }[]")]
    pub fn builtins() -> Vec<JsValue> {
        let mut all: Vec<&Builtin> = builtin::ALL.iter().collect();
        all.sort_by_key(|it| it.group());
        all.iter()
            .map(|it| record([("name", it.name.into()), ("group", Builtin::GROUPS[it.group()].0.into())]))
            .collect()
    }

    /// One of them.
    pub fn builtin(name: &Text) -> Throwing<Effect> {
        let name = &*read_text(name, "name")?;
        let builtin = builtin::find(name)?;
        Source::of_text(builtin.name, builtin.text, None).read()
    }

    /// Reads a scene's text. `loader` is asked for the pictures and the meshes that it names.
    pub fn parse(
        text: &Text,
        #[wasm_bindgen(unchecked_optional_param_type = "Loader")] loader: Option<Function>,
    ) -> Throwing<Effect> {
        let text = &*read_text(text, "text")?;
        Source::of_text("scene", text, loader).read()
    }

    /// Asks `loader` for the file called `name`, and for each that it names. The file is a scene, or a `.pex`, `.plist` or
    /// libGDX `.p` effect.
    pub fn load(name: &Text, #[wasm_bindgen(unchecked_param_type = "Loader")] loader: Function) -> Throwing<Effect> {
        let name = &*read_text(name, "name")?;
        let (path, loader) = (Path::new(name), Some(loader));
        let bytes = load_bytes(&loader, path, limits::SCENE_BYTES)?;
        match translate(&bytes, path, &mut LoadedAssets::new(&loader)).transpose()? {
            Some(translation) => Source { name: name.into(), translation, loader }.read(),
            None => Source::of_text(name, &crate::scene::text::decode(&bytes, path)?, loader).read(),
        }
    }

    /// Another effect from this text, which can name the same files as this one.
    #[wasm_bindgen(js_name = withText)]
    pub fn with_text(&self, text: &Text) -> Throwing<Effect> {
        let text = &*read_text(text, "text")?;
        let mut source = self.source.clone();
        source.translation.text = crate::asset::text::plain(text);
        source.read()
    }

    /// Its scene's text. Another tool's effect has been translated into one.
    #[wasm_bindgen(getter)]
    pub fn text(&self) -> String {
        self.source.translation.text.clone()
    }

    /// Its scene's title.
    #[wasm_bindgen(getter)]
    pub fn title(&self) -> String {
        self.effect.scene().title.clone()
    }

    /// What its scene says of itself.
    #[wasm_bindgen(getter)]
    pub fn description(&self) -> String {
        self.effect.scene().description.clone()
    }

    /// The time at which it looks its best, in seconds.
    #[wasm_bindgen(getter)]
    pub fn preview(&self) -> f64 {
        self.effect.scene().preview
    }

    /// The names of its systems.
    #[wasm_bindgen(getter)]
    pub fn systems(&self) -> Vec<String> {
        self.effect.scene().systems.iter().map(|system| system.name.clone()).collect()
    }

    /// Likely mistakes in it, and what an import has left out.
    #[wasm_bindgen(getter)]
    pub fn warnings(&self) -> Vec<String> {
        self.source.translation.warnings.iter().chain(self.effect.scene().warnings()).map(ToString::to_string).collect()
    }
}
