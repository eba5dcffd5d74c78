//! Pictures and meshes: finding their files, decoding them, and the built-in ones.

pub(crate) mod bvh;
#[cfg(feature = "codecs")]
mod dds;
pub(crate) mod files;
#[cfg(any(target_family = "wasm", test))]
mod formulas;
mod hull;
mod mesh;
mod obj;
pub(crate) mod painting;
pub(crate) mod picture;
mod primitives;
pub(crate) mod text;
mod texture;
mod voxels;

pub(crate) use mesh::MeshData;
pub use mesh::{Mesh, MeshPart, MeshVertex};
pub(crate) use primitives::Profile;
pub use texture::Texture;
pub(crate) use texture::brightness;

use crate::error::suggest;
use crate::{Error, Result};

/// Whether `word` names a file, rather than something built in.
pub(crate) fn is_path(word: &str) -> bool {
    word.contains(['.', '/', '\\'])
}

/// Which of the built-in `names` is meant by `word`, in any letter case.
pub(crate) fn find_builtin(word: &str, what: &str, names: &[&str]) -> Result<usize> {
    names.iter().position(|name| name.eq_ignore_ascii_case(word.trim())).ok_or_else(|| {
        let choices = suggest(word, names);
        Error::file(word, format!("no built-in {what} has this name (a file's name has a dot or a slash); {choices}"))
    })
}
