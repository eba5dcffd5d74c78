//! Files that take their place only when they are whole: a failure or Ctrl-C leaves what was there before.

use anyhow::{Context, Result, bail};
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;
use tempfile::{NamedTempFile, TempDir, TempPath};

/// Begins the name of each temporary file and folder. The dot hides it.
const PREFIX: &str = ".gnist-";

static IS_INTERRUPTED: AtomicBool = AtomicBool::new(false);
/// The folders of all temporary files. Files are published under this lock.
static FOLDERS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// The files that the command has read, by their canonical paths.
static INPUTS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// Marks `files` as inputs, which no output may replace.
pub fn protect_inputs(files: impl IntoIterator<Item = impl AsRef<Path>>) {
    let files = files.into_iter().filter_map(|file| fs::canonicalize(file).ok());
    INPUTS.lock().unwrap_or_else(PoisonError::into_inner).extend(files);
}

/// Fails if `target` must not be replaced, or cannot be.
pub fn check_replaceable(target: &Path) -> Result<()> {
    let inputs = INPUTS.lock().unwrap_or_else(PoisonError::into_inner);
    let cause = match fs::metadata(target) {
        _ if fs::canonicalize(target).is_ok_and(|target| inputs.contains(&target)) => {
            "it is one of the files that are read; choose another name"
        }
        Ok(old) if old.is_dir() => "it is a folder",
        Ok(old) if old.permissions().readonly() => "it is read-only",
        _ if target.file_name().is_none() => "it is no file's name",
        _ => return Ok(()),
    };
    bail!("{}: {cause}", cannot_write(target))
}

/// The folder that `file` is in.
pub fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn folders() -> MutexGuard<'static, Vec<PathBuf>> {
    FOLDERS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Catches Ctrl-C and termination. The work then ends at its next [`check_interrupt`], or else after a second, and
/// leaves no temporary file.
pub fn catch_interrupts() {
    // Without the handler, an interrupt only leaves a hidden folder behind.
    let _ = ctrlc::set_handler(interrupt);
}

pub fn interrupt() {
    IS_INTERRUPTED.store(true, Ordering::Relaxed);
    std::thread::sleep(Duration::from_secs(1));
    let folders = folders();
    folders.iter().for_each(|folder| drop(fs::remove_dir_all(folder)));
    let _ = writeln!(std::io::stderr(), "error: {INTERRUPTED}");
    std::process::exit(1);
}

const INTERRUPTED: &str = "interrupted; no file was changed";

/// Fails once the user has asked to stop.
pub fn check_interrupt() -> Result<()> {
    if IS_INTERRUPTED.load(Ordering::Relaxed) {
        bail!(INTERRUPTED);
    }
    Ok(())
}

/// Writes a whole file, or leaves the old one.
pub fn write(target: &Path, bytes: &[u8]) -> Result<()> {
    TempFile::publish([TempFile::holding(target, bytes)?])
}

/// A file that is still being written. It lies in a hidden folder beside its target until it is published.
pub struct TempFile {
    folder: TempDir,
    target: PathBuf,
}

impl TempFile {
    /// Fails at once if `target` could not be written in the end.
    pub fn beside(target: &Path) -> Result<Self> {
        let home = folder_of(target);
        let cannot = || cannot_write(target);
        if !home.is_dir() {
            bail!("{}: the folder {} does not exist", cannot(), home.display());
        }
        check_replaceable(target)?;
        // Only the kind of error: its text names the hidden folder.
        let folder = TempDir::with_prefix_in(PREFIX, home);
        let folder = folder.map_err(|error| std::io::Error::from(error.kind())).with_context(cannot)?;
        folders().push(folder.path().to_owned());
        Ok(Self { folder, target: target.to_owned() })
    }

    /// A temporary file for `target` that holds `bytes`.
    pub fn holding(target: &Path, bytes: &[u8]) -> Result<Self> {
        let temp = Self::beside(target)?;
        temp.explain(fs::write(temp.path(), bytes))?;
        Ok(temp)
    }

    /// Where the target's contents are written. Any other file in [`folder`](Self::folder) is published beside it.
    pub fn path(&self) -> PathBuf {
        self.folder().join(self.target.file_name().unwrap_or_default())
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// Says which file could not be written. If the user has interrupted the work, that is the cause instead.
    pub fn explain<T, E: Into<anyhow::Error>>(&self, result: Result<T, E>) -> Result<T> {
        result.map_err(|error| check_interrupt().err().unwrap_or(error.into().context(cannot_write(&self.target))))
    }

    /// Puts all `files` in their places. If one cannot take its place, none does.
    pub fn publish(files: impl IntoIterator<Item = Self>) -> Result<()> {
        let files: Vec<Self> = files.into_iter().collect();
        let _no_interrupt = folders();
        check_interrupt()?;
        let mut moves = Vec::new();
        for temp in &files {
            let entries = fs::read_dir(temp.folder()).and_then(Iterator::collect::<std::io::Result<Vec<_>>>);
            let mut entries = temp.explain(entries)?;
            entries.sort_by_cached_key(fs::DirEntry::file_name);
            moves.extend(entries.iter().map(|entry| [entry.path(), temp.target.with_file_name(entry.file_name())]));
        }
        moves.iter().try_for_each(|[_, target]| check_replaceable(target))?;
        let mut backups = Vec::new();
        for (index, [file, target]) in moves.iter().enumerate() {
            // Nothing can fail after the last, so that needs no backup, and its target is never missing for a moment.
            let needs_backup = index + 1 < moves.len();
            if let Err(error) = replace(file, target, needs_backup, &mut backups) {
                backups.into_iter().rev().for_each(Backup::restore);
                return Err(error).context(cannot_write(target));
            }
        }
        Ok(())
    }
}

impl Drop for TempFile {
    fn drop(&mut self) {
        folders().retain(|folder| folder != self.folder.path());
    }
}

fn cannot_write(target: &Path) -> String {
    format!("cannot write {}", target.display())
}

/// What was at a `path` before a new file took its place.
struct Backup {
    path: PathBuf,
    /// None if there was no file.
    old: Option<TempPath>,
}

impl Backup {
    fn restore(self) {
        match self.old.map(|old| old.persist(&self.path)) {
            None => drop(fs::remove_file(&self.path)),
            // Under its hidden name, at least it is not lost.
            Some(Err(failed)) => drop(failed.path.keep()),
            Some(Ok(())) => {}
        }
    }
}

/// A link stays a link, a device stays a device, and a file keeps its permissions.
fn replace(new: &Path, target: &Path, needs_backup: bool, backups: &mut Vec<Backup>) -> std::io::Result<()> {
    let Ok(old) = fs::metadata(target) else {
        fs::rename(new, target)?;
        backups.push(Backup { path: target.into(), old: None });
        return Ok(());
    };
    if !old.is_file() {
        return std::io::copy(&mut File::open(new)?, &mut File::create(target)?).map(drop);
    }
    let path = fs::canonicalize(target)?;
    let hidden_name = || NamedTempFile::with_prefix_in(PREFIX, folder_of(&path)).map(NamedTempFile::into_temp_path);
    let staged = hidden_name()?;
    // A link may lead to another disk, which takes a copy.
    fs::rename(new, &staged).or_else(|_| fs::copy(new, &staged).map(drop))?;
    File::options().append(true).open(&staged)?.sync_all()?;
    fs::set_permissions(&staged, old.permissions())?;
    if needs_backup {
        let backup = hidden_name()?;
        fs::rename(&path, &backup)?;
        backups.push(Backup { path: path.clone(), old: Some(backup) });
    }
    fs::rename(&staged, path)
}
