//! Declares a key once: its name, label, help, unit and default, and when it applies. Other code then walks any table
//! key by key, without knowing which struct it is.

mod conditions;
mod implied;
mod paths;
mod values;

pub(crate) use conditions::{Condition, Otherwise, Unmet, condition, unmet};
pub(crate) use implied::{GivenKeys, Implied, implied};
pub(crate) use paths::{KeyValues, locate, table_at};
pub(crate) use values::{AnySetting, Choice, Setting, Value, ValueMut, switched_on};
#[cfg(feature = "app")]
pub(crate) use values::{List, Optional};

use super::check::SettingError;
use super::units::Unit;
use std::any::Any;

/// One key of a table.
#[derive(Clone, Debug)]
pub(crate) struct Key {
    /// As a scene file spells it.
    pub name: &'static str,
    /// As the editor shows it, in the words that an artist knows.
    pub label: &'static str,
    #[cfg_attr(not(any(test, feature = "app")), expect(dead_code, reason = "it is for the editor and the manual"))]
    pub help: &'static str,
    pub unit: Unit,
    /// The default that it has in place of its plain one, where other keys call for that.
    pub implied: Option<Implied>,
    /// It applies when all of them hold.
    pub conditions: &'static [Condition],
    /// Keys of the same table that say the same thing in another way. A file may give only one of the two.
    pub rivals: &'static [&'static str],
    /// What other particle systems call it.
    pub other_names: &'static [&'static str],
    #[cfg_attr(not(feature = "app"), expect(dead_code, reason = "it is for the editor"))]
    pub prominence: Prominence,
    /// The section of the editor that shows it. Without one, it is in that of its table.
    #[cfg_attr(not(feature = "app"), expect(dead_code, reason = "it is for the editor"))]
    pub section: Option<Section>,
    /// Whether a timed change must leave it alone.
    pub is_fixed: bool,
    /// For a force: whether it is integrated in closed form.
    pub has_closed_form: bool,
}

/// Where the editor shows a key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Prominence {
    /// At the top of its table or its section, in the order of these numbers.
    Common(u8),
    /// Under "more", if there are common keys beside it and the file does not give it.
    Rare,
    /// Only if the file has it, or a search finds it.
    Hidden,
}

/// The sections in which the editor shows a layer's keys.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Section {
    /// Above the others.
    Head,
    Emission,
    Shape,
    Motion,
    Color,
    Size,
    Rotation,
    Material,
    Collision,
    Events,
}

/// Begins a key's declaration. [`settings!`] adds the name and the help.
pub(crate) const fn key(label: &'static str, unit: Unit) -> Key {
    Key {
        name: "",
        label,
        help: "",
        unit,
        implied: None,
        conditions: &[],
        rivals: &[],
        other_names: &[],
        prominence: Prominence::Rare,
        section: None,
        is_fixed: false,
        has_closed_form: false,
    }
}

impl Key {
    pub const fn when(self, conditions: &'static [Condition]) -> Self {
        Self { conditions, ..self }
    }

    pub const fn or_else(self, implied: Implied) -> Self {
        Self { implied: Some(implied), ..self }
    }

    pub const fn instead_of(self, rivals: &'static [&'static str]) -> Self {
        Self { rivals, ..self }
    }

    pub const fn also_called(self, other_names: &'static [&'static str]) -> Self {
        Self { other_names, ..self }
    }

    pub const fn common(self, place: u8) -> Self {
        Self { prominence: Prominence::Common(place), ..self }
    }

    pub const fn under(self, section: Section) -> Self {
        Self { section: Some(section), ..self }
    }

    pub const fn hidden(self) -> Self {
        Self { prominence: Prominence::Hidden, ..self }
    }

    pub const fn fixed(self) -> Self {
        Self { is_fixed: true, ..self }
    }

    pub const fn closed_form(self) -> Self {
        Self { has_closed_form: true, ..self }
    }

    /// For a key of the forces: whether setting it makes a field, which acts differently on each particle. A key with a
    /// condition only tunes another force, as `wind` does `drag`.
    pub const fn is_field(&self) -> bool {
        !self.has_closed_form && self.conditions.is_empty()
    }

    /// Whether a `word`, spelt as a key is, is its name, its label, or another tool's name for it.
    pub fn answers_to(&self, word: &str) -> bool {
        self.name == word || self.other_names.contains(&word) || self.label.replace(' ', "_").eq_ignore_ascii_case(word)
    }
}

/// A struct declared with [`settings!`].
pub(crate) trait Table: Any {
    fn keys(&self) -> &'static [Key];
    fn field(&self, index: usize) -> &dyn AnySetting;
    fn field_mut(&mut self, index: usize) -> &mut dyn AnySetting;
    fn reset(&mut self, key: &str);
    fn has_plain_default(&self, key: &str) -> bool;
    fn given(&self) -> GivenKeys;
    fn given_mut(&mut self) -> &mut GivenKeys;
    fn as_dyn(&self) -> &dyn Table;
    /// Checks what ranges and conditions cannot say.
    fn check(&self) -> Result<(), SettingError>;

    fn index_of(&self, key: &str) -> Option<usize> {
        self.keys().iter().position(|own| own.name == key)
    }

    /// Whether leaving the key out of a file would give the same.
    fn is_default(&self, key: &str) -> bool {
        let Some(index) = self.index_of(key) else { return false };
        match self.keys()[index].implied.map(|implied| (implied.value)(self.as_dyn())) {
            Some(Some(value)) => self.field(index).to_value() == value,
            Some(None) if self.given().has(index) => false,
            _ => self.has_plain_default(key),
        }
    }

    /// Has the key keep its value, whatever default follows from the others.
    fn mark_given(&mut self, key: &str, is_given: bool) {
        self.index_of(key).into_iter().for_each(|index| self.given_mut().set(index, is_given));
    }

    fn get(&mut self, index: usize) -> ValueMut<'_> {
        self.field_mut(index).by_kind()
    }

    /// Whichever of the two declares it.
    fn rivals_of(&self, key: &str) -> Vec<&'static str> {
        let own = self.index_of(key).map_or(&[][..], |index| self.keys()[index].rivals);
        let is_rival = |other: &&Key| own.contains(&other.name) || other.rivals.contains(&key);
        self.keys().iter().filter(is_rival).map(|other| other.name).collect()
    }
}

/// Declares a table. Each key reads
///
/// ```text
/// /// Its help.
/// field: Type = default, key("Label", UNIT).when(&[CONDITION]);
/// ```
///
/// with `field as "key"` where the file's word differs. [`Key`]'s methods say what else may follow the label.
macro_rules! settings {
    (
        $(#[$meta:meta])*
        pub struct $name:ident {
            $($(#[doc = $help:literal])+ $field:ident $(as $word:literal)?: $type:ty = $default:expr, $key:expr;)*
        }
        $(and privately { $($(#[$note:meta])* $hidden:ident: $hidden_type:ty,)* })?
        $(and checked by $check:expr;)?
    ) => {
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq)]
        #[non_exhaustive]
        pub struct $name {
            $($(#[doc = $help])+ pub $field: $type,)*
            $($($(#[$note])* pub(crate) $hidden: $hidden_type,)*)?
            pub(crate) given: $crate::settings::keys::GivenKeys,
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: $default,)* $($($hidden: Default::default(),)*)? given: Default::default() }
            }
        }

        const _: () = {
            use $crate::settings::check::SettingError;
            use $crate::settings::keys::{AnySetting, GivenKeys, Key, Setting, Table, ValueMut, key};
            use $crate::settings::units::*;

            const KEYS: &[Key] =
                &[$(Key { name: [$($word,)? stringify!($field)][0], help: concat!($($help),+), ..$key },)*];

            assert!(KEYS.len() <= 64, "`GivenKeys` has a bit for each");

            impl Table for $name {
                fn keys(&self) -> &'static [Key] {
                    KEYS
                }

                fn field(&self, index: usize) -> &dyn AnySetting {
                    const GETTERS: &[fn(&$name) -> &dyn AnySetting] = &[$(|table| &table.$field,)*];
                    GETTERS[index](self)
                }

                fn field_mut(&mut self, index: usize) -> &mut dyn AnySetting {
                    const GETTERS: &[fn(&mut $name) -> &mut dyn AnySetting] = &[$(|table| &mut table.$field,)*];
                    GETTERS[index](self)
                }

                fn reset(&mut self, key: &str) {
                    $(if key == [$($word,)? stringify!($field)][0] { self.$field = $default; })*
                    self.mark_given(key, false);
                }

                fn given(&self) -> GivenKeys {
                    self.given
                }

                fn given_mut(&mut self) -> &mut GivenKeys {
                    &mut self.given
                }

                fn as_dyn(&self) -> &dyn Table {
                    self
                }

                fn has_plain_default(&self, key: &str) -> bool {
                    $(if key == [$($word,)? stringify!($field)][0] {
                        let default: $type = $default;
                        return self.$field == default;
                    })*
                    false
                }

                fn check(&self) -> Result<(), SettingError> {
                    $($check(self)?;)?
                    Ok(())
                }
            }

            impl Setting for $name {
                fn slot(&mut self) -> ValueMut<'_> {
                    ValueMut::Table(self)
                }

                fn table(&self) -> Option<&dyn Table> {
                    Some(self)
                }

                fn mix(&mut self, after: &Self, weight: f64) {
                    $(self.$field.mix(&after.$field, weight);)*
                }

                #[inline(always)]
                fn sets_field(&self, _default: impl FnOnce() -> Self) -> bool {
                    $((const { $key.is_field() } && self.$field.sets_field(|| $default)))||*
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

        impl From<$name> for $crate::Value {
            fn from(choice: $name) -> Self {
                $crate::settings::keys::Choice::word(&choice).into()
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
