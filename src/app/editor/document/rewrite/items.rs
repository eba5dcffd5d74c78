//! Adds, copies, swaps and removes the items of a TOML document, and keeps each comment with what it is about.

use super::{find, follow, is_list, parse, set, tidy};
use crate::settings::check::Step;
use toml_edit::{Array, ArrayOfTables, Decor, DocumentMut, InlineTable, Item, RawString, Table, Value};

/// The blank lines, comments and spaces before something.
pub fn prefix(decor: &Decor) -> &str {
    decor.prefix().and_then(RawString::as_str).unwrap_or_default()
}

fn suffix(decor: &Decor) -> &str {
    decor.suffix().and_then(RawString::as_str).unwrap_or_default()
}

/// What stands above a heading, in two: what is set apart by a blank line, and the comments that belong to the table.
fn split_prefix(table: &Table) -> [String; 2] {
    let above = prefix(table.decor());
    let own = above.split_inclusive('\n').rev().take_while(|line| !line.trim().is_empty() || !line.ends_with('\n'));
    let (apart, own) = above.split_at(above.len() - own.map(str::len).sum::<usize>());
    [apart.into(), own.into()]
}

fn for_each_table(item: &mut Item, visit: &mut impl FnMut(&mut Table)) {
    if let Item::Table(table) = item {
        visit(table);
        table.iter_mut().for_each(|(_, inner)| for_each_table(inner, visit));
    }
    for index in 0..item.as_array_of_tables().map_or(0, ArrayOfTables::len) {
        for_each_table(&mut item[index], visit);
    }
}

/// The place of the item's last heading, among all headings of the text.
fn last_position(item: &mut Item) -> Option<isize> {
    let mut last = None;
    for_each_table(item, &mut |table| last = last.max(table.position()));
    last
}

fn move_to(item: &mut Item, position: Option<isize>) {
    for_each_table(item, &mut |table| table.set_position(position));
}

/// A comment outlives its key, though not its table.
pub fn remove(document: &mut DocumentMut, path: &[Step]) {
    let root = document.as_item_mut();
    if let Some(item) = find(root, path) {
        let first = item.as_table().or_else(|| item.as_array_of_tables()?.get(0));
        let comments = first.map(split_prefix).map(|[apart, _]| apart).filter(|apart| apart.contains('#'));
        if let Some(comments) = comments {
            let next = last_position(item).map(|last| last + 1);
            put_before_heading(document, next, format!("{}\n", comments.trim_end()));
        }
    }
    let root = document.as_item_mut();
    if let [list @ .., Step::Index(index)] = path {
        match find(root, list) {
            Some(Item::ArrayOfTables(tables)) if *index < tables.len() => return drop(tables.remove(*index)),
            Some(Item::Value(Value::Array(items))) if *index < items.len() => return remove_from_array(items, *index),
            Some(list) if is_list(list) => return,
            _ => {}
        }
    }
    let path = path.strip_suffix(&[Step::Index(0)]).unwrap_or(path);
    for (outer, rest) in (0..path.len()).map(|depth| path.split_at(depth)) {
        let is_removed = |key: &str| follow(key, rest).is_some_and(|(left, _)| left.is_empty());
        match find(root, outer) {
            Some(Item::Table(table)) => remove_lines(table, is_removed, outer.is_empty()),
            Some(item) if item.as_inline_table().is_some_and(|table| table.iter().any(|(key, _)| is_removed(key))) => {
                item.as_inline_table_mut().into_iter().for_each(|table| table.retain(|key, _| !is_removed(key)));
                tidy(item);
            }
            _ => {}
        }
    }
}

/// If there is no heading at that `position`, the `comments` go after the last key.
fn put_before_heading(document: &mut DocumentMut, position: Option<isize>, mut comments: String) {
    for_each_table(document.as_item_mut(), &mut |table| {
        if table.position() == position {
            let above = std::mem::take(&mut comments) + prefix(table.decor());
            table.decor_mut().set_prefix(above);
        }
    });
    document.set_trailing(comments + document.trailing().as_str().unwrap_or_default());
}

/// The comment after an item is stored before the next, so what stood before the removed one takes that one's place.
fn remove_from_array(items: &mut Array, index: usize) {
    let removed = items.remove(index);
    let before = prefix(removed.decor());
    match items.get_mut(index) {
        Some(next) => next.decor_mut().set_prefix(before),
        None if before.contains('#') => items.set_trailing(before),
        None => {}
    }
}

/// The comments above a removed key and beside it are hung on the end of the line before.
fn remove_lines(table: &mut Table, is_removed: impl Fn(&str) -> bool, is_root: bool) {
    let mut comments = String::new();
    for (key, item) in table.iter_mut().collect::<Vec<_>>().into_iter().rev() {
        let Some(decor) = item.as_value_mut().map(Value::decor_mut) else { continue };
        if is_removed(&key) {
            let left = format!("\n{}{}", prefix(key.leaf_decor()), suffix(decor).trim());
            let bare = left.trim_end_matches([' ', '\t']);
            comments.insert_str(0, bare.strip_suffix('\n').unwrap_or(bare));
        } else if !comments.is_empty() {
            decor.set_suffix(format!("{}{}", suffix(decor), std::mem::take(&mut comments)));
        }
    }
    let decor = table.decor_mut();
    match comments.strip_prefix('\n') {
        Some(comments) if is_root => decor.set_prefix(format!("{comments}\n")),
        Some(comments) => decor.set_suffix(format!("{}\n{comments}", suffix(decor))),
        None => {}
    }
    table.retain(|key, _| !is_removed(key));
}

pub fn table_of(entries: &[String]) -> Option<Item> {
    Some(Item::Table(parse(&entries.join("\n"))?.into_table()))
}

/// Makes a list of one out of a lone table.
pub fn as_list(item: &mut Item) -> &mut Item {
    *item = match std::mem::take(item) {
        Item::Table(table) => Item::ArrayOfTables(ArrayOfTables::from_iter([table])),
        Item::Value(Value::InlineTable(mut table)) => {
            let decor = std::mem::take(table.decor_mut());
            let mut items = Array::from_iter::<[InlineTable; 1]>([table]);
            *items.decor_mut() = decor;
            items.into()
        }
        other => other,
    };
    item
}

/// A new list of the scene's own gets headings, at the end of the text. One further in is written in brackets.
pub fn append(document: &mut DocumentMut, path: &[Step], mut table: Item) -> Option<()> {
    if let Some(list) = find(document.as_item_mut(), path).map(as_list) {
        let count = list.as_array().map(Array::len).or(list.as_array_of_tables().map(ArrayOfTables::len))?;
        return insert_item(list, count, table);
    }
    if let [Step::Key(name)] = path {
        move_to(&mut table, Some(isize::MAX));
        table.as_table_mut()?.decor_mut().set_prefix("\n");
        document.insert(name, std::mem::take(as_list(&mut table)));
        return Some(());
    }
    set(document, path, Array::from_iter([table.into_value().ok()?]).into())
}

/// The `item` takes the form of its list: a heading, or braces.
pub fn insert_item(list: &mut Item, index: usize, mut item: Item) -> Option<()> {
    if let Some(items) = list.as_array_mut() {
        let mut value = item.into_value().ok().filter(|_| index <= items.len())?;
        value.decor_mut().clear();
        items.insert_formatted(index, value);
    } else {
        move_to(&mut item, last_position(list.get_mut(index - 1)?));
        let mut table = item.into_table().ok()?;
        let [_, own] = split_prefix(&table);
        table.decor_mut().set_prefix(format!("\n{own}"));
        list.as_array_of_tables_mut()?.insert(index, table);
    }
    Some(())
}

/// Each table takes its own comments along. Those that are set apart stay where they are.
pub fn swap_with_next(list: &mut Item, index: usize) -> Option<()> {
    let [first, second] = [list.get(index)?.clone(), list.get(index + 1)?.clone()];
    for (at, mut new) in [(index, second), (index + 1, first)] {
        match &list[at] {
            Item::Table(old) => {
                move_to(&mut new, old.position());
                let new = new.as_table_mut()?;
                let ([apart, _], [_, own]) = (split_prefix(old), split_prefix(new));
                new.decor_mut().set_prefix(apart + &own);
            }
            old => *new.as_value_mut()?.decor_mut() = old.as_value()?.decor().clone(),
        }
        list[at] = new;
    }
    Some(())
}
