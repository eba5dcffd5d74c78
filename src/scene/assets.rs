//! The textures and meshes that a scene names. Each file is decoded once, and again only when it has changed.

use super::text::BACKSLASH;
use crate::Result;
use crate::asset::{Mesh, Texture, files, is_path};
use std::cell::RefCell;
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

/// An asset, and the files that it was made from.
struct Cached<T> {
    asset: T,
    files: HashMap<PathBuf, Stamp>,
}

#[derive(Default)]
pub(crate) struct Assets {
    textures: HashMap<PathBuf, Cached<Texture>>,
    meshes: HashMap<PathBuf, Cached<Mesh>>,
    /// The files that the last reading asked for, whether or not they were there, and how it found them.
    pub wanted: HashMap<PathBuf, Stamp>,
}

/// Where the files that a scene names come from.
pub(crate) trait AssetSource {
    /// Is called as a reading starts.
    fn begin(&mut self) {}
    fn texture(&mut self, folder: &Path, name: &str) -> Result<Texture>;
    fn mesh(&mut self, folder: &Path, name: &str) -> Result<Mesh>;
}

/// A built-in texture, or one from `source` that keeps the name as the scene spells it.
pub(super) fn texture(source: &mut dyn AssetSource, folder: &Path, name: &str) -> Result<Texture> {
    let name = name.replace(BACKSLASH, "/");
    if !is_path(&name) {
        return Texture::builtin(&name);
    }
    Ok(Texture { data: source.texture(folder, &name)?.data, name: name.into() })
}

/// The same for a mesh.
pub(super) fn mesh(source: &mut dyn AssetSource, folder: &Path, name: &str) -> Result<Mesh> {
    let name = name.replace(BACKSLASH, "/");
    if !is_path(&name) {
        return Mesh::builtin(&name);
    }
    Ok(Mesh { data: source.mesh(folder, &name)?.data, name: name.into() })
}

impl AssetSource for Assets {
    /// Lets go of what the last reading did not use.
    fn begin(&mut self) {
        self.textures.retain(|path, _| self.wanted.contains_key(path));
        self.meshes.retain(|path, _| self.wanted.contains_key(path));
        self.wanted.clear();
    }

    fn texture(&mut self, folder: &Path, name: &str) -> Result<Texture> {
        load(&mut self.textures, &mut self.wanted, files::locate(folder, name)?, |path, _| Texture::open(path))
    }

    fn mesh(&mut self, folder: &Path, name: &str) -> Result<Mesh> {
        load(&mut self.meshes, &mut self.wanted, files::locate(folder, name)?, Mesh::open_noting)
    }
}

fn load<T: Clone>(
    cache: &mut HashMap<PathBuf, Cached<T>>,
    wanted: &mut HashMap<PathBuf, Stamp>,
    path: PathBuf,
    open: impl Fn(&Path, &dyn Fn(&Path)) -> Result<T>,
) -> Result<T> {
    let is_fresh = |cached: &&Cached<T>| cached.files.iter().all(|(file, stamp)| Stamp::of(file) == *stamp);
    if let Some(cached) = cache.get(&path).filter(is_fresh) {
        wanted.extend(cached.files.clone());
        return Ok(cached.asset.clone());
    }
    let files = RefCell::new(HashMap::new());
    let note = |file: &Path| _ = files.borrow_mut().insert(file.to_owned(), Stamp::of(file));
    note(&path);
    let asset = open(&path, &note);
    let files = files.into_inner();
    wanted.extend(files.clone());
    asset.inspect(|asset| _ = cache.insert(path, Cached { asset: asset.clone(), files }))
}
