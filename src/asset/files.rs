//! Reads files that people named by hand, perhaps on another system.

use crate::{Error, Result};
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

/// Reads a whole file, unless it is over `limit` bytes or is something that might never end, such as a device.
pub(crate) fn read(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let failed = |error: std::io::Error| Error::file(path, format!("cannot be read: {error}"));
    let metadata = path.metadata().map_err(failed)?;
    if !metadata.is_file() {
        return Err(Error::file(path, if metadata.is_dir() { "is a folder, not a file" } else { "is not a file" }));
    }
    if metadata.len() > limit {
        return Err(Error::file(path, format!("is {} bytes long; the limit is {} MiB", metadata.len(), limit >> 20)));
    }
    let mut bytes = Vec::with_capacity(metadata.len() as usize);
    File::open(path).and_then(|file| file.take(limit).read_to_end(&mut bytes)).map_err(failed)?;
    Ok(bytes)
}

/// Finds `name` from `folder` as Windows would: with either kind of slash, and in any letter case.
pub(crate) fn locate(folder: &Path, name: &str) -> Result<PathBuf> {
    let name = PathBuf::from(name.replace('\\', "/"));
    let mut path = folder.to_owned();
    for part in name.components() {
        let exact = path.join(part);
        if exact.exists() {
            path = exact;
            continue;
        }
        let wanted = part.as_os_str().to_string_lossy().to_lowercase();
        let entries = Path::new(".").join(&path).read_dir().into_iter().flatten().flatten();
        let mut alike: Vec<_> = entries.map(|entry| entry.file_name()).collect();
        alike.retain(|other| other.to_string_lossy().to_lowercase() == wanted);
        alike.sort();
        match &alike[..] {
            [] => return Ok(folder.join(name)),
            [only] => path.push(only),
            [a, b, ..] => {
                return Err(Error::file(
                    exact,
                    format!("could mean {a:?} or {b:?}: write it in the exact letter case"),
                ));
            }
        }
    }
    Ok(path)
}
