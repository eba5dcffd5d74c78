//! The library for JavaScript. wasm-bindgen makes the package's code and types of these files, so their docs are written
//! for TypeScript. A call that fails throws an `Error`, and changes nothing.

mod drawing;
mod effect;
mod options;
mod player;
mod world;

use crate::{Error, Particle};
use wasm_bindgen::prelude::*;
use web_sys::js_sys::{Array, Object, Reflect};

/// Its errors are thrown.
type Throwing<T = ()> = Result<T, JsError>;

#[wasm_bindgen]
extern "C" {
    /// A `&str` would be taken on trust, and anything else in its place would be read as memory.
    #[wasm_bindgen(typescript_type = "string")]
    pub type Text;
}

fn read_text(text: &JsValue, name: &str) -> crate::Result<String> {
    text.as_string().ok_or_else(|| Error::setting(name, "must be a string"))
}

/// A plain object, which needs no freeing.
fn record<const N: usize>(fields: [(&str, JsValue); N]) -> JsValue {
    let object = Object::new();
    for (name, value) in fields {
        _ = Reflect::set(&object, &name.into(), &value);
    }
    object.into()
}

fn list<const N: usize>(numbers: impl Into<[f32; N]>) -> JsValue {
    numbers.into().into_iter().map(JsValue::from).collect::<Array>().into()
}

fn particle_record(particle: Particle) -> JsValue {
    record([
        ("id", (particle.id as f64).into()),
        ("age", particle.age.into()),
        ("position", list(particle.position)),
        ("velocity", list(particle.velocity)),
        ("size", particle.size.into()),
        ("color", list::<4>(particle.color)),
        ("light", list(particle.light())),
    ])
}

fn exactly<const N: usize>(numbers: &[f32], name: &str) -> crate::Result<[f32; N]> {
    numbers.try_into().map_err(|_| Error::setting(name, format!("must have {N} numbers, but has {}", numbers.len())))
}

fn chosen<T: Copy>(choices: &[(&str, T)], word: &str, name: &str) -> crate::Result<T> {
    let words: Vec<&str> = choices.iter().map(|(word, _)| *word).collect();
    let choice = choices.iter().find(|(own, _)| *own == word).map(|(_, choice)| *choice);
    choice.ok_or_else(|| Error::setting(name, format!("cannot be {word:?}; {}", crate::error::suggest(word, &words))))
}
