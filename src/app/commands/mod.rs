//! The commands that need no window, one to a file.

pub(super) mod bench;
pub(super) mod compare;
pub(super) mod dump;
pub(super) mod gallery;
pub(super) mod info;
pub(super) mod render;
pub(super) mod scenes;
