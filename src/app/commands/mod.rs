//! The commands that need no window, one to a file, and what `compare` and `selftest` share.

pub(super) mod bench;
pub(super) mod compare;
pub(super) mod dump;
mod footprint;
pub(super) mod gallery;
pub(super) mod import;
pub(super) mod info;
pub(super) mod probe;
pub(super) mod render;
pub(super) mod scenes;
pub(super) mod selftest;
