//! Guesses what was meant: by a key that a table lacks, by text that is not TOML, and by settings that do nothing.

use super::Scene;
use crate::error::suggest;
use crate::settings::check::{SettingError, require};
use crate::settings::keys::Table;
use crate::{SystemSettings, Trigger};

pub(super) const DECIMAL_COMMA: &str = "write decimals with a point, as in 2.5";

/// What other particle systems call things, and our keys for them.
const OTHER_WORDS: [(&[&str], &str); 8] = [
    (&["lifetime", "lifespan", "ttl"], "life"),
    (&["count", "amount", "burst", "number"], "release"),
    (&["direction", "angle"], "angles"),
    (&["delay"], "start"),
    (&["damping", "air_resistance"], "drag"),
    (&["alpha", "opacity", "gradient"], "color"),
    (&["scale", "width"], "size"),
    (&["image", "sprite"], "texture"),
];

/// Our key for a `word` of other particle systems, or else that word.
pub(crate) fn our_key(word: &str) -> &str {
    OTHER_WORDS.iter().find(|(words, _)| words.contains(&word)).map_or(word, |(_, ours)| ours)
}

/// Ends the message about a `key` that the table `name` lacks. Its reader takes those in `elsewhere` too.
pub(super) fn about_key(key: &str, name: &str, table: &dyn Table, elsewhere: &[&str]) -> String {
    let has = |table: &dyn Table, key: &str| table.keys().iter().any(|known| known.name == key);
    let mut known: Vec<&str> = table.keys().iter().map(|key| key.name).collect();
    known.extend(elsewhere.iter().filter(|key| !has(table, key)));
    let ours = our_key(key);
    let system = SystemSettings::default();
    let homes: [(&str, &dyn Table); 5] = [
        ("under [system.emitter]", &system.emitter),
        ("under [system.forces]", &system.forces),
        ("under [system.look]", &system.look),
        ("under [[system]]", &system),
        ("at the top of the file, before any heading", &Scene::default()),
    ];
    match homes.iter().find(|(_, home)| has(*home, ours)) {
        _ if known.contains(&ours) => format!("did you mean `{ours}`?"),
        _ if name == "change" && key == "look" => "a timed change alters only `emitter` and `forces`".into(),
        _ if ["emitter", "forces", "look"].contains(&key) => {
            format!("its heading is [system.{key}], after a [[system]]")
        }
        Some((place, _)) => format!("`{ours}` goes {place}, and here {}", suggest(key, &known)),
        None => suggest(key, &known),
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

/// What is allowed in a system of `scene`, but unlikely to be meant.
pub(super) fn doubts(system: &SystemSettings, scene: &Scene) -> impl Iterator<Item = SettingError> {
    let SystemSettings { emitter, forces, look, changes, .. } = system;
    let has_drag = system.all_forces().any(|forces| forces.drag > 0.0);
    let is_child = emitter.has_parents();
    let may_move = emitter.owner.is_some() || is_child || !changes.is_empty();
    let can_collide = || scene.systems.iter().any(|it| emitter.from.contains(&it.name) && !it.colliders.is_empty());
    let is_stream = emitter.period().is_some_and(|period| period < 0.05);
    let under = |table: &'static str, doubt: Result<(), SettingError>| doubt.map_err(|fault| fault.under(table));
    let is_object =
        |name: &String| scene.objects.iter().any(|object| object.name.to_lowercase() == name.to_lowercase());
    let stranger = changes.iter().enumerate().find_map(|(index, change)| {
        let name = change.owner()?.as_ref().filter(|name| !is_object(name))?;
        let fault =
            SettingError::new("owner", format!("names {name:?}, which is no object, so the emitter keeps its owner"));
        Some(fault.under("emitter").in_item("change", index))
    });
    [
        stranger.map_or(Ok(()), Err),
        under(
            "forces",
            require(forces.wind == [0.0; 3] || has_drag, "wind", "does nothing without `drag`; try drag = 1"),
        ),
        under("emitter", require(is_child || emitter.on == Trigger::default(), "on", "does nothing without `from`")),
        under(
            "emitter",
            require(
                !is_child || emitter.on != Trigger::Collision || can_collide(),
                "on",
                "waits for a collision, and no parent has a `collider`",
            ),
        ),
        under(
            "emitter",
            require(
                emitter.per_distance.is_none() || may_move,
                "per_distance",
                "releases nothing without an `owner` that moves",
            ),
        ),
        under("look", require(is_child || !look.inherit_color, "inherit_color", "does nothing without `emitter.from`")),
        require(
            system.flash.is_none() || !is_stream,
            "flash",
            "comes with every release, and this system releases all the time",
        ),
        require(
            system.sound.is_none() || !is_stream,
            "sound",
            "comes with every release, and this system releases all the time",
        ),
    ]
    .into_iter()
    .filter_map(Result::err)
}
