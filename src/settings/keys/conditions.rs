//! When a key applies. The reader's errors and warnings, the editor and the manual all follow from a key's conditions.

use super::{Key, Table};
use crate::settings::SystemSettings;
use crate::settings::check::{SettingError, Step};
use std::any::Any;

/// What becomes of a key whose condition does not hold.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Otherwise {
    /// The table's `kind` has no such key. A file must not name it, but may inherit it.
    Absent,
    /// Any value but the default is an error.
    Refused,
    /// It does nothing. A file that sets it gets a warning.
    Ignored,
    /// It may act all the same, so only the editor says so.
    Hinted,
}

/// What a key needs of the keys around it. It is made with [`condition!`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct Condition {
    pub otherwise: Otherwise,
    /// The end of the sentence "It applies only …". For a hint, whole sentences.
    pub words: &'static str,
    pub holds: fn(&TableScope<'_>) -> bool,
    /// A key of the same table, and a value for it in TOML, that make it hold. The editor sets that with the key.
    pub remedy: Option<(&'static str, &'static str)>,
}

impl Condition {
    pub const fn met_by(self, key: &'static str, value: &'static str) -> Self {
        Self { remedy: Some((key, value)), ..self }
    }
}

/// Makes a [`Condition`] from a test of one table: the key's own, or for `Ignored` and `Hinted`, any around that.
macro_rules! condition {
    ($otherwise:ident, $words:literal, $test:expr $(,)?) => {
        $crate::settings::keys::Condition {
            otherwise: $crate::settings::keys::Otherwise::$otherwise,
            words: $words,
            holds: |scope| scope.passes($test),
            remedy: None,
        }
    };
}

pub(crate) use condition;

/// A table, and those that it lies in.
pub(crate) struct TableScope<'a> {
    table: &'a dyn Table,
    outer: Option<&'a TableScope<'a>>,
}

impl<'a> TableScope<'a> {
    fn of(table: &'a dyn Table) -> Self {
        Self { table, outer: None }
    }

    /// Whether the nearest table of the type `T` passes the `test`. With none in sight, nothing speaks against it.
    pub fn passes<T: Table>(&self, test: impl Fn(&T) -> bool) -> bool {
        let mut scopes = std::iter::successors(Some(self), |scope| scope.outer);
        scopes.find_map(|scope| (scope.table as &dyn Any).downcast_ref()).is_none_or(test)
    }

    fn find_unmet(&self, path: &mut Vec<Step>, found: &mut Vec<Unmet>) {
        for (index, key) in self.table.keys().iter().enumerate() {
            path.push(Step::Key(key.name));
            for condition in key.conditions.iter().filter(|condition| !(condition.holds)(self)) {
                found.push(Unmet { path: path.clone(), condition, is_default: self.table.is_default(key.name) });
            }
            let depth = path.len();
            for (item, table) in self.table.field(index).inner_tables() {
                path.extend(item.map(Step::Index));
                TableScope { table, outer: Some(self) }.find_unmet(path, found);
                path.truncate(depth);
            }
            path.pop();
        }
    }
}

impl dyn Table {
    fn first_unmet(&self, key: &Key, otherwise: Otherwise) -> Option<&'static Condition> {
        key.conditions.iter().find(|it| it.otherwise == otherwise && !(it.holds)(&TableScope::of(self)))
    }

    /// Whether the table's present `kind` has this key.
    pub fn applies(&self, key: &str) -> bool {
        self.index_of(key).is_none_or(|index| self.first_unmet(&self.keys()[index], Otherwise::Absent).is_none())
    }

    /// Whether the key number `index` may have any value, as the other keys are.
    pub fn permits(&self, index: usize) -> bool {
        let key = &self.keys()[index];
        [Otherwise::Absent, Otherwise::Refused].into_iter().all(|otherwise| self.first_unmet(key, otherwise).is_none())
    }

    /// Checks that its keys go together. Each must be within its range.
    pub fn check_rules(&self) -> Result<(), SettingError> {
        for key in self.keys() {
            if let Some(condition) = self.first_unmet(key, Otherwise::Refused).filter(|_| !self.is_default(key.name)) {
                return Err(SettingError::new(key.name, format_args!("can be used only {}", condition.words)));
            }
        }
        self.check()
    }
}

/// A key with a condition that does not hold.
#[derive(Clone, Debug)]
pub(crate) struct Unmet {
    pub path: Vec<Step>,
    pub condition: &'static Condition,
    pub is_default: bool,
}

impl Unmet {
    /// Whether the `list` has the same key with the same condition.
    pub fn is_among(&self, list: &[Self]) -> bool {
        list.iter().any(|other| other.path == self.path && other.condition.words == self.condition.words)
    }
}

/// The conditions that do not hold in a `table`, and in the tables within it.
pub(crate) fn unmet(table: &dyn Table) -> Vec<Unmet> {
    let mut found = Vec::new();
    TableScope::of(table).find_unmet(&mut Vec::new(), &mut found);
    found
}

impl SystemSettings {
    /// The conditions that hold neither at the start nor after any timed change.
    pub(crate) fn unmet(&self) -> Vec<Unmet> {
        let mut found = unmet(self);
        for (_, after) in self.after_changes() {
            let later = unmet(&after);
            let is_animated = |it: &Unmet| after.keys().iter().any(|key| it.path[0] == Step::Key(key.name));
            found.retain(|it| !is_animated(it) || it.is_among(&later));
        }
        found
    }
}
