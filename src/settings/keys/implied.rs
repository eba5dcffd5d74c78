//! Defaults that follow from other keys, as a `drag` of 1 follows from a `wind`.
//!
//! A key takes such a default when its table is checked, unless it was given: by a file, or by a program that has moved
//! it off its plain default.

use super::{AnySetting, Setting, Table, Value};
use std::any::Any;

/// It is made with [`implied!`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct Implied {
    /// For the manual, after the plain default.
    #[cfg_attr(not(test), expect(dead_code, reason = "it is for the manual"))]
    pub words: &'static str,
    /// None while the plain default holds.
    pub value: fn(&dyn Table) -> Option<Value>,
}

/// Makes an [`Implied`] from a function of the key's table. Without one, the key keeps its plain default, and the code
/// that uses it asks [`Table::is_default`].
macro_rules! implied {
    ($words:literal) => {
        $crate::settings::keys::Implied { words: $words, value: |_| None }
    };
    ($words:literal, $value:expr $(,)?) => {
        $crate::settings::keys::Implied { words: $words, value: |table| table.ask($value) }
    };
}

pub(crate) use implied;

/// Which of a table's keys have been given, by their indices.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct GivenKeys(u64);

impl GivenKeys {
    pub fn has(self, index: usize) -> bool {
        self.0 >> index & 1 == 1
    }

    pub fn set(&mut self, index: usize, is_given: bool) {
        self.0 = self.0 & !(1 << index) | u64::from(is_given) << index;
    }
}

/// Settings are compared by their values.
impl PartialEq for GivenKeys {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl dyn Table {
    pub fn ask<T: Table, V: Setting>(&self, value: impl Fn(&T) -> Option<V>) -> Option<Value> {
        (self as &dyn Any).downcast_ref().and_then(value).map(|value| value.to_value())
    }

    /// Gives its own keys the defaults that follow from the others. They then count as given, so a later edit holds.
    pub fn imply_defaults(&mut self) {
        for (index, key) in self.keys().iter().enumerate() {
            let open = key.implied.filter(|_| !self.given().has(index) && self.has_plain_default(key.name));
            if let Some(value) = open.and_then(|implied| (implied.value)(self)) {
                self.field_mut(index).mix_in(&value, 1.0);
                self.given_mut().set(index, true);
            }
        }
    }
}
