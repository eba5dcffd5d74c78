//! The library's one error type.

use std::path::{Path, PathBuf};

/// The result of anything in gnist that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong, worded for the person who has to mend it.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A mistake in a scene's text.
    #[error("{file}:{line}:{column}: {cause}")]
    #[non_exhaustive]
    Scene {
        /// The file's path, or the built-in scene's name.
        file: String,
        /// The line, from 1.
        line: usize,
        /// The column in characters, from 1.
        column: usize,
        /// What is wrong there.
        cause: String,
    },
    /// A setting or an argument that cannot be used. Whatever it was meant for is unchanged.
    #[error("`{key}` {cause}")]
    #[non_exhaustive]
    Setting {
        /// The setting's name as a scene file spells it, such as `emitter.life`.
        key: String,
        /// What is wrong with it.
        cause: String,
    },
    /// A scene, picture or mesh that cannot be found, read or decoded.
    #[error("{}: {cause}", path.display())]
    #[non_exhaustive]
    File {
        /// The file, or the built-in name that was asked for.
        path: PathBuf,
        /// Why it cannot be used.
        cause: String,
    },
    /// The OpenGL driver lacks something, or failed.
    #[error("{cause}")]
    #[non_exhaustive]
    OpenGl {
        /// What it lacks, or what it said.
        cause: String,
    },
    /// A handle whose instance has ended or been removed, or that is another world's.
    #[error("this world has no such instance: it has ended, or was never here")]
    NoInstance,
}

impl Error {
    pub(crate) fn setting(key: impl ToString, cause: impl ToString) -> Self {
        Self::Setting { key: key.to_string(), cause: cause.to_string() }
    }

    pub(crate) fn file(path: impl AsRef<Path>, cause: impl ToString) -> Self {
        Self::File { path: path.as_ref().to_owned(), cause: cause.to_string() }
    }

    pub(crate) fn opengl(cause: impl ToString) -> Self {
        Self::OpenGl { cause: cause.to_string() }
    }
}

/// Ends a message about an unknown `word`: with the likeliest of the `known` ones, or else with all of them.
pub(crate) fn suggest(word: &str, known: &[&str]) -> String {
    let word: String = word.to_lowercase().chars().take(64).collect();
    let distance = |other: &str| strsim::damerau_levenshtein(&word, &other.to_lowercase());
    match known.iter().min_by_key(|other| distance(other)) {
        Some(best) if distance(best) <= (word.len() / 3).max(1) => format!("did you mean `{best}`?"),
        Some(_) => format!("the choices are {}", known[..known.len().min(40)].join(", ")),
        None => "there is none to choose from".into(),
    }
}
