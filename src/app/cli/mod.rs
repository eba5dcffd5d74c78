//! The command line, and the commands that need no window, one to a file.

mod arguments;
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

pub(super) use arguments::*;
