//! Adds, copies and swaps the tables of a list in a scene's text, in the form that the list has there.

use super::rewrite::{Parsed, Splice};
use crate::scene::tree::{Content, Node};
use crate::settings::check::{Step, dotted};
use std::ops::Range;

fn insert(at: usize, text: impl Into<String>) -> Splice {
    Splice(at..at, text.into())
}

fn in_braces(entries: &[String]) -> String {
    if entries.is_empty() { "{}".into() } else { format!("{{ {} }}", entries.join(", ")) }
}

fn under_heading(path: &[Step], entries: &[String]) -> String {
    entries.iter().fold(format!("[[{}]]", dotted(path)), |block, entry| block + "\n" + entry)
}

impl Parsed<'_> {
    pub fn appendage(&self, path: &[Step], entries: &[String]) -> Option<Vec<Splice>> {
        let inline = || format!("[{}]", in_braces(entries));
        match self.root.find(path).map(|list| (list, list.items())) {
            None if path.len() == 1 => {
                let end = self.line_end(self.text.trim_end().len());
                Some(vec![insert(end, format!("\n\n{}", under_heading(path, entries)))])
            }
            None => Some(vec![self.insertion(path, &inline())?]),
            Some((list, [])) => Some(vec![Splice(list.span.clone(), inline())]),
            Some((_, items @ [.., last])) => {
                self.insertion_after(&[path, &[Step::Index(items.len() - 1)]].concat(), last, entries)
            }
        }
    }

    pub fn insertion_after(&self, path: &[Step], item: &Node, entries: &[String]) -> Option<Vec<Splice>> {
        self.followed_by(
            path,
            item,
            if self.is_value(item) { in_braces(entries) } else { under_heading(path, entries) },
        )
    }

    /// `original` gives a part of the text as the user spelt it.
    pub fn duplication<'t>(
        &self,
        path: &[Step],
        item: &Node,
        original: impl Fn(Range<usize>) -> &'t str,
    ) -> Option<Vec<Splice>> {
        let whole = self.extent(item)?;
        let copy = if self.stands_alone(path) && self.has_heading(item) {
            let after = self.heading_end(item)? + 1;
            under_heading(path, &[]) + original(after..whole.end)
        } else {
            original(whole).into()
        };
        self.followed_by(path, item, copy)
    }

    pub fn swap<'t>(&self, path: &[Step], original: impl Fn(Range<usize>) -> &'t str) -> Option<Vec<Splice>> {
        let (&Step::Index(index), list) = path.split_last()? else { return None };
        let [first, second, ..] = self.root.find(list)?.items().get(index..)? else { return None };
        let [first, second] = [self.extent(first)?, self.extent(second)?];
        Some(vec![Splice(first.clone(), original(second.clone()).into()), Splice(second, original(first).into())])
    }

    /// Whether the item at `path` is one table that stands for a list of one.
    fn stands_alone(&self, path: &[Step]) -> bool {
        self.root.find(&path[..path.len() - 1]).is_some_and(|list| !matches!(list.content, Content::List(_)))
    }

    fn heading_end(&self, item: &Node) -> Option<usize> {
        Some(item.span.start + self.text[item.span.start..].find(']')?)
    }

    /// An item's bytes. Under a heading, those are whole lines, with the comments just above it.
    fn extent(&self, item: &Node) -> Option<Range<usize>> {
        if !self.has_heading(item) {
            return self.is_value(item).then(|| item.span.clone());
        }
        let heading = self.line_start(item.span.start);
        let above = self.text[..heading].split_inclusive('\n').rev();
        let comments: usize = above.take_while(|line| line.trim_start().starts_with('#')).map(str::len).sum();
        let end = self.pieces(0, item).iter().map(|piece| piece.end).max()?;
        Some(heading - comments..self.line_end(end))
    }

    fn followed_by(&self, path: &[Step], item: &Node, new: String) -> Option<Vec<Splice>> {
        let start = item.span.start;
        let end = self.extent(item)?.end;
        Some(match (self.is_value(item), self.stands_alone(path)) {
            (true, false) => vec![insert(end, format!(", {new}"))],
            (true, true) => vec![insert(start, "["), insert(end, format!(", {new}]"))],
            (false, false) => vec![insert(end, format!("\n\n{new}"))],
            (false, true) => {
                vec![insert(start, "["), insert(self.heading_end(item)?, "]"), insert(end, format!("\n\n{new}"))]
            }
        })
    }
}
