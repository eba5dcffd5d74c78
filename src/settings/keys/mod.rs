//! Lets other code walk a settings struct key by key, without knowing which struct it is.

mod paths;
mod values;

pub(crate) use paths::{KeyValues, locate, table_at};
pub(crate) use values::{Choice, Field, List, Optional, Setting, Value, ValueMut};

use super::check::SettingError;
use super::units::Unit;

/// One key of a table.
#[derive(Clone, Debug)]
pub(crate) struct Key {
    pub name: &'static str,
    /// For the panel and the manual.
    #[cfg(any(test, feature = "app"))]
    pub help: &'static str,
    pub unit: Unit,
}

/// What a table's declaration cannot say: how its keys depend on each other.
pub(crate) trait Rules {
    /// Whether `key` means anything for the table's present `kind`.
    fn applies(&self, _key: &str) -> bool {
        true
    }

    /// Pairs of keys that say the same thing in two ways, of which only one may be given.
    fn rivals(&self) -> &'static [[&'static str; 2]] {
        &[]
    }

    /// Checks what single ranges cannot.
    fn check(&self) -> Result<(), SettingError> {
        Ok(())
    }
}

/// A struct declared with [`settings!`].
pub(crate) trait Table: Rules {
    fn keys(&self) -> &'static [Key];
    fn field(&self, index: usize) -> &dyn Field;
    fn field_mut(&mut self, index: usize) -> &mut dyn Field;
    fn reset(&mut self, key: &str);
    fn is_default(&self, key: &str) -> bool;

    fn index_of(&self, key: &str) -> Option<usize> {
        self.keys().iter().position(|own| own.name == key)
    }

    fn get(&mut self, index: usize) -> ValueMut<'_> {
        self.field_mut(index).by_kind()
    }

    fn rivals_of(&self, key: &str) -> Vec<&'static str> {
        let other = |&[a, b]: &[&'static str; 2]| (a == key).then_some(b).or((b == key).then_some(a));
        self.rivals().iter().filter_map(other).collect()
    }
}

/// Declares a table. Each line reads `field: Type = default, UNIT;`, with `as "key"` where the file's word differs.
macro_rules! settings {
    (
        $(#[$meta:meta])*
        pub struct $name:ident {
            $($(#[doc = $help:literal])+ $field:ident $(as $key:literal)?: $type:ty = $default:expr, $unit:ident;)*
        }
        $(and privately { $($(#[$note:meta])* $hidden:ident: $hidden_type:ty,)* })?
    ) => {
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq)]
        #[non_exhaustive]
        pub struct $name {
            $($(#[doc = $help])+ pub $field: $type,)*
            $($($(#[$note])* pub(crate) $hidden: $hidden_type,)*)?
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: $default,)* $($($hidden: Default::default(),)*)? }
            }
        }

        const _: () = {
            use $crate::settings::{keys::{Field, Key, Setting, Table, ValueMut}, units};

            const KEYS: &[Key] =
                &[$(Key {
                    name: [$($key,)? stringify!($field)][0],
                    #[cfg(any(test, feature = "app"))]
                    help: concat!($($help),+),
                    unit: units::$unit,
                },)*];

            impl Table for $name {
                fn keys(&self) -> &'static [Key] {
                    KEYS
                }

                fn field(&self, index: usize) -> &dyn Field {
                    const GETTERS: &[fn(&$name) -> &dyn Field] = &[$(|table| &table.$field,)*];
                    GETTERS[index](self)
                }

                fn field_mut(&mut self, index: usize) -> &mut dyn Field {
                    const GETTERS: &[fn(&mut $name) -> &mut dyn Field] = &[$(|table| &mut table.$field,)*];
                    GETTERS[index](self)
                }

                fn reset(&mut self, key: &str) {
                    $(if key == stringify!($field) { self.$field = $default; })*
                }

                fn is_default(&self, key: &str) -> bool {
                    $(if key == [$($key,)? stringify!($field)][0] {
                        let default: $type = $default;
                        return self.$field == default;
                    })*
                    false
                }
            }

            impl Setting for $name {
                fn slot(&mut self) -> ValueMut<'_> {
                    ValueMut::Table(self)
                }

                fn mix(&mut self, after: &Self, weight: f64) {
                    $(self.$field.mix(&after.$field, weight);)*
                }

                fn table(&self) -> Option<&dyn Table> {
                    Some(self)
                }
            }
        };
    };
}

/// Declares an enum whose variants a scene file spells as words. The first is the default.
macro_rules! choice {
    (
        $(#[$meta:meta])*
        pub enum $name:ident {
            $(#[$first_help:meta])+ $first:ident = $first_word:literal,
            $($(#[$help:meta])+ $variant:ident = $word:literal,)*
        }
    ) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum $name {
            $(#[$first_help])+ #[default] $first,
            $($(#[$help])+ $variant,)*
        }

        impl $crate::settings::keys::Choice for $name {
            fn words(&self) -> &'static [&'static str] {
                &[$first_word, $($word),*]
            }

            fn chosen(&self) -> usize {
                *self as usize
            }

            fn choose(&mut self, index: usize) {
                *self = [Self::$first, $(Self::$variant),*][index];
            }
        }

        impl $crate::settings::keys::Setting for $name {
            fn slot(&mut self) -> $crate::settings::keys::ValueMut<'_> {
                $crate::settings::keys::ValueMut::Choice(self)
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.pad($crate::settings::keys::Choice::word(self))
            }
        }
    };
}

pub(crate) use {choice, settings};
