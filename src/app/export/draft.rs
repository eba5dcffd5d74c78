//! Files that take their place only when they are whole: a failure or Ctrl-C leaves what was there before.

use anyhow::{Context, Result, bail};
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;
use tempfile::TempDir;

static IS_INTERRUPTED: AtomicBool = AtomicBool::new(false);
/// The folders of the drafts that exist. Drafts are published under this lock.
static FOLDERS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// The files that the command has read, by their canonical paths.
static INPUTS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// Has no draft take the place of any of these `files`.
pub(crate) fn protect(files: impl IntoIterator<Item = impl AsRef<Path>>) {
    let files = files.into_iter().filter_map(|file| fs::canonicalize(file).ok());
    INPUTS.lock().unwrap_or_else(PoisonError::into_inner).extend(files);
}

fn refuse_input(target: &Path) -> Result<()> {
    let inputs = INPUTS.lock().unwrap_or_else(PoisonError::into_inner);
    if fs::canonicalize(target).is_ok_and(|target| inputs.contains(&target)) {
        bail!("{}: it is one of the files that are read; choose another name", cannot_write(target));
    }
    Ok(())
}

fn folders() -> MutexGuard<'static, Vec<PathBuf>> {
    FOLDERS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Has Ctrl-C and termination end the work at its next [`carry_on`], or else after a second, with no draft left.
pub(crate) fn catch_interrupts() {
    // Without the handler, an interrupt only leaves a hidden folder behind.
    let _ = ctrlc::set_handler(interrupt);
}

pub(super) fn interrupt() {
    IS_INTERRUPTED.store(true, Ordering::Relaxed);
    std::thread::sleep(Duration::from_secs(1));
    let folders = folders();
    folders.iter().for_each(|folder| drop(fs::remove_dir_all(folder)));
    let _ = writeln!(std::io::stderr(), "error: {INTERRUPTED}");
    std::process::exit(1);
}

const INTERRUPTED: &str = "interrupted; no file was changed";

/// Fails once the user has asked to stop.
pub(crate) fn carry_on() -> Result<()> {
    if IS_INTERRUPTED.load(Ordering::Relaxed) {
        bail!(INTERRUPTED);
    }
    Ok(())
}

/// A hidden folder beside a target, whose files move out when it is published.
pub(crate) struct Draft {
    folder: TempDir,
    target: PathBuf,
}

impl Draft {
    /// Fails at once if `target` could not be written in the end.
    pub fn beside(target: &Path) -> Result<Self> {
        let home = target.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let cannot = || cannot_write(target);
        if !home.is_dir() {
            bail!("{}: the folder {} does not exist", cannot(), home.display());
        }
        refuse_input(target)?;
        match fs::metadata(target) {
            Ok(old) if old.is_dir() => bail!("{}: it is a folder", cannot()),
            Ok(old) if old.permissions().readonly() => bail!("{}: it is read-only", cannot()),
            _ if target.file_name().is_none() => bail!("{}: it is no file's name", cannot()),
            _ => {}
        }
        // Only the kind of error: its text names the hidden folder.
        let folder = tempfile::Builder::new().prefix(".gnist-").tempdir_in(home);
        let folder = folder.map_err(|error| std::io::Error::from(error.kind())).with_context(cannot)?;
        folders().push(folder.path().to_owned());
        Ok(Self { folder, target: target.to_owned() })
    }

    /// A draft of `target` that holds `bytes`.
    pub fn holding(target: &Path, bytes: &[u8]) -> Result<Self> {
        let draft = Self::beside(target)?;
        fs::write(draft.path(), bytes).with_context(|| draft.failure())?;
        Ok(draft)
    }

    /// Where the target's contents are written. Any other file in [`folder`](Self::folder) is published beside it.
    pub fn path(&self) -> PathBuf {
        self.folder().join(self.target.file_name().unwrap_or_default())
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    pub fn create(&self) -> Result<File> {
        File::create(self.path()).with_context(|| self.failure())
    }

    /// The start of a message about a failure to write.
    pub fn failure(&self) -> String {
        cannot_write(&self.target)
    }

    /// Puts the files of all `drafts` in their places.
    pub fn publish(drafts: impl IntoIterator<Item = Self>) -> Result<()> {
        let drafts: Vec<Self> = drafts.into_iter().collect();
        let _no_interrupt = folders();
        carry_on()?;
        let mut moves = Vec::new();
        for draft in &drafts {
            for entry in fs::read_dir(draft.folder()).with_context(|| draft.failure())? {
                let entry = entry.with_context(|| draft.failure())?;
                let target = draft.target.with_file_name(entry.file_name());
                refuse_input(&target)?;
                moves.push([entry.path(), target]);
            }
        }
        moves.iter().try_for_each(|[file, target]| replace(file, target).with_context(|| cannot_write(target)))
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        folders().retain(|folder| folder != self.folder.path());
    }
}

fn cannot_write(target: &Path) -> String {
    format!("cannot write {}", target.display())
}

/// A link stays a link, a device stays a device, and a file keeps its permissions.
fn replace(draft: &Path, target: &Path) -> std::io::Result<()> {
    let copy = || std::io::copy(&mut File::open(draft)?, &mut File::create(target)?).map(drop);
    match fs::metadata(target) {
        Ok(old) if !old.is_file() => copy(),
        Ok(old) => {
            File::options().append(true).open(draft)?.sync_all()?;
            fs::set_permissions(draft, old.permissions())?;
            match fs::rename(draft, fs::canonicalize(target)?) {
                Err(error) if error.kind() == std::io::ErrorKind::CrossesDevices => copy(),
                moved => moved,
            }
        }
        Err(_) => fs::rename(draft, target),
    }
}
