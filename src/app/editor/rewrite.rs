//! Changes one key in a scene's text. It splices bytes, so comments, order and every other line stay as they are.

use crate::scene::text::to_toml;
use crate::scene::tree::{self, Content, Entry, Node};
use crate::settings::check::{Step, dotted};
use std::ops::Range;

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

/// The bytes to take out, and what to put there.
pub(super) struct Splice(pub Range<usize>, pub String);

/// `None` if the text is not TOML, or lacks a list item on the path.
pub(crate) fn apply(text: &str, edit: &KeyEdit) -> Option<String> {
    let toml = to_toml(text);
    let parsed = Parsed { text: &toml, root: &tree::parse(&toml).ok()? };
    let old = parsed.root.find(&edit.path);
    // `to_toml` trades characters one for one, but not bytes.
    let place = |at: usize| text.char_indices().nth(toml[..at].chars().count()).map_or(text.len(), |(at, _)| at);
    let original = |range: Range<usize>| &text[place(range.start)..place(range.end)];
    let mut splices = match (&edit.action, old) {
        (KeyAction::Remove, None) => Vec::new(),
        (KeyAction::Remove, Some(_)) => parsed.removal(&edit.path)?,
        (KeyAction::Set(value), Some(old)) if parsed.is_value(old) => parsed.replacement(old, value)?,
        (KeyAction::Set(_), Some(_)) => {
            return apply(&apply(text, &KeyEdit { path: edit.path.clone(), action: KeyAction::Remove })?, edit);
        }
        (KeyAction::Set(value), None) => vec![parsed.insertion(&edit.path, value)?],
        (KeyAction::Append(entries), _) => parsed.appendage(&edit.path, entries)?,
        (KeyAction::InsertAfter(entries), item) => parsed.insertion_after(&edit.path, item?, entries)?,
        (KeyAction::Duplicate, item) => parsed.duplication(&edit.path, item?, original)?,
        (KeyAction::SwapWithNext, _) => parsed.swap(&edit.path, original)?,
    };
    splices.sort_by_key(|splice| std::cmp::Reverse(splice.0.start));
    let mut result = text.to_owned();
    let mut untouched = toml.len();
    for Splice(range, with) in splices {
        result.replace_range(place(range.start)..place(range.end.min(untouched)), &with);
        untouched = range.start;
    }
    Some(result)
}

pub(super) struct Parsed<'a> {
    pub text: &'a str,
    pub root: &'a Node,
}

fn entries(node: &Node) -> &[Entry] {
    if let Content::Table(entries) = &node.content { entries } else { &[] }
}

fn is_same(first: &Node, second: &Node) -> bool {
    let number = |node: &Node| match node.content {
        Content::Integer(number) => Some(number as f32),
        Content::Real(number) => Some(number as f32),
        _ => None,
    };
    match (&first.content, &second.content) {
        (Content::Text(a), Content::Text(b)) => a == b,
        (Content::List(a), Content::List(b)) => a.len() == b.len() && a.iter().zip(b).all(|(a, b)| is_same(a, b)),
        (Content::Table(a), Content::Table(b)) => {
            a.len() == b.len() && a.iter().all(|entry| second.get(&entry.key).is_some_and(|b| is_same(&entry.node, b)))
        }
        _ => number(first).is_some() && number(first) == number(second),
    }
}

impl<'a> Parsed<'a> {
    pub fn has_heading(&self, node: &Node) -> bool {
        matches!(node.content, Content::Table(_)) && self.text[node.span.start..].starts_with('[')
    }

    /// Whether it stands after an equals sign or in brackets, rather than under a heading or in dotted keys.
    pub fn is_value(&self, node: &Node) -> bool {
        match &node.content {
            Content::Table(_) => self.text[node.span.start..].starts_with('{'),
            Content::List(items) => !items.first().is_some_and(|first| self.has_heading(first)),
            _ => true,
        }
    }

    pub fn line_start(&self, at: usize) -> usize {
        self.text[..at].rfind('\n').map_or(0, |newline| newline + 1)
    }

    pub fn line_end(&self, at: usize) -> usize {
        self.text[at..].find('\n').map_or(self.text.len(), |newline| at + newline)
    }

    /// The bytes of each heading and each `key = value` that make up `node`, whose key is at `key`.
    pub fn pieces(&self, key: usize, node: &Node) -> Vec<Range<usize>> {
        let heading = self.has_heading(node).then_some(node.span.start..node.span.start);
        match &node.content {
            _ if self.is_value(node) => std::iter::once(key..node.span.end).collect(),
            Content::List(items) => items.iter().flat_map(|item| self.pieces(key, item)).collect(),
            _ => heading.into_iter().chain(entries(node).iter().flat_map(|it| self.pieces(it.at, &it.node))).collect(),
        }
    }

    /// The end of the last value in `table` that is not under a heading further in.
    fn last_value(&self, table: &Node) -> Option<usize> {
        let end = |Entry { node, .. }: &Entry| match node {
            _ if self.is_value(node) => Some(node.span.end),
            _ if self.has_heading(node) => None,
            _ => self.last_value(node),
        };
        entries(table).iter().filter_map(end).max()
    }

    /// A list keeps its layout and its comments: only the items that differ are replaced, or each gets a line.
    fn replacement(&self, old: &Node, value: &str) -> Option<Vec<Splice>> {
        let text = format!("new = {value}");
        let parsed = tree::parse(&text).ok()?;
        let written = |node: &Node| text[node.span.clone()].to_owned();
        Some(match (&old.content, &parsed.get("new")?.content) {
            (Content::List(olds), Content::List(news)) if olds.len() == news.len() => {
                let changed = olds.iter().zip(news).filter(|(old, new)| !is_same(old, new));
                changed.map(|(old, new)| Splice(old.span.clone(), written(new))).collect()
            }
            (Content::List(_), Content::List(news)) if self.text[old.span.clone()].contains('\n') => {
                let lines: String = news.iter().map(|new| format!("  {},\n", written(new))).collect();
                vec![Splice(old.span.clone(), format!("[\n{lines}]"))]
            }
            _ => vec![Splice(old.span.clone(), value.into())],
        })
    }

    /// Writes the key, dotted as far as it needs to be, in the innermost table that has a heading or braces.
    pub fn insertion(&self, path: &[Step], value: &str) -> Option<Splice> {
        let can_hold = |node: &Node| self.has_heading(node) || self.is_value(node);
        let depth = (1..path.len()).rfind(|&depth| self.root.find(&path[..depth]).is_some_and(can_hold)).unwrap_or(0);
        let table = self.root.find(&path[..depth]).filter(|node| matches!(node.content, Content::Table(_)))?;
        if path[depth..].iter().any(|step| matches!(step, Step::Index(_))) {
            return None;
        }
        let entry = format!("{} = {value}", dotted(&path[depth..]));
        Some(match self.last_value(table) {
            Some(end) if self.is_value(table) => Splice(end..end, format!(", {entry}")),
            None if self.is_value(table) => Splice(table.span.clone(), format!("{{ {entry} }}")),
            last => {
                let end = self.line_end(last.unwrap_or(table.span.start));
                Splice(end..end, format!("\n{entry}"))
            }
        })
    }

    fn removal(&self, path: &[Step]) -> Option<Vec<Splice>> {
        let (last, above) = path.split_last()?;
        let node = self.root.find(path)?;
        let parent = self.root.find(above)?;
        let key = match last {
            Step::Key(key) => entries(parent).iter().find(|entry| entry.key == *key)?.at,
            Step::Index(_) if std::ptr::eq(node, parent) => return self.removal(above),
            Step::Index(_) => node.span.start,
        };
        let is_enclosed =
            (1..path.len()).any(|depth| self.root.find(&path[..depth]).is_some_and(|it| self.is_value(it)));
        let cut = |piece: Range<usize>| {
            let rest = &self.text[piece.end..self.line_end(piece.end)];
            let range = match rest.find('#') {
                _ if is_enclosed => self.with_comma(piece),
                // A comment outlives its key, though not its table.
                Some(comment) if self.is_value(node) => {
                    let before = &self.text[self.line_start(piece.start)..piece.start];
                    piece.start - before.trim_start().len()..piece.end + comment
                }
                _ => self.whole_lines(piece),
            };
            Splice(range, String::new())
        };
        Some(self.pieces(key, node).into_iter().map(cut).collect())
    }

    /// With the blank line before a heading.
    fn whole_lines(&self, piece: Range<usize>) -> Range<usize> {
        let start = self.line_start(piece.start);
        let has_gap = piece.is_empty() && self.text[..start].ends_with("\n\n");
        start - usize::from(has_gap)..(self.line_end(piece.end) + 1).min(self.text.len())
    }

    /// An entry between braces or brackets, with one of the commas beside it.
    fn with_comma(&self, piece: Range<usize>) -> Range<usize> {
        let opening = self.text[..piece.start].rfind([',', '{', '[', '\n']).unwrap_or(0);
        let rest = self.text[piece.end..].trim_start();
        match &self.text[opening..=opening] {
            "\n" if rest.starts_with(',') => opening..self.text.len() - rest.len() + 1,
            _ if rest.starts_with(',') => opening + 1..self.text.len() - rest.len() + 1,
            "," => opening..piece.end,
            _ => opening + 1..piece.end,
        }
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
