//! What the user is being asked, before work could be lost.

use super::action::Action;
use std::path::PathBuf;

/// Each holds what the user was about to do.
pub enum Question {
    Unsaved(Action),
    Name {
        name: String,
        then: Option<Action>,
    },
    Replace {
        path: PathBuf,
        then: Option<Action>,
    },
    /// The file has changed under unsaved changes.
    Conflict,
}
