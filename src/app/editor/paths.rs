//! The way from a scene down to one of its keys.

use crate::settings::check::Step;
use crate::settings::keys::{Table, ValueMut};

pub fn under(base: &[Step], keys: &[&'static str]) -> Vec<Step> {
    base.iter().copied().chain(keys.iter().map(|key| Step::Key(key))).collect()
}

pub fn in_item(base: &[Step], list: &'static str, index: usize) -> Vec<Step> {
    [base, &[Step::Key(list), Step::Index(index)]].concat()
}

pub fn in_system(index: usize, keys: &[&'static str]) -> Vec<Step> {
    under(&in_item(&[], "system", index), keys)
}

/// The value at `path`, which may lead through lists, and through optional tables that are on.
pub fn value_at<'a>(table: &'a mut dyn Table, path: &[Step]) -> Option<ValueMut<'a>> {
    path.iter().try_fold(ValueMut::Table(table), |value, step| match (switched_on(value)?, *step) {
        (ValueMut::Table(table), Step::Key(name)) => {
            let index = table.keys().iter().position(|key| key.name == name)?;
            Some(table.get(index))
        }
        (ValueMut::List(list), Step::Index(index)) if index < list.count() => Some(ValueMut::Table(list.item(index))),
        _ => None,
    })
}

/// What an optional key holds, or any other value as it is.
pub fn switched_on(value: ValueMut<'_>) -> Option<ValueMut<'_>> {
    if let ValueMut::Optional(optional) = value { optional.value() } else { Some(value) }
}

/// Calls `visit` for each value under `table` that is neither a table, a list nor off. `base` leads to `table`.
pub fn visit_values(table: &mut dyn Table, base: &[Step], visit: &mut dyn FnMut(Vec<Step>, ValueMut<'_>)) {
    for (index, key) in table.keys().iter().enumerate() {
        match switched_on(table.get(index)) {
            Some(ValueMut::Table(inner)) => visit_values(inner, &under(base, &[key.name]), visit),
            Some(ValueMut::List(list)) => {
                (0..list.count()).for_each(|item| visit_values(list.item(item), &in_item(base, key.name, item), visit));
            }
            Some(value) => visit(under(base, &[key.name]), value),
            None => {}
        }
    }
}
