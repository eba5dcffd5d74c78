//! Guesses what was meant by a key that a table lacks, and by text that is not TOML.

use super::Scene;
use crate::SystemSettings;
use crate::error::suggest;
use crate::settings::keys::Table;

pub(super) const DECIMAL_COMMA: &str = "write decimals with a point, as in 2.5";

/// Ends the message about a `key` that the table `name` lacks. Its reader takes those in `elsewhere` too.
pub(super) fn about_key(key: &str, name: &str, table: &dyn Table, elsewhere: &[&str]) -> String {
    let meant = |table: &dyn Table| table.keys().iter().find(|known| known.answers_to(key)).map(|known| known.name);
    let mut known: Vec<&str> = table.keys().iter().map(|key| key.name).collect();
    known.extend(elsewhere.iter().filter(|key| table.index_of(key).is_none()));
    let system = SystemSettings::default();
    let homes: [(&str, &dyn Table); 5] = [
        ("under [system.emitter]", &system.emitter),
        ("under [system.forces]", &system.forces),
        ("under [system.look]", &system.look),
        ("under [[system]]", &system),
        ("at the top of the file, before any heading", &Scene::default()),
    ];
    match (meant(table), homes.iter().find_map(|(place, home)| Some((place, meant(*home)?)))) {
        (Some(ours), _) => format!("did you mean `{ours}`?"),
        _ if name == "look" && key == "scroll" => "did you mean `uv.scroll`?".into(),
        _ if name == "shape" && key == "size" => "did you mean `radius`, or `scale`?".into(),
        _ if name == "change" && key == "look" => "a timed change alters only `emitter` and `forces`".into(),
        _ if ["emitter", "forces", "look"].contains(&key) => {
            format!("its heading is [system.{key}], after a [[system]]")
        }
        (_, Some((place, ours))) => format!("`{ours}` goes {place}, and here {}", suggest(key, &known)),
        _ => suggest(key, &known),
    }
}

/// The likely reason for the parser's `complaint` about the byte `at`.
pub(super) fn about_syntax(text: &str, at: usize, complaint: &str) -> Option<&'static str> {
    let start = text[..at].rfind('\n').map_or(0, |newline| newline + 1);
    let line = text[start..].lines().next().unwrap_or_default();
    let code = line.split('#').next().unwrap_or_default().as_bytes();
    let has = |test: fn(&[u8; 3]) -> bool| code.array_windows().any(test);
    let is_bare_color = text[..at].trim_end_matches(' ').ends_with('=') && text[at..].starts_with('#');
    let advice = [
        (line.contains(['“', '”', '„', '‘', '’']), "use straight quotes"),
        (line.contains(['−', '–']), "write a minus as a plain hyphen"),
        (line.starts_with("```"), "take out the lines of backticks"),
        (complaint.contains("inline table"), "a table in { braces } is complete: put this key between them"),
        (has(|[a, comma, b]| a.is_ascii_digit() && *comma == b',' && b.is_ascii_digit()), DECIMAL_COMMA),
        (has(|[a, point, b]| b" =[,-".contains(a) && *point == b'.' && b.is_ascii_digit()), "write 0.5, not .5"),
        (is_bare_color, "put a colour in quotes, or # starts a comment"),
    ];
    advice.into_iter().find_map(|(applies, advice)| applies.then_some(advice))
}
