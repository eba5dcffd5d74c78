//! Writes the commands that the window shows, for the user to paste into a terminal.

use crate::{Camera, Projection};

/// Quotes each word as the shell needs it: PowerShell on Windows, and a POSIX shell elsewhere.
pub fn shell_line(words: impl IntoIterator<Item = String>) -> String {
    let quoted = if cfg!(windows) { for_powershell } else { for_posix };
    let is_plain = |word: &str| word.chars().all(|letter| letter.is_ascii_alphanumeric() || "-_.,/%=".contains(letter));
    let words = words.into_iter().map(|word| if is_plain(&word) && !word.is_empty() { word } else { quoted(&word) });
    words.collect::<Vec<_>>().join(" ")
}

fn for_posix(word: &str) -> String {
    shlex::Quoter::new().allow_nul(true).quote(word).unwrap_or_default().into()
}

/// PowerShell treats typographic single quotes as plain ones, so they are doubled too.
fn for_powershell(word: &str) -> String {
    let doubled =
        word.chars().flat_map(|letter| std::iter::repeat_n(letter, 1 + usize::from("'‘’‚‛".contains(letter))));
    format!("'{}'", doubled.collect::<String>())
}

/// The arguments that make a command draw from this `camera` instead of the scene's `own`.
pub fn camera_arguments(camera: &Camera, own: &Camera) -> Vec<String> {
    let [eye, target] = [camera.eye, camera.target].map(|[x, y, z]| format!("{x},{y},{z}"));
    let mut arguments = vec!["--eye".into(), eye, "--target".into(), target];
    arguments.extend(match camera.projection {
        Projection::Perspective => ["--fov".into(), camera.fov.to_string()],
        Projection::Orthographic => ["--ortho".into(), camera.height.to_string()],
    });
    let followed = camera.follow.as_ref().filter(|_| camera.follow != own.follow);
    arguments.extend(followed.map(|object| format!("--follow={object}")));
    arguments
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[cfg(unix)]
    fn a_shell_reads_back_the_very_words() {
        let words = ["-1,2.5", "my fire's $(name).png", "`a`; \"b\" *", "~", ""];
        let command = format!("printf '%s|' {}", shell_line(words.map(String::from)));
        let output = std::process::Command::new("sh").args(["-c", &command]).output().unwrap();
        assert_eq!(String::from_utf8(output.stdout).unwrap(), words.join("|") + "|");
        assert_eq!(for_powershell("it's $x"), "'it''s $x'");
    }
}
