//! Scenes, textures and meshes that come from a game's own archive, and not from files.

use super::assets::AssetSource;
use crate::asset::{Mesh, Texture};
use crate::{Error, Result, limits};
use std::collections::HashMap;
use std::path::{Path, PathBuf};

/// Gives the bytes for a name: from an archive, an asset server or the program itself. A closure will do.
///
/// A name that a scene or a mesh gives is joined to the folder of the name that it was loaded by. It has forward
/// slashes, and no `.` or `..` but at its start: `fx/fire.toml` with `texture = "../art/flame.png"` asks for
/// `art/flame.png`.
pub trait Loader {
    /// The whole of the file called `name`.
    ///
    /// # Errors
    /// Any. Its text becomes part of gnist's error.
    fn load(&self, name: &str) -> std::io::Result<Vec<u8>>;
}

impl<F: Fn(&str) -> std::io::Result<Vec<u8>>> Loader for F {
    fn load(&self, name: &str) -> std::io::Result<Vec<u8>> {
        self(name)
    }
}

pub(super) fn load(loader: &dyn Loader, path: &Path, limit: u64) -> Result<Vec<u8>> {
    let bytes = loader
        .load(&path.to_string_lossy())
        .map_err(|error| Error::file(path, format!("cannot be loaded: {error}")))?;
    if bytes.len() as u64 > limit {
        return Err(Error::file(path, format!("is {} bytes long; the limit is {} MiB", bytes.len(), limit >> 20)));
    }
    Ok(bytes)
}

fn join(folder: &Path, name: &str) -> PathBuf {
    let folder = folder.to_string_lossy();
    let mut parts = Vec::new();
    for part in folder.split(['/', '\\']).chain(name.split(['/', '\\'])) {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| *last != "..") => _ = parts.pop(),
            _ => parts.push(part),
        }
    }
    format!("{}{}", if folder.starts_with('/') { "/" } else { "" }, parts.join("/")).into()
}

/// Asks the loader once for each name.
pub(super) struct LoadedAssets<'a> {
    loader: &'a dyn Loader,
    textures: HashMap<PathBuf, Texture>,
    meshes: HashMap<PathBuf, Mesh>,
}

impl<'a> LoadedAssets<'a> {
    pub fn new(loader: &'a dyn Loader) -> Self {
        Self { loader, textures: HashMap::new(), meshes: HashMap::new() }
    }
}

impl AssetSource for LoadedAssets<'_> {
    fn texture(&mut self, folder: &Path, name: &str) -> Result<Texture> {
        let path = join(folder, name);
        if !self.textures.contains_key(&path) {
            let texture = Texture::decode(&path, &load(self.loader, &path, limits::PICTURE_BYTES)?)?;
            self.textures.insert(path.clone(), texture);
        }
        Ok(self.textures[&path].clone())
    }

    fn mesh(&mut self, folder: &Path, name: &str) -> Result<Mesh> {
        let path = join(folder, name);
        if !self.meshes.contains_key(&path) {
            let beside = path.parent().unwrap_or(Path::new(""));
            let files = |name: &str, limit: u64| load(self.loader, &join(beside, name), limit);
            let mesh = Mesh::decode(&path, &load(self.loader, &path, limits::MESH_BYTES)?, &files)?;
            self.meshes.insert(path.clone(), mesh);
        }
        Ok(self.meshes[&path].clone())
    }
}
