//! The textures and meshes that a scene names. Each file is decoded once, and again only when it has changed.

use super::text::BACKSLASH;
use crate::Result;
use crate::asset::{Mesh, Texture, files, is_path};
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// Tells whether a file has changed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Stamp(Option<(SystemTime, u64)>);

impl Stamp {
    pub fn of(path: &Path) -> Self {
        Self(path.metadata().and_then(|metadata| Ok((metadata.modified()?, metadata.len()))).ok())
    }
}

#[derive(Default)]
pub(crate) struct Assets {
    textures: HashMap<PathBuf, (Stamp, Texture)>,
    meshes: HashMap<PathBuf, (Stamp, Mesh)>,
    /// The files that the last reading asked for, whether or not they were there, and how it found them.
    pub wanted: HashMap<PathBuf, Stamp>,
}

impl Assets {
    /// Starts a new reading, and lets go of what the last one did not use.
    pub(super) fn begin(&mut self) {
        self.textures.retain(|path, _| self.wanted.contains_key(path));
        self.meshes.retain(|path, _| self.wanted.contains_key(path));
        self.wanted.clear();
    }

    pub(super) fn texture(&mut self, folder: &Path, name: &str) -> Result<Texture> {
        let name = name.replace(BACKSLASH, "/");
        if !is_path(&name) {
            return Texture::builtin(&name);
        }
        let texture =
            load(&mut self.textures, &mut self.wanted, files::locate(folder, &name)?, |path| Texture::open(path))?;
        Ok(Texture { name: name.into(), ..texture })
    }

    pub(super) fn mesh(&mut self, folder: &Path, name: &str) -> Result<Mesh> {
        let name = name.replace(BACKSLASH, "/");
        if !is_path(&name) {
            return Mesh::builtin(&name);
        }
        let mesh = load(&mut self.meshes, &mut self.wanted, files::locate(folder, &name)?, |path| Mesh::open(path))?;
        Ok(Mesh { name: name.into(), ..mesh })
    }
}

fn load<T: Clone>(
    cache: &mut HashMap<PathBuf, (Stamp, T)>,
    wanted: &mut HashMap<PathBuf, Stamp>,
    path: PathBuf,
    open: impl Fn(&Path) -> Result<T>,
) -> Result<T> {
    let stamp = Stamp::of(&path);
    wanted.insert(path.clone(), stamp);
    if let Some((_, asset)) = cache.get(&path).filter(|(known, _)| *known == stamp) {
        return Ok(asset.clone());
    }
    let asset = open(&path)?;
    cache.insert(path, (stamp, asset.clone()));
    Ok(asset)
}
