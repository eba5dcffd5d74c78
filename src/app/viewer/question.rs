//! What the user is being asked, before work could be lost.

use super::action::Action;
use crate::app::editor::files::{FilePurpose, PendingSave};
use std::path::PathBuf;

/// Each holds what the user was about to do.
pub enum Question {
    Unsaved(Action),
    /// Quitting would stop an export.
    Exporting,
    /// The `path` was chosen, and writing it would replace a file.
    Replace {
        replaced: PathBuf,
        path: PathBuf,
        purpose: FilePurpose,
    },
    /// The file has changed under unsaved changes.
    Conflict(Option<PendingSave>),
}
