//! Small changes to a scene's text, which leave every other byte alone. A place in the changed text can be traced back,
//! so that messages name the lines that the user sees.

use super::tree::{Content, Entry, Form, Node};
use crate::settings::check::Step;
use std::ops::Range;

/// Replacements for parts of the `toml` that `root` was parsed from.
pub(crate) struct Patch<'a> {
    pub toml: &'a str,
    pub root: &'a Node,
    /// In the order of the text.
    splices: Vec<(Range<usize>, String)>,
}

impl<'a> Patch<'a> {
    pub fn new(toml: &'a str, root: &'a Node) -> Self {
        Self { toml, root, splices: Vec::new() }
    }

    pub fn is_empty(&self) -> bool {
        self.splices.is_empty()
    }

    fn splice(&mut self, range: Range<usize>, new: String) {
        let place = self.splices.partition_point(|(other, _)| other.start <= range.start);
        self.splices.insert(place, (range, new));
    }

    /// Gives the key at `path` a `value`, in TOML. A new key goes into the innermost table that can hold it, dotted as far
    /// as it needs to be. Nothing happens where the text has the wrong kind of thing, which the reader will report.
    pub fn set(&mut self, path: &[Step], value: &str) {
        if let Some(old) = self.root.find(path) {
            if old.form == Form::Value {
                self.splice(old.span.clone(), value.into());
            }
            return;
        }
        let (mut holder, mut nearest, mut node) = (self.root, self.root, Some(self.root));
        let mut names = Vec::new();
        for step in path {
            node = match *step {
                Step::Index(index) => node.and_then(|list| list.items().get(index)),
                Step::Key(key) => {
                    let entry = node.and_then(|table| table.entry(key));
                    names.push(entry.map_or(key.into(), spelling));
                    entry.map(|entry| &entry.node)
                }
            };
            nearest = node.unwrap_or(nearest);
            if nearest.form != Form::Implicit && node.is_some() {
                holder = nearest;
                names.clear();
            }
        }
        if matches!(nearest.content, Content::Table(_)) {
            self.insert(holder, nearest, &format!("{} = {value}", names.join(".")));
        }
    }

    /// On a line after the keys of the `nearest` table, or between the `holder`'s braces.
    fn insert(&mut self, holder: &Node, nearest: &Node, entry: &str) {
        let opening = holder.span.start + 1;
        let (at, text) = match (holder.form, last_value(holder)) {
            (Form::Value, None) => (opening, format!(" {entry} ")),
            (Form::Value, Some(_)) if self.toml[holder.span.clone()].contains('\n') => (opening, format!(" {entry},")),
            (Form::Value, Some(last)) => (last.end, format!(", {entry}")),
            (_, last) => {
                let last = last_value(nearest).or(last).unwrap_or(holder.span.start..holder.span.start);
                let line = &self.toml[self.toml[..last.start].rfind('\n').map_or(0, |newline| newline + 1)..];
                let indent = &line[..line.len() - line.trim_start_matches([' ', '\t']).len()];
                let end = self.toml[last.end..].find('\n').map_or(self.toml.len(), |length| last.end + length);
                (end, format!("\n{indent}{entry}"))
            }
        };
        self.splice(at..at, text);
    }

    pub fn rename(&mut self, entry: &Entry, key: &str) {
        let length = self.toml[entry.at..].find([' ', '\t', '=']).unwrap_or(0);
        self.splice(entry.at..entry.at + length, key.into());
    }

    /// With its comma, or its line. A comment beside it stays.
    pub fn remove(&mut self, entry: &Entry) {
        let end = entry.node.span.end;
        let parting = self.toml[..entry.at].rfind(['{', ',', '\n']).unwrap_or(0);
        let after = self.toml[end..].trim_start_matches([' ', '\t']);
        let next = self.toml.len() - after.len();
        let range = match (self.toml.as_bytes()[parting], after.bytes().next()) {
            (b',', _) | (b'\n', Some(b'\n') | None) => parting..end,
            (_, Some(b',')) => parting + 1..next + 1,
            _ => parting + 1..next,
        };
        self.splice(range, String::new());
    }

    /// The changed TOML.
    pub fn to_toml(&self) -> String {
        self.spliced(self.toml)
    }

    /// The same changes in the text as it was `typed`, which differs from the TOML only letter for letter.
    #[cfg(feature = "app")]
    pub fn apply(&self, typed: &str) -> String {
        self.spliced(typed).replace(super::text::BACKSLASH, "\\")
    }

    fn spliced(&self, text: &str) -> String {
        let mut letters = text.chars();
        let mut out = String::new();
        let mut done = 0;
        for (range, new) in &self.splices {
            let [start, end] = [range.start, range.end].map(|at| at.max(done));
            out.extend(letters.by_ref().take(self.toml[done..start].chars().count()));
            letters.by_ref().take(self.toml[start..end].chars().count()).for_each(drop);
            out.push_str(new);
            done = end;
        }
        out + letters.as_str()
    }

    /// Where the byte `at` of the changed TOML came from.
    pub fn trace(&self, mut at: usize) -> usize {
        for (range, new) in &self.splices {
            if at < range.start + new.len() {
                return at.min(range.start);
            }
            at = at + range.len() - new.len();
        }
        at
    }
}

/// A key as it must be written to mean the same table again.
fn spelling(entry: &Entry) -> String {
    let is_bare = entry.written.chars().all(|it| it.is_ascii_lowercase() || it == '_' || it == '-');
    if is_bare { entry.written.clone() } else { super::literal::text(&entry.written) }
}

/// The last of the values that are written within a `table`, and not under a heading of their own.
fn last_value(table: &Node) -> Option<Range<usize>> {
    let spans = table.entries().iter().filter_map(|Entry { node, .. }| match node.form {
        Form::Value => Some(node.span.clone()),
        Form::Implicit => last_value(node),
        Form::Heading => None,
    });
    spans.max_by_key(|span| span.end)
}
