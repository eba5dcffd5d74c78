//! The library's one error type.

use std::path::{Path, PathBuf};

/// The result of anything in gnist that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong, worded for the person who has to mend it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Error {
    /// A mistake in a scene's text.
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
    #[non_exhaustive]
    Setting {
        /// The setting's name as a scene file spells it, such as `emitter.life`.
        key: String,
        /// What is wrong with it.
        cause: String,
    },
    /// A scene, picture or mesh that cannot be found, read or decoded.
    #[non_exhaustive]
    File {
        /// The file, or the built-in name that was asked for.
        path: PathBuf,
        /// Why it cannot be used.
        cause: String,
    },
    /// The OpenGL driver lacks something, or failed.
    #[non_exhaustive]
    OpenGl {
        /// What it lacks, or what it said.
        cause: String,
    },
    /// A handle whose instance has ended or been removed, or that is another world's.
    NoInstance,
}

impl std::fmt::Display for Error {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Scene { file, line, column, cause } => write!(formatter, "{file}:{line}:{column}: {cause}"),
            Self::Setting { key, cause } => write!(formatter, "`{key}` {cause}"),
            Self::File { path, cause } => write!(formatter, "{}: {cause}", path.display()),
            Self::OpenGl { cause } => formatter.write_str(cause),
            Self::NoInstance => formatter.write_str("this world has no such instance: it has ended, or was never here"),
        }
    }
}

impl std::error::Error for Error {}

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

/// More than any table has keys.
const MOST_CHOICES: usize = 64;

/// Ends a message about an unknown `word`: with the likeliest of the `known` ones, or else with all of them.
pub(crate) fn suggest(word: &str, known: &[&str]) -> String {
    let word: String = word.to_lowercase().chars().take(64).collect();
    let distance = |other: &str| strsim::damerau_levenshtein(&word, &other.to_lowercase());
    match known.iter().min_by_key(|other| distance(other)) {
        Some(best) if distance(best) <= (word.len() / 3).max(1) => format!("did you mean `{best}`?"),
        Some(_) => {
            let (named, more) = known.split_at(known.len().min(MOST_CHOICES));
            format!("the choices are {}{}", named.join(", "), if more.is_empty() { "" } else { ", …" })
        }
        None => "there is none to choose from".into(),
    }
}
