//! Gets and sets keys by their paths. A timed change, an edit of a running system and a written scene are each a list
//! of keys and values.

use super::{Setting, Table, Value, ValueMut, switched_on};
use crate::settings::check::Step;

/// The table at `path`, which may lead through lists, and through optional tables that are on.
pub(crate) fn table_at<'a>(table: &'a mut dyn Table, path: &[Step]) -> Option<&'a mut dyn Table> {
    let [Step::Key(name), rest @ ..] = path else { return path.is_empty().then_some(table) };
    match (switched_on(table.get(table.index_of(name)?))?, rest) {
        (ValueMut::Table(inner), _) => table_at(inner, rest),
        (ValueMut::List(list), [Step::Index(index), rest @ ..]) if *index < list.count() => {
            table_at(list.item(*index), rest)
        }
        _ => None,
    }
}

/// The table that holds the key at `path`, and the key's index in it.
pub(crate) fn locate<'a>(table: &'a mut dyn Table, path: &[Step]) -> Option<(&'a mut dyn Table, usize)> {
    let [way @ .., Step::Key(name)] = path else { return None };
    let table = table_at(table, way)?;
    let index = table.index_of(name)?;
    Some((table, index))
}

/// Some keys of a table and of the tables within it, each with a value. A list or an optional table is one value.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct KeyValues(Vec<(Vec<Step>, Value)>);

impl KeyValues {
    /// The keys in which `new` differs from `old`, with their new values.
    pub fn differences<T: Table>(old: &T, new: &T) -> Self {
        Self::differences_and(old, new, |_, _| false)
    }

    /// The same, and also the keys that are `wanted`, by their table and their path. They come in the order in which they are declared.
    pub fn differences_and<T: Table>(old: &T, new: &T, wanted: impl Fn(&dyn Table, &[Step]) -> bool) -> Self {
        let mut values = Self::default();
        values.collect(old, new, &mut Vec::new(), &wanted);
        values
    }

    fn collect(
        &mut self,
        old: &dyn Table,
        table: &dyn Table,
        path: &mut Vec<Step>,
        wanted: &dyn Fn(&dyn Table, &[Step]) -> bool,
    ) {
        for (index, key) in table.keys().iter().enumerate() {
            let [old, new] = [old, table].map(|table| table.field(index));
            path.push(Step::Key(key.name));
            if let (Some(old), Some(new)) = (old.as_table(), new.as_table()) {
                self.collect(old, new, path, wanted);
            } else if !new.equals(old) || wanted(table, path) {
                self.0.push((path.clone(), new.to_value()));
            }
            path.pop();
        }
    }

    /// Only the key at `path`, as `table` has it.
    pub fn only(table: &mut dyn Table, path: &[Step]) -> Self {
        Self(
            locate(table, path)
                .map(|(table, index)| (path.into(), table.field(index).to_value()))
                .into_iter()
                .collect(),
        )
    }

    /// All but the table's own keys with these `names`.
    pub fn without(mut self, names: &[&'static str]) -> Self {
        self.0.retain(|(path, _)| names.iter().all(|name| path[0] != Step::Key(name)));
        self
    }

    pub fn paths(&self) -> impl Iterator<Item = &[Step]> {
        self.0.iter().map(|(path, _)| &path[..])
    }

    /// The value of the key that these `names` lead to, if it is in the list.
    pub fn get<T: Setting>(&self, names: &[&'static str]) -> Option<&T> {
        let is_meant = |path: &[Step]| path.iter().copied().eq(names.iter().map(|name| Step::Key(name)));
        self.0.iter().find(|(path, _)| is_meant(path))?.1.get()
    }

    /// Adds the `later` keys. Of two values for one key, the later stays.
    pub fn merge(&mut self, later: Self) {
        self.0.retain(|(path, _)| later.paths().all(|other| other != path));
        self.0.extend(later.0);
    }

    /// Takes each key of `table` the share `weight` of the way to its value here. At 1, that sets it.
    pub fn apply(&self, table: &mut dyn Table, weight: f64) {
        for (path, value) in &self.0 {
            if let Some((table, index)) = locate(table, path) {
                table.field_mut(index).mix_in(value, weight);
            }
        }
    }
}
