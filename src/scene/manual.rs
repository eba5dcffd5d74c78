//! Holds the tables of docs/scene-format.md to the keys that the settings declare.

use super::{Scene, literal};
use crate::settings::keys::{Key, Otherwise, Table, ValueMut};

const MANUAL: &str = include_str!("../../docs/scene-format.md");
const RECIPES: &str = include_str!("../../docs/recipes.md");

/// When a key applies. A dagger marks the conditions that it is an error to break.
fn applies(key: &Key) -> String {
    let words = key.conditions.iter().filter_map(|condition| match condition.otherwise {
        Otherwise::Absent | Otherwise::Refused => Some(format!("{} †", condition.words)),
        Otherwise::Ignored => Some(condition.words.into()),
        Otherwise::Hinted => None,
    });
    let rivals = (!key.rivals.is_empty()).then(|| format!("without `{}` †", key.rivals.join("` or `")));
    words.chain(rivals).chain(key.is_fixed.then(|| "outside a timed change †".into())).collect::<Vec<_>>().join("; ")
}

/// Every table under `table`, with the rows that describe it. A table that occurs twice is described once.
fn describe(name: &'static str, table: &mut dyn Table, out: &mut Vec<(&'static str, String)>) {
    let place = out.len();
    let mut rows = String::new();
    if out.iter().any(|(known, _)| *known == name) {
        return;
    }
    out.push((name, String::new()));
    for (index, key) in table.keys().iter().enumerate() {
        let (slot, is_off) = match table.get(index) {
            ValueMut::Optional(optional) => (optional.switch_on(), true),
            slot => (slot, false),
        };
        let mut help = key.help.trim().to_owned();
        let default = match slot {
            ValueMut::Table(inner) => {
                let name = if inner.keys().iter().any(|key| key.name == "progress") { "tween" } else { key.name };
                describe(name, inner, out);
                format!("[table](#{name}){}", if is_off { ", off" } else { "" })
            }
            ValueMut::List(list) => {
                describe(key.name, list.add(), out);
                if key.name == "change" {
                    describe("change, continued", &mut crate::settings::Animated::default(), out);
                }
                format!("[list](#{}), empty", key.name)
            }
            ValueMut::Choice(choice) => {
                help += &format!(" One of `{}`.", choice.words().join("`, `"));
                if is_off { "off".into() } else { format!("`\"{}\"`", choice.word()) }
            }
            _ if is_off => "off".into(),
            slot => format!("`{}`", literal::of(slot)),
        };
        let default = default + &key.implied.map(|implied| format!("; {}", implied.words)).unwrap_or_default();
        rows += &format!(
            "| `{}` | {} | {} | {default} | {help} | {} |\n",
            key.name,
            key.label,
            key.unit.name,
            applies(key)
        );
    }
    out[place].1 = rows;
}

#[test]
fn the_manual_gives_every_key_with_its_label_its_default_and_when_it_applies() {
    let mut tables = Vec::new();
    describe("scene", &mut Scene::default(), &mut tables);
    let missing: Vec<_> = tables.iter().filter(|(_, rows)| !MANUAL.contains(rows)).collect();
    let text: String = missing.iter().map(|(name, rows)| format!("### {name}\n{rows}\n")).collect();
    assert!(missing.is_empty(), "docs/scene-format.md must hold these rows:\n{text}");
}

#[test]
fn the_manuals_examples_run_and_show_something() {
    let examples: Vec<_> = [MANUAL, RECIPES]
        .into_iter()
        .flat_map(|page| page.split("```toml\n").skip(1))
        .map(|rest| rest.split_once("```").unwrap().0)
        .collect();
    assert!(examples.len() >= 17);
    for example in examples {
        let scene = Scene::parse(example, "example.toml").unwrap_or_else(|error| panic!("{error}\n{example}"));
        assert_eq!(scene.warnings(), [], "{example}");
        let mut player = crate::Player::new(scene).unwrap();
        player.seek(player.scene().preview).unwrap();
        assert!(player.active_count() > 0, "{example}");
    }
}
