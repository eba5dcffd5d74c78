//! The scenes that are embedded in the binary.

use crate::Result;
use crate::asset::find_builtin;

pub(crate) struct Builtin {
    pub name: &'static str,
    pub text: &'static str,
}

macro_rules! embed {
    ($($name:literal),* $(,)?) => {
        &[$(Builtin { name: $name, text: include_str!(concat!("builtin/", $name, ".toml")) }),*]
    };
}

/// In the order in which the space bar goes through them.
pub(crate) const ALL: &[Builtin] = embed![
    "snow",
    "smoke",
    "shadow",
    "sample-1",
    "sample-2",
    "sample-3",
    "sample-4",
    "sample-5",
    "sample-6",
    "figure-1",
    "figure-2",
    "figure-3",
    "figure-4",
    "figure-5",
    "figure-6",
    "figure-7",
    "fire-small",
    "fire-large",
    "rocket",
    "five-rings",
    "cigar",
    "flyby",
    "rain",
    "sparks",
    "fuel-leak",
    "tornado",
    "bees",
    "smiley",
    "rose",
    "fireworks",
    "explosion",
    "slash",
    "lightning",
    "aura",
    "portal",
    "pickup",
    "confetti",
    "missiles",
    "campfire",
    "muzzle-flash",
    "level-up",
    "shield",
    "magic-missile",
    "splash",
    "disintegrate",
    "rain-on-stairs",
    "galaxy",
    "fountain",
];

pub(crate) fn find(name: &str) -> Result<&'static Builtin> {
    let names: Vec<&str> = ALL.iter().map(|builtin| builtin.name).collect();
    Ok(&ALL[find_builtin(name, "scene", &names)?])
}

#[cfg(any(feature = "app", feature = "web"))]
impl Builtin {
    /// The headings that scenes are listed under, each with how the descriptions of its scenes begin.
    pub const GROUPS: [(&str, &str); 4] = [
        ("Tutorial A: emitters and billboards", "Tutorial A"),
        ("Tutorial B: lists and point sprites", "Tutorial B"),
        ("Tutorial C: fireworks", "Tutorial C"),
        ("Game effects", ""),
    ];

    /// Which of those it is under.
    pub fn group(&self) -> usize {
        let description = self.text.split_once("description = \"").unwrap_or_default().1;
        Self::GROUPS.iter().position(|(_, beginning)| description.starts_with(beginning)).unwrap_or_default()
    }
}
