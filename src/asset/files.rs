//! Reads files that people named by hand, perhaps on another system.

use crate::{Error, Result};
use std::ffi::OsStr;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use unicode_normalization::UnicodeNormalization;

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

/// Finds `name` from `folder` as Windows and macOS would: with either kind of slash, in any letter case, and with an
/// accent as a part of its letter or apart from it.
pub(crate) fn locate(folder: &Path, name: &str) -> Result<PathBuf> {
    let folded = |name: &OsStr| name.to_string_lossy().to_lowercase().nfd().collect::<String>();
    let name = PathBuf::from(name.replace('\\', "/"));
    let mut path = folder.to_owned();
    for part in name.components() {
        let exact = path.join(part);
        if exact.exists() {
            path = exact;
            continue;
        }
        let wanted = folded(part.as_os_str());
        let entries = Path::new(".").join(&path).read_dir().into_iter().flatten().flatten();
        let mut alike: Vec<_> = entries.map(|entry| entry.file_name()).collect();
        alike.retain(|other| folded(other) == wanted);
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
