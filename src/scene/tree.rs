//! A TOML document as one kind of node, each with its place in the text.

use crate::settings::check::Step;
use std::ops::Range;
use toml_edit::{Item, TableLike, Value};

/// A mistake, at a byte of the text.
#[derive(Debug)]
pub(crate) struct TextError {
    pub at: usize,
    pub cause: String,
}

pub(crate) struct Node {
    pub span: Range<usize>,
    pub content: Content,
    pub form: Form,
}

/// How a node is written.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Form {
    /// After an equals sign, or in a list that is.
    Value,
    /// A table with a heading of its own, a list of those, or the whole document.
    Heading,
    /// A table that is only named in dotted keys, or in the headings of others.
    Implicit,
}

pub(crate) enum Content {
    Integer(i64),
    Real(f64),
    Flag(bool),
    Text(String),
    Date,
    List(Vec<Node>),
    Table(Vec<Entry>),
}

pub(crate) struct Entry {
    /// As the format spells it.
    pub key: String,
    /// As the file spells it.
    pub written: String,
    pub at: usize,
    pub node: Node,
}

/// A key or a keyword as the format spells it, from any letter case and either side of the Atlantic.
pub(crate) fn normal(word: &str) -> String {
    word.trim().to_lowercase().replace("colour", "color").replace('-', "_")
}

pub(crate) fn parse(text: &str) -> Result<Node, TextError> {
    let document = toml_edit::Document::parse(text).map_err(|error| {
        let at = text.floor_char_boundary(error.span().map_or(0, |span| span.start));
        let complaint = error.message().trim().replace('\n', "; ");
        let advice = super::advice::about_syntax(text, at, &complaint).map(|advice| format!(" ({advice})"));
        TextError { at, cause: complaint + &advice.unwrap_or_default() }
    })?;
    Ok(Node { form: Form::Heading, ..Node::from_item(document.as_item(), 0) })
}

impl Node {
    fn from_item(item: &Item, near: usize) -> Self {
        let span = item.span().unwrap_or(near..near);
        let content = match item {
            Item::Value(value) => return Self::from_value(value, near),
            Item::Table(table) => entries(table, span.start),
            Item::ArrayOfTables(tables) => {
                let node = |table: &toml_edit::Table| Self {
                    span: table.span().unwrap_or(span.clone()),
                    content: entries(table, span.start),
                    form: Form::Heading,
                };
                Content::List(tables.iter().map(node).collect())
            }
            Item::None => Content::Table(Vec::new()),
        };
        let is_implicit = item.as_table().is_some_and(|table| table.is_dotted() || table.is_implicit());
        Self { span, content, form: if is_implicit { Form::Implicit } else { Form::Heading } }
    }

    fn from_value(value: &Value, near: usize) -> Self {
        let span = value.span().unwrap_or(near..near);
        let content = match value {
            Value::Integer(number) => Content::Integer(*number.value()),
            Value::Float(number) => Content::Real(*number.value()),
            Value::Boolean(flag) => Content::Flag(*flag.value()),
            Value::String(text) => Content::Text(text.value().clone()),
            Value::Datetime(_) => Content::Date,
            Value::Array(items) => Content::List(items.iter().map(|item| Self::from_value(item, span.start)).collect()),
            Value::InlineTable(table) => entries(table, span.start),
        };
        let is_implicit = value.as_inline_table().is_some_and(|table| table.is_dotted());
        Self { span, content, form: if is_implicit { Form::Implicit } else { Form::Value } }
    }

    pub fn get(&self, key: &str) -> Option<&Self> {
        self.entry(key).map(|entry| &entry.node)
    }

    pub fn entry(&self, key: &str) -> Option<&Entry> {
        self.entries().iter().find(|entry| entry.key == key)
    }

    /// None, unless it is a table.
    pub fn entries(&self) -> &[Entry] {
        if let Content::Table(entries) = &self.content { entries } else { &[] }
    }

    pub fn text(&self) -> Option<&str> {
        if let Content::Text(text) = &self.content { Some(text) } else { None }
    }

    /// The items of a list. Anything else is a list of one.
    pub fn items(&self) -> &[Self] {
        if let Content::List(items) = &self.content { items } else { std::slice::from_ref(self) }
    }

    pub fn find(&self, path: &[Step]) -> Option<&Self> {
        path.iter().try_fold(self, |node, step| match *step {
            Step::Key(key) => node.get(key),
            Step::Index(index) => node.items().get(index),
        })
    }

    /// The node at `path`, or the last that there is on the way.
    pub fn nearest(&self, path: &[Step]) -> &Self {
        (0..=path.len()).rev().find_map(|depth| self.find(&path[..depth])).unwrap_or(self)
    }

    pub fn mistake(&self, cause: impl ToString) -> TextError {
        TextError { at: self.span.start, cause: cause.to_string() }
    }
}

fn entries(table: &dyn TableLike, near: usize) -> Content {
    let entry = |(written, item): (&str, &Item)| {
        let at = table.key(written).and_then(toml_edit::Key::span).map_or(near, |span| span.start);
        Entry { key: normal(written), written: written.into(), at, node: Node::from_item(item, at) }
    };
    Content::Table(table.iter().map(entry).collect())
}
