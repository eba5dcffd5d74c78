//! The scene files that were opened or saved last, by any window.

use crate::app::editor::resolved;
use crate::app::export::draft::TempFile;
use std::path::{Path, PathBuf};

const LONGEST_LIST: usize = 10;

pub struct RecentFiles {
    list: Option<PathBuf>,
}

impl RecentFiles {
    pub fn new(state_folder: Option<&Path>) -> Self {
        Self { list: state_folder.map(|folder| folder.join("recent.json")) }
    }

    /// Those that are still there, the latest first.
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
            let _ = TempFile::holding(list, &json).and_then(|temp| TempFile::publish([temp]));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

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
