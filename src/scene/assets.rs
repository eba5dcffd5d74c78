//! The textures and meshes that a scene names, from files or from a game's own archive. Each is decoded once, and a
//! file again only when it has changed.

use super::text::BACKSLASH;
use crate::asset::{Mesh, Texture, files, is_path};
use crate::{Error, Result, limits};
use std::cell::RefCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// Tells whether a file has changed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct FileStamp(Option<(SystemTime, u64)>);

impl FileStamp {
    pub fn of(path: &Path) -> Self {
        Self(path.metadata().and_then(|metadata| Ok((metadata.modified()?, metadata.len()))).ok())
    }
}

/// An asset, and the files that it was made from.
struct Cached<T> {
    asset: T,
    files: HashMap<PathBuf, FileStamp>,
}

#[derive(Default)]
pub(crate) struct Assets {
    textures: HashMap<PathBuf, Cached<Texture>>,
    meshes: HashMap<PathBuf, Cached<Mesh>>,
    /// The files that the last reading asked for, whether or not they were there, and how it found them.
    pub wanted: HashMap<PathBuf, FileStamp>,
}

/// Where the files that a scene names come from.
pub(crate) trait AssetSource {
    /// Is called as a reading starts.
    fn begin(&mut self) {}
    fn texture(&mut self, folder: &Path, name: &str) -> Result<Texture>;
    fn mesh(&mut self, folder: &Path, name: &str) -> Result<Mesh>;

    /// The paths from `folder` to the files called `name` in the folders within it and beside it.
    #[cfg(feature = "import")]
    fn search_nearby(&self, _folder: &Path, _name: &str) -> Vec<String> {
        Vec::new()
    }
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

    #[cfg(feature = "import")]
    fn search_nearby(&self, folder: &Path, name: &str) -> Vec<String> {
        let within = |base: &'static str| {
            let entries = folder.join(base).read_dir().into_iter().flatten().flatten().take(limits::LIST);
            let names = entries.filter_map(|entry| entry.file_name().into_string().ok());
            names.filter(|inner| !inner.starts_with('.')).map(move |inner| format!("{base}/{inner}/{name}"))
        };
        let is_there = |path: &String| files::locate(folder, path).is_ok_and(|file| file.is_file());
        let mut found: Vec<String> = within(".").chain(within("..")).filter(is_there).collect();
        found.sort();
        found
    }
}

fn load<T: Clone>(
    cache: &mut HashMap<PathBuf, Cached<T>>,
    wanted: &mut HashMap<PathBuf, FileStamp>,
    path: PathBuf,
    open: impl Fn(&Path, &dyn Fn(&Path)) -> Result<T>,
) -> Result<T> {
    let is_fresh = |cached: &&Cached<T>| cached.files.iter().all(|(file, stamp)| FileStamp::of(file) == *stamp);
    if let Some(cached) = cache.get(&path).filter(is_fresh) {
        wanted.extend(cached.files.clone());
        return Ok(cached.asset.clone());
    }
    let files = RefCell::new(HashMap::new());
    let note = |file: &Path| _ = files.borrow_mut().insert(file.to_owned(), FileStamp::of(file));
    note(&path);
    let asset = open(&path, &note);
    let files = files.into_inner();
    wanted.extend(files.clone());
    asset.inspect(|asset| _ = cache.insert(path, Cached { asset: asset.clone(), files }))
}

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

pub(crate) fn load_bytes(loader: &dyn Loader, path: &Path, limit: u64) -> Result<Vec<u8>> {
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
pub(crate) struct LoadedAssets<'a> {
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
            let texture = Texture::decode(&path, &load_bytes(self.loader, &path, limits::PICTURE_BYTES)?)?;
            self.textures.insert(path.clone(), texture);
        }
        Ok(self.textures[&path].clone())
    }

    fn mesh(&mut self, folder: &Path, name: &str) -> Result<Mesh> {
        let path = join(folder, name);
        if !self.meshes.contains_key(&path) {
            let beside = path.parent().unwrap_or(Path::new(""));
            let files = |name: &str, limit: u64| load_bytes(self.loader, &join(beside, name), limit);
            let mesh = Mesh::decode(&path, &load_bytes(self.loader, &path, limits::MESH_BYTES)?, &files)?;
            self.meshes.insert(path.clone(), mesh);
        }
        Ok(self.meshes[&path].clone())
    }
}
