//! The window's dealings with files: opening and saving, the dialogs for that, and what it remembers between runs.

mod browser;
mod chooser;
mod recent;
mod recovery;
mod requests;

pub use chooser::{FileChoice, FileChooser, FileQuery};
pub use recent::RecentFiles;
pub use recovery::Recovery;
pub use requests::{FilePurpose, PendingSave};

use std::path::PathBuf;

/// Where the recent files and unsaved work are kept. None if the system has no place for that.
pub fn state_folder() -> Option<PathBuf> {
    let usual = || Some(dirs::state_dir().or_else(dirs::data_local_dir)?.join("gnist"));
    std::env::var_os("GNIST_STATE_DIR").map(PathBuf::from).or_else(usual)
}
