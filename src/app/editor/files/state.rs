//! What the window remembers between runs: the recent files, and a copy of unsaved work in case of a crash.
//!
//! Each window with unsaved work has a folder, and holds a lock on a file in it. The system lifts the lock when the
//! process ends in any way, so a folder that can be locked has no window.

use crate::app::editor::document::Document;
use crate::app::editor::document::saving::{UnsavedWork, resolved};
use crate::app::export::temp_file;
use anyhow::{Context, Result};
use serde_json::{Value, json};
use std::fs::File;
use std::path::{Path, PathBuf};

const WORK: &str = "work.json";

/// A locked folder.
struct LockedFolder {
    folder: PathBuf,
    lock: File,
}

impl LockedFolder {
    fn lock(folder: PathBuf) -> Result<Self> {
        let lock = File::create(folder.join("lock"))?;
        lock.try_lock()?;
        Ok(Self { folder, lock })
    }

    fn read(&self) -> Option<UnsavedWork> {
        let json: Value = serde_json::from_slice(&std::fs::read(self.folder.join(WORK)).ok()?).ok()?;
        let [origin, saved, text] = ["origin", "saved", "text"].map(|key| json[key].as_str());
        Some(UnsavedWork { origin: origin?.into(), saved: saved?.into(), text: text?.into() })
    }

    fn write(&self, UnsavedWork { origin, saved, text }: &UnsavedWork) -> Result<()> {
        let json = json!({ "origin": origin.to_string_lossy(), "saved": saved, "text": text });
        temp_file::write(&self.folder.join(WORK), json.to_string().as_bytes())
    }

    fn remove(self) {
        let _ = std::fs::remove_file(self.folder.join(WORK));
        drop(self.lock);
        let _ = std::fs::remove_dir_all(self.folder);
    }
}

/// The work of a window that did not end as it should.
pub struct AbandonedWork {
    pub work: UnsavedWork,
    slot: LockedFolder,
}

impl AbandonedWork {
    pub fn discard(self) {
        self.slot.remove();
    }
}

pub struct Recovery {
    folder: Option<PathBuf>,
    own: Option<LockedFolder>,
    /// The text that was kept last.
    kept: String,
    /// The newest is last. One that is dropped is offered again at the next start.
    pub abandoned: Vec<AbandonedWork>,
}

impl Recovery {
    pub fn new(state_folder: Option<&Path>) -> Self {
        let folder = state_folder.map(|folder| folder.join("unsaved"));
        let entries = folder.iter().flat_map(std::fs::read_dir).flatten().flatten();
        let dated = |slot: PathBuf| Some((slot.join(WORK).metadata().ok()?.modified().ok()?, slot));
        let mut slots: Vec<_> = entries.filter_map(|entry| dated(entry.path())).collect();
        slots.sort();
        let abandoned = slots.into_iter().filter_map(|(_, slot)| LockedFolder::lock(slot).ok());
        let abandoned = abandoned.filter_map(|slot| Some(AbandonedWork { work: slot.read()?, slot })).collect();
        Self { folder, own: None, kept: String::new(), abandoned }
    }

    /// Brings the copy up to date, or removes it if all is saved.
    pub fn follow(&mut self, document: &Document) -> Result<()> {
        if !document.is_modified() {
            self.forget();
        } else if self.kept != document.text() {
            self.kept = document.text().into();
            self.keep(&document.unsaved_work()).context("these changes would not survive a crash")?;
        }
        Ok(())
    }

    fn keep(&mut self, work: &UnsavedWork) -> Result<()> {
        let slot = match self.own.take() {
            Some(slot) => slot,
            None => {
                let folder = self.folder.as_ref().context("there is no folder to keep them in")?;
                std::fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))?;
                LockedFolder::lock(tempfile::Builder::new().prefix("").tempdir_in(folder)?.keep())?
            }
        };
        self.own.insert(slot).write(work)
    }

    pub fn forget(&mut self) {
        if let Some(slot) = self.own.take() {
            slot.remove();
        }
        self.kept.clear();
    }
}

const LONGEST_LIST: usize = 10;

/// The scene files that were opened or saved last, by any window.
pub struct RecentFiles {
    list: Option<PathBuf>,
}

impl RecentFiles {
    pub fn new(state_folder: Option<&Path>) -> Self {
        Self { list: state_folder.map(|folder| folder.join("recent.json")) }
    }

    /// The files that still exist, the latest first.
    pub fn files(&self) -> Vec<PathBuf> {
        self.read().into_iter().filter(|file| file.is_file()).collect()
    }

    fn read(&self) -> Vec<PathBuf> {
        let bytes = self.list.as_ref().and_then(|list| std::fs::read(list).ok());
        bytes.and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default()
    }

    /// The list is a convenience, so it is no error if it cannot be written.
    pub fn note(&self, file: &Path) {
        let file = resolved(file);
        let others = self.read().into_iter().filter(|other| *other != file);
        let files: Vec<_> = [file.clone()].into_iter().chain(others).take(LONGEST_LIST).collect();
        if let (Some(list), Ok(json)) = (&self.list, serde_json::to_vec_pretty(&files)) {
            let _ = list.parent().map(std::fs::create_dir_all);
            let _ = temp_file::write(list, &json);
        }
    }
}

/// Where the recent files and unsaved work are kept. None if the system has no place for that.
pub fn state_folder() -> Option<PathBuf> {
    let usual = || Some(dirs::state_dir().or_else(dirs::data_local_dir)?.join("gnist"));
    std::env::var_os("GNIST_STATE_DIR").map(PathBuf::from).or_else(usual)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn work_is_offered_only_once_its_window_is_gone_and_a_file_that_has_changed_since_is_contested() {
        let folder = tempfile::tempdir().unwrap();
        let start = || Recovery::new(Some(folder.path()));
        let file = folder.path().join("s.toml");
        std::fs::write(&file, "format = 2").unwrap();
        let mut document = Document::open(&file).unwrap();
        document.replace_text("format = 2\nseed = 7".into());
        let mut window = start();
        window.follow(&document).unwrap();
        assert!(start().abandoned.is_empty());
        drop(window);

        let leftover = start().abandoned.pop().unwrap();
        let recovered = || Document::recover(&leftover.work).unwrap();
        assert!(recovered().scene().seed == 7 && recovered().is_file(&file) && !recovered().is_contested);
        std::fs::write(&file, "format = 2\nseed = 8").unwrap();
        assert!(recovered().scene().seed == 7 && recovered().is_contested);
        std::fs::remove_file(&file).unwrap();
        assert!(recovered().scene().seed == 7 && recovered().is_modified());
        leftover.discard();
        assert!(start().abandoned.is_empty());
    }

    #[test]
    fn the_latest_ten_are_listed_once_each_while_they_are_there() {
        let folder = tempfile::tempdir().unwrap();
        let file = |number: u32| resolved(&folder.path().join(format!("{number}.toml")));
        let recent = || RecentFiles::new(Some(&folder.path().join("state")));
        for number in (0..12).chain([5]) {
            std::fs::write(file(number), "").unwrap();
            recent().note(&file(number));
        }
        std::fs::remove_file(file(10)).unwrap();
        assert_eq!(recent().files(), [5, 11, 9, 8, 7, 6, 4, 3, 2].map(file));
    }
}
