//! A scene's text as editors save it and as people type it, on its way to the TOML parser.

use crate::asset::files;
use crate::asset::text::{self, Decoded, NOT_UTF8};
use crate::{Error, Result, limits};
use std::path::Path;

pub(crate) fn read(path: &Path) -> Result<Vec<u8>> {
    files::read(path, limits::SCENE_BYTES)
}

/// The text with the line ends that it was saved with. Nothing in a scene is guessed at.
pub(crate) fn decode(bytes: &[u8], path: &Path) -> Result<String> {
    let Decoded { text, flaw } = text::decode(bytes);
    let Some(flaw) = flaw else { return Ok(text) };
    let sound = text::plain(&text[..flaw]);
    Err(located(&sound, sound.len(), path, format_args!("this {NOT_UTF8}")))
}

/// An error at the byte `offset` of `text`.
pub(super) fn located(text: &str, offset: usize, path: &Path, cause: impl ToString) -> Error {
    let before = &text[..text.floor_char_boundary(offset)];
    let line = before.matches('\n').count() + 1;
    let column = before.chars().rev().take_while(|&c| c != '\n').count() + 1;
    Error::Scene { file: path.display().to_string(), line, column, cause: cause.to_string() }
}

/// Stands in for a backslash in a path while the text is with the TOML parser, which would take `"new\tex.png"` to
/// hold a tab. It is one character, as the backslash is, so columns stay right.
pub(crate) const BACKSLASH: char = '\u{f05c}';

/// Makes TOML of what people type: Windows paths in double quotes, capitals outside quotes, and no-break spaces.
pub(crate) fn to_toml(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    let mut rest = text;
    let mut key = String::new();
    while let Some(first) = rest.chars().next() {
        let is_word = |c: char| c.is_ascii_alphanumeric() || c == '_';
        let is_value = out.trim_end_matches([' ', '\t']).ends_with('=');
        let length = match first {
            '#' => rest.find('\n').unwrap_or(rest.len()),
            '"' | '\'' => string_length(rest),
            _ if is_word(first) => rest.find(|c| !is_word(c)).unwrap_or(rest.len()),
            ' ' | '\t' => rest.find(|c| c != ' ' && c != '\t').unwrap_or(rest.len()),
            _ => first.len_utf8(),
        };
        let token;
        (token, rest) = rest.split_at(length);
        if first == '"' && is_value && takes_path(&key) {
            let mut parts = token.split('\\');
            out.extend(parts.next());
            for part in parts {
                // `\u00e9` is meant as an escape; `\users` is not.
                let is_escape = part.starts_with('"')
                    || part
                        .strip_prefix('u')
                        .and_then(|code| code.get(..4))
                        .is_some_and(|code| u16::from_str_radix(code, 16).is_ok());
                out.push(if is_escape && !out.ends_with(BACKSLASH) { '\\' } else { BACKSLASH });
                out.push_str(part);
            }
        } else if is_word(first) {
            out.push_str(&token.to_ascii_lowercase());
        } else {
            out.push_str(if first == '\u{a0}' { " " } else { token });
        }
        if is_word(first) || first == '"' {
            key = token.trim_matches('"').to_ascii_lowercase();
        }
    }
    out
}

fn takes_path(key: &str) -> bool {
    // Of `normal-map`, only the last word is seen.
    key.ends_with("texture") || ["picture", "mesh", "mask", "normal_map", "map"].contains(&key)
}

/// The length of the string that `text` starts with, or of its line if the string does not end.
fn string_length(text: &str) -> usize {
    let quote = if text.starts_with("\"\"\"") || text.starts_with("'''") { &text[..3] } else { &text[..1] };
    let mut is_escaped = false;
    for (at, c) in text.char_indices().skip(quote.len()) {
        if c == '\n' && quote.len() == 1 {
            return at;
        } else if !is_escaped && text[at..].starts_with(quote) {
            return at + quote.len();
        }
        is_escaped = !is_escaped && c == '\\' && quote.starts_with('"');
    }
    text.len()
}

#[cfg(test)]
mod tests {
    use crate::settings::keys::{Table, ValueMut};

    fn check_keys(table: &mut dyn Table) {
        for (index, key) in table.keys().iter().enumerate() {
            let value = match table.get(index) {
                ValueMut::Optional(optional) => optional.switch_on(),
                value => value,
            };
            let is_file = matches!(value, ValueMut::Texture(_) | ValueMut::Mesh(_));
            // A look's `mask` is a table, and shares its name with the pictures of a dissolve and a shape.
            let is_namesake = key.name == "mask" && matches!(value, ValueMut::Table(_));
            assert_eq!(super::takes_path(key.name), is_file || is_namesake, "{}", key.name);
            match value {
                ValueMut::Table(inner) => check_keys(inner),
                ValueMut::List(list) => check_keys(list.add()),
                _ => {}
            }
        }
    }

    #[test]
    fn every_key_that_names_a_file_takes_backslashes_and_no_other_does() {
        check_keys(&mut crate::Scene::default());
    }
}
