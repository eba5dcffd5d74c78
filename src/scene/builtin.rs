//! The scenes that are embedded in the binary.

use crate::Result;
use crate::asset::find_builtin;
use Tutorial::{A, B, C};

/// The three tutorials, by the letters that docs/tutorials.md gives them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Tutorial {
    A,
    B,
    C,
}

pub(crate) struct Builtin {
    pub name: &'static str,
    /// The one that it belongs to.
    pub tutorial: Option<Tutorial>,
    pub text: &'static str,
}

macro_rules! embed {
    ($($name:literal => $tutorial:expr),* $(,)?) => {
        &[$(Builtin { name: $name, tutorial: $tutorial, text: include_str!(concat!("builtin/", $name, ".toml")) }),*]
    };
}

/// In the order in which the space bar goes through them.
pub(crate) const ALL: &[Builtin] = embed![
    "snow" => Some(B),
    "smoke" => Some(B),
    "shadow" => Some(B),
    "figure-1" => Some(A),
    "figure-2" => Some(A),
    "figure-3" => Some(A),
    "figure-4" => Some(A),
    "figure-5" => Some(A),
    "figure-6" => Some(A),
    "figure-7" => Some(A),
    "fire-small" => Some(A),
    "fire-large" => Some(A),
    "rocket" => Some(A),
    "five-rings" => Some(C),
    "cigar" => Some(B),
    "flyby" => Some(B),
    "rain" => None,
    "sparks" => Some(A),
    "fuel-leak" => Some(A),
    "tornado" => Some(A),
    "bees" => Some(B),
    "smiley" => Some(C),
    "rose" => Some(C),
    "fireworks" => Some(C),
    "galaxy" => None,
    "fountain" => None,
];

pub(crate) fn find(name: &str) -> Result<&'static Builtin> {
    let names: Vec<&str> = ALL.iter().map(|builtin| builtin.name).collect();
    Ok(&ALL[find_builtin(name, "scene", &names)?])
}
