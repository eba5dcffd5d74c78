//! Applies a [`KeyEdit`] to a scene's text, through `toml_edit`. Comments, order and the user's spelling are kept.

mod items;

use crate::scene::text::{BACKSLASH, to_toml};
use crate::scene::tree::normal;
use crate::settings::check::{Step, dotted};
use items::{append, as_list, insert_item, prefix, remove, swap_with_next, table_of};
use toml_edit::{DocumentMut, Item, Table, Value};

/// A change to the key or the list item at `path`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct KeyEdit {
    pub path: Vec<Step>,
    pub action: KeyAction,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum KeyAction {
    /// To this value, written in TOML.
    Set(String),
    /// Nothing happens if it is not there.
    Remove,
    /// Adds a table with these `key = value` entries to a list.
    Append(Vec<String>),
    /// Adds such a table after this item.
    InsertAfter(Vec<String>),
    /// Adds a copy after this item.
    Duplicate,
    SwapWithNext,
}

impl KeyEdit {
    pub fn set(path: Vec<Step>, value: impl Into<String>) -> Self {
        Self { path, action: KeyAction::Set(value.into()) }
    }

    pub fn remove(path: Vec<Step>) -> Self {
        Self { path, action: KeyAction::Remove }
    }

    /// Whether it leaves an optional key off.
    pub fn switches_off(&self) -> bool {
        self.action == KeyAction::Remove || self.action == KeyAction::Set("false".into())
    }
}

/// `None` if the text is not TOML, or lacks a list item on the path.
pub(crate) fn apply(text: &str, KeyEdit { path, action }: &KeyEdit) -> Option<String> {
    let toml = to_toml(text);
    let mut document = parse(&toml)?;
    match (action, &path[..]) {
        (KeyAction::Set(value), _) => set(&mut document, path, value.parse().ok()?)?,
        (KeyAction::Remove, _) => remove(&mut document, path),
        (KeyAction::Append(entries), _) => append(&mut document, path, table_of(entries)?)?,
        (_, [list @ .., Step::Index(index)]) => {
            let list = as_list(find(document.as_item_mut(), list)?);
            match action {
                KeyAction::InsertAfter(entries) => insert_item(list, index + 1, table_of(entries)?)?,
                KeyAction::Duplicate => insert_item(list, index + 1, list.get(*index)?.clone())?,
                _ => swap_with_next(list, *index)?,
            }
        }
        _ => return None,
    }
    let mut edited = document.to_string().replace(DOT, ".");
    if !text.ends_with('\n') && edited.ends_with('\n') {
        edited.pop();
    }
    Some(respell(&edited, &toml, text))
}

/// Stands in for the dots of a dotted key. `toml_edit` would gather `look.size` and `look.color` in one place, and so
/// move the user's lines. As one word each, they stay where they are.
const DOT: &str = "-_DoT_-";

fn parse(toml: &str) -> Option<DocumentMut> {
    let is_in_key = |letter: char| letter.is_ascii_alphanumeric() || "_-.".contains(letter);
    let join_last_key = |piece: &str| {
        let end = piece.strip_suffix('=').unwrap_or_default().trim_end().len();
        let key = piece[piece[..end].trim_end_matches(is_in_key).len()..end].trim_start_matches('.');
        [&piece[..end - key.len()], &key.replace('.', DOT), &piece[end..]].concat()
    };
    toml.split_inclusive('=').map(join_last_key).collect::<String>().parse().ok()
}

/// Gives the `edited` TOML back the capitals and the Windows paths of the text as it was `typed`. That differs from the
/// old `toml` only letter for letter.
fn respell(edited: &str, toml: &str, typed: &str) -> String {
    let letters = |text: &str| text.split('\n').map(|line| line.chars().collect()).collect::<Vec<Vec<char>>>();
    let [mut lines, old, typed] = [edited, toml, typed].map(letters);
    let count = lines.len();
    for (index, line) in lines.iter_mut().enumerate() {
        // Most lines are as far from the top, or from the bottom, as they were. Others have moved, or were changed.
        let mut places = [index, (index + old.len()).wrapping_sub(count)].into_iter().chain(0..old.len());
        let Some(was) = places.find(|&at| old.get(at) == Some(line)).or((count == old.len()).then_some(index)) else {
            continue;
        };
        let [old, typed] = [&old[was], &typed[was]];
        let start = line.iter().zip(old).take_while(|(new, old)| new == old).count();
        let end = line[start..].iter().rev().zip(old[start..].iter().rev()).take_while(|(new, old)| new == old).count();
        *line = [&typed[..start], &line[start..line.len() - end], &typed[typed.len() - end..]].concat();
    }
    lines.join(&'\n').into_iter().map(|letter| if letter == BACKSLASH { '\\' } else { letter }).collect()
}

fn is_list(item: &Item) -> bool {
    item.is_array() || item.is_array_of_tables()
}

/// Matches the parts of a dotted `key` with the start of `path`. Returns what is left of the path, which is nothing if
/// the key leads to its end or further, and whether the key was used up.
fn follow<'p>(key: &str, mut path: &'p [Step]) -> Option<(&'p [Step], bool)> {
    for part in key.split(DOT) {
        path = match path.strip_prefix(&[Step::Index(0)]).unwrap_or(path) {
            [] => return Some((&[], false)),
            [Step::Key(name), rest @ ..] if *name == normal(part) => rest,
            _ => return None,
        };
    }
    Some((path, true))
}

/// A lone table counts as a list of one, as it does for the reader.
fn find<'a>(item: &'a mut Item, path: &[Step]) -> Option<&'a mut Item> {
    match path {
        [] => Some(item),
        [Step::Index(index), rest @ ..] if is_list(item) => find(item.get_mut(*index)?, rest),
        [Step::Index(0), rest @ ..] => find(item, rest),
        _ => item.as_table_like_mut()?.iter_mut().find_map(|(key, inner)| match follow(&key, path)? {
            (rest, true) => find(inner, rest),
            (_, false) => None,
        }),
    }
}

/// Whether it is a table with a heading or braces of its own.
fn can_hold_keys(item: &Item) -> bool {
    item.as_table_like().is_some_and(|table| !table.is_dotted()) && !item.as_table().is_some_and(Table::is_implicit)
}

/// A new key goes last in the innermost table that can hold it, dotted as far as it needs to be.
fn set(document: &mut DocumentMut, path: &[Step], new: Value) -> Option<()> {
    if let Some(Item::Value(old)) = find(document.as_item_mut(), path) {
        replace(old, new);
        return Some(());
    }
    remove(document, path);
    let root = document.as_item_mut();
    let depth = (1..path.len()).rfind(|&depth| find(root, &path[..depth]).is_some_and(|item| can_hold_keys(item)));
    let (outer, rest) = path.split_at(depth.unwrap_or(0));
    if rest.iter().any(|step| matches!(step, Step::Index(_))) {
        return None;
    }
    let table = find(root, outer)?;
    table.as_table_like_mut()?.insert(&dotted(rest).replace('.', DOT), new.into());
    tidy(table);
    Some(())
}

/// Evens out the spaces of a table in braces, unless it is spread over several lines.
fn tidy(table: &mut Item) {
    if let Some(table) = table.as_inline_table_mut().filter(|table| !table.to_string().trim().contains('\n')) {
        table.fmt();
    }
}

/// A list keeps its layout and its comments: only the items that differ are replaced, or each gets a line.
fn replace(old: &mut Value, mut new: Value) {
    if let (Value::Array(olds), Value::Array(news)) = (&mut *old, &mut new) {
        if olds.len() == news.len() {
            let changed = olds.iter_mut().zip(news.iter()).filter(|(old, new)| !is_same(old, new));
            return changed.for_each(|(old, new)| replace(old, new.clone()));
        } else if olds.iter().any(|item| prefix(item.decor()).contains('\n')) {
            news.iter_mut().for_each(|item| item.decor_mut().set_prefix("\n  "));
            news.set_trailing_comma(true);
            news.set_trailing("\n");
        }
    }
    *new.decor_mut() = old.decor().clone();
    *old = new;
}

fn is_same(first: &Value, second: &Value) -> bool {
    let number = |value: &Value| value.as_float().or(value.as_integer().map(|whole| whole as f64)).map(|it| it as f32);
    match (first, second) {
        (Value::String(a), Value::String(b)) => a.value() == b.value(),
        (Value::Array(a), Value::Array(b)) => a.len() == b.len() && a.iter().zip(b).all(|(a, b)| is_same(a, b)),
        (Value::InlineTable(a), Value::InlineTable(b)) => {
            a.len() == b.len() && a.iter().all(|(key, a)| b.get(key).is_some_and(|b| is_same(a, b)))
        }
        _ => number(first).is_some() && number(first) == number(second),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn path(text: &'static str) -> Vec<Step> {
        text.split('.').map(|step| step.parse().map_or(Step::Key(step), Step::Index)).collect()
    }

    #[track_caller]
    fn check(before: &str, at: &'static str, action: KeyAction, after: &str) {
        assert_eq!(apply(before, &KeyEdit { path: path(at), action }).as_deref(), Some(after));
    }

    #[test]
    fn a_new_value_changes_only_its_own_bytes() {
        let text = "[[System]] # é\nlook.texture = \"art\\new.png\"\nemitter.Life =  1 # s\nlook.billboards = False\n";
        check(text, "system.0.emitter.life", KeyAction::Set("2.5".into()), &text.replace(" 1 ", " 2.5 "));
    }

    #[test]
    fn dotted_keys_keep_their_order_and_an_edited_line_its_spelling() {
        let text =
            "[[S]]\nlook.a = 1\nEmitter.b = 2\nlook.c = { Lit = True, x.y = 3, texture = \"a\\b\", x.Z = 4 }\n[[s]]\n";
        check(text, "s.0.look.c.x.y", KeyAction::Set("5".into()), &text.replace("3", "5"));
        check(text, "s.0.emitter.d", KeyAction::Set("5".into()), &text.replace("}", "}\nemitter.d = 5"));
        check(text, "s.0.look", KeyAction::Set("{}".into()), "[[S]]\nEmitter.b = 2\nlook = {}\n[[s]]\n");
        check("\"a\".b = 1\na . colour = 2\n", "a.color", KeyAction::Remove, "\"a\".b = 1\n");
    }

    #[test]
    fn a_list_keeps_its_layout() {
        let text = "c = [\n  { at = 0, value = 'a' },  # birth\n  { at = 1, value = 'b' },\n]\n";
        let value = "[{ at = 0.0, value = \"a\" }, { at = 0.5, value = 'b' }]";
        check(text, "c", KeyAction::Set(value.into()), &text.replace("at = 1", "at = 0.5"));
        check(text, "c", KeyAction::Set("[1, 2, 3]".into()), "c = [\n  1,\n  2,\n  3,\n]\n");
    }

    #[test]
    fn a_new_key_goes_into_the_innermost_table_that_is_there() {
        let set = || KeyAction::Set("2".into());
        let text = "a = 1\n[[s]]\n[s.e] # c\nx = { k = 1 }\ny = {}\n\n[[s]]\nn = 1";
        check(text, "b", set(), &text.replace("a = 1", "a = 1\nb = 2"));
        check(text, "s.0.f.g", set(), &text.replace("[[s]]\n[", "[[s]]\nf.g = 2\n["));
        check(text, "s.0.e.z", set(), &text.replace("{}", "{}\nz = 2"));
        check(text, "s.0.e.x.r", set(), &text.replace("k = 1", "k = 1, r = 2"));
        check(text, "s.0.e.y.r", set(), &text.replace("{}", "{ r = 2 }"));
        check(text, "s.1.m", set(), &format!("{text}\nm = 2"));
        assert_eq!(apply(text, &KeyEdit { path: path("s.2.m"), action: set() }), None);
    }

    #[test]
    fn a_removal_takes_its_comma_or_its_lines_along() {
        let text = "x = { a = 1, b.c = 2, d = [{}, { e = 3 }] }\n\n[[s]]\nn = 1\n\n[s.e]\nv = [\n1]\n\n[[s]]\nn = 2\n";
        check(text, "x.a", KeyAction::Remove, &text.replace(" a = 1,", ""));
        check(text, "x.b", KeyAction::Remove, &text.replace(" b.c = 2,", ""));
        check(text, "x.d.1", KeyAction::Remove, &text.replace(", { e = 3 }", ""));
        check(text, "s.0.e.v", KeyAction::Remove, &text.replace("v = [\n1]\n", ""));
        check(text, "s.0", KeyAction::Remove, &text.replace("\n[[s]]\nn = 1\n\n[s.e]\nv = [\n1]\n", ""));
        check(text, "s.1.absent", KeyAction::Remove, text);
    }

    #[test]
    fn a_removed_key_leaves_its_comment() {
        check("a = 1\n  b = 2 # two\nc = 3\n", "b", KeyAction::Remove, "a = 1\n  # two\nc = 3\n");
        check("# Mine.\na = 1 # one\nb = 2\n", "a", KeyAction::Remove, "# Mine.\n# one\nb = 2\n");
        check("[t] # t\n\n# Above.\na.b = 1\n", "t.a", KeyAction::Remove, "[t] # t\n\n# Above.\n");
        check("c = [\n  1, # one\n  2,\n  3,\n]", "c.1", KeyAction::Remove, "c = [\n  1, # one\n  3,\n]");
    }

    #[test]
    fn comments_that_stand_apart_from_a_table_stay_when_it_moves_or_goes() {
        let text = |tables: &str| format!("a = 1\n# b = 2\n{tables}");
        let [first, second] = ["\n# One.\n[[s]]\nn = 1\n", "\n[[s]]\nn = 2\n"];
        let both = text(&[first, second].concat());
        check(&both, "s.0", KeyAction::SwapWithNext, &text(&[second, first].concat()));
        check(&both, "s.0", KeyAction::Duplicate, &text(&[first, first, second].concat()));
        check(&both, "s.0", KeyAction::Remove, &text(second));
        check(&text(first), "s.0", KeyAction::Remove, &text(""));
    }

    #[test]
    fn a_new_table_comes_after_every_heading_of_the_one_before() {
        let text = "[[s]]\n[[s.c]]\n[s.e]\n[[s.c]]\n";
        check(text, "s", KeyAction::Append(Vec::new()), &format!("{text}\n[[s]]\n"));
    }

    #[test]
    fn items_are_swapped_and_copied_with_their_comments_and_their_spelling() {
        let [first, second] = ["# One.\n[[s]]\nN = 1 # é\n\n[s.e]\nv = 1", "[[s]]\nn = 2"];
        let text = |items: &[&str]| format!("a = 1\n\n{}\n", items.join("\n\n"));
        check(&text(&[first, second]), "s.0", KeyAction::SwapWithNext, &text(&[second, first]));
        check(&text(&[first, second]), "s.0", KeyAction::Duplicate, &text(&[first, first, second]));
        let insert = || KeyAction::InsertAfter(vec!["n = 2".into()]);
        check(&text(&[first, first]), "s.0", insert(), &text(&[first, second, first]));
        check("s = [{ a = 1 }, {}]", "s.0", KeyAction::SwapWithNext, "s = [{}, { a = 1 }]");
        check("s = [{ a = 1 }, {}]", "s.0", insert(), "s = [{ a = 1 }, { n = 2 }, {}]");
        check("s = { a = 1 }", "s.0", KeyAction::Duplicate, "s = [{ a = 1 }, { a = 1 }]");
        check("[s]\nn = 1\n[s.e]", "s.0", KeyAction::Duplicate, "[[s]]\nn = 1\n[s.e]\n\n[[s]]\nn = 1\n[s.e]");
    }

    #[test]
    fn an_edit_and_its_opposite_leave_each_built_in_scene_as_it_was() {
        for builtin in crate::scene::builtin::ALL {
            let edited = |at, action| apply(builtin.text, &KeyEdit { path: path(at), action }).unwrap();
            let with_key = edited("system.0.look.extra", KeyAction::Set("1".into()));
            check(&with_key, "system.0.look.extra", KeyAction::Remove, builtin.text);
            check(&edited("system.0", KeyAction::Duplicate), "system.1", KeyAction::Remove, builtin.text);
        }
    }

    #[test]
    fn a_list_grows_in_the_form_that_it_has() {
        let add = || KeyAction::Append(vec!["n = 9".into()]);
        check("a = 1\n", "s", add(), "a = 1\n\n[[s]]\nn = 9\n");
        check("[[s]]\n[s.e]\nv = 1\n[c]\n", "s", add(), "[[s]]\n[s.e]\nv = 1\n\n[[s]]\nn = 9\n[c]\n");
        check("[[s]]\n", "s.0.c", add(), "[[s]]\nc = [{ n = 9 }]\n");
        check("s = [{}]", "s", add(), "s = [{}, { n = 9 }]");
        check("s = {}", "s", add(), "s = [{}, { n = 9 }]");
        check("a = 1\n[s]\nn = 1", "s", add(), "a = 1\n[[s]]\nn = 1\n\n[[s]]\nn = 9");
    }
}
