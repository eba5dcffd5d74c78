//! Lets other code walk a settings struct key by key, without knowing which struct it is.

use super::check::SettingError;
use super::units::Unit;
use super::{Aspect, Color, Curve, KeySet};
use crate::asset::{Mesh, Texture};

/// One key of a table.
#[derive(Clone, Debug)]
pub(crate) struct Key {
    pub name: &'static str,
    /// For the panel and the manual.
    #[cfg(any(test, feature = "app"))]
    pub help: &'static str,
    pub unit: Unit,
}

/// A key's value, by kind.
pub(crate) enum ValueMut<'a> {
    Real(&'a mut f32),
    /// A time or a rate, from which whole nanoseconds must come out right.
    Precise(&'a mut f64),
    Count(&'a mut u32),
    Seed(&'a mut u64),
    Flag(&'a mut bool),
    Text(&'a mut String),
    Names(&'a mut Vec<String>),
    Numbers(&'a mut [f32]),
    Points(&'a mut Vec<[f32; 3]>),
    Color(&'a mut Color),
    Palette(&'a mut Vec<Color>),
    Gradient(&'a mut Curve<Color>),
    Curve(&'a mut Curve<f32>),
    Aspect(&'a mut Aspect),
    Texture(&'a mut Texture),
    Mesh(&'a mut Mesh),
    Choice(&'a mut dyn Choice),
    Optional(&'a mut dyn Optional),
    Table(&'a mut dyn Table),
    List(&'a mut dyn List),
}

/// Anything that can be a key's value.
pub(crate) trait Setting: Clone + PartialEq {
    fn slot(&mut self) -> ValueMut<'_>;

    /// Goes the share `weight` of the way to `after`. What cannot be mixed switches at once.
    fn mix(&mut self, after: &Self, _weight: f64) {
        if self != after {
            self.clone_from(after);
        }
    }

    /// Mixes only those of a table's keys that are among `keys`. Any other value is mixed whole.
    fn mix_keys(&mut self, after: &Self, weight: f64, _keys: &KeySet) {
        self.mix(after, weight);
    }

    /// Adds to `keys` those of a table's keys in which `other` differs.
    fn find_differences(&self, _other: &Self, _keys: &mut KeySet) {}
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
    fn get(&mut self, index: usize) -> ValueMut<'_>;
    fn reset(&mut self, key: &str);
    fn is_default(&self, key: &str) -> bool;

    fn rivals_of(&self, key: &str) -> Vec<&'static str> {
        let other = |&[a, b]: &[&'static str; 2]| (a == key).then_some(b).or((b == key).then_some(a));
        self.rivals().iter().filter_map(other).collect()
    }
}

/// An enum declared with [`choice!`].
pub(crate) trait Choice {
    fn words(&self) -> &'static [&'static str];
    fn chosen(&self) -> usize;
    fn choose(&mut self, index: usize);

    fn word(&self) -> &'static str {
        self.words()[self.chosen()]
    }
}

/// A key that may be switched off.
pub(crate) trait Optional {
    fn value(&mut self) -> Option<ValueMut<'_>>;
    fn switch_on(&mut self) -> ValueMut<'_>;
    fn switch_off(&mut self);
}

/// A list of tables.
pub(crate) trait List {
    fn count(&self) -> usize;
    fn item(&mut self, index: usize) -> &mut dyn Table;
    fn add(&mut self) -> &mut dyn Table;
    fn remove_all(&mut self);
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
            use $crate::settings::{KeySet, keys::{Key, Setting, ValueMut, Table}, units};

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

                fn get(&mut self, index: usize) -> ValueMut<'_> {
                    const GETTERS: &[fn(&mut $name) -> ValueMut<'_>] = &[$(|table| table.$field.slot(),)*];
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

                fn mix_keys(&mut self, after: &Self, weight: f64, keys: &KeySet) {
                    $(if let Some(inner) = keys.get([$($key,)? stringify!($field)][0]) {
                        self.$field.mix_keys(&after.$field, weight, inner);
                    })*
                }

                fn find_differences(&self, other: &Self, keys: &mut KeySet) {
                    $(if self.$field != other.$field {
                        self.$field.find_differences(&other.$field, keys.insert([$($key,)? stringify!($field)][0]));
                    })*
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

macro_rules! plain_settings {
    ($($type:ty => $slot:ident $(, |$from:ident, $to:ident, $weight:ident| $mixed:expr)?;)*) => {$(
        impl Setting for $type {
            fn slot(&mut self) -> ValueMut<'_> {
                ValueMut::$slot(self)
            }

            $(fn mix(&mut self, $to: &Self, $weight: f64) {
                let $from = *self;
                *self = if $weight >= 1.0 { *$to } else { $mixed };
            })?
        }
    )*};
}

fn between(from: impl Into<f64>, to: impl Into<f64>, weight: f64) -> f64 {
    let from = from.into();
    from + (to.into() - from) * weight
}

fn each_between<const N: usize>(from: [f32; N], to: [f32; N], weight: f64) -> [f32; N] {
    std::array::from_fn(|axis| between(from[axis], to[axis], weight) as f32)
}

plain_settings! {
    f32 => Real, |from, to, weight| between(from, *to, weight) as f32;
    f64 => Precise, |from, to, weight| between(from, *to, weight);
    u32 => Count, |from, to, weight| between(from, *to, weight).round() as u32;
    [f32; 2] => Numbers, |from, to, weight| each_between(from, *to, weight);
    [f32; 3] => Numbers, |from, to, weight| each_between(from, *to, weight);
    Color => Color, |from, to, weight| each_between(from.into(), (*to).into(), weight).into();
    u64 => Seed;
    bool => Flag;
    String => Text;
    Vec<String> => Names;
    Vec<[f32; 3]> => Points;
    Vec<Color> => Palette;
    Curve<Color> => Gradient;
    Curve<f32> => Curve;
    Texture => Texture;
    Mesh => Mesh;
}

impl<T: Setting + Default> Setting for Option<T> {
    fn slot(&mut self) -> ValueMut<'_> {
        ValueMut::Optional(self)
    }

    fn mix(&mut self, after: &Self, weight: f64) {
        match (self, after) {
            (Some(value), Some(after)) => value.mix(after, weight),
            (value, after) => value.clone_from(after),
        }
    }
}

impl<T: Setting + Default> Optional for Option<T> {
    fn value(&mut self) -> Option<ValueMut<'_>> {
        self.as_mut().map(Setting::slot)
    }

    fn switch_on(&mut self) -> ValueMut<'_> {
        self.get_or_insert_default().slot()
    }

    fn switch_off(&mut self) {
        *self = None;
    }
}

impl<T: Setting + Table + Default> Setting for Vec<T> {
    fn slot(&mut self) -> ValueMut<'_> {
        ValueMut::List(self)
    }

    fn mix(&mut self, after: &Self, weight: f64) {
        if self.len() == after.len() {
            self.iter_mut().zip(after).for_each(|(item, after)| item.mix(after, weight));
        } else {
            self.clone_from(after);
        }
    }
}

impl<T: Table + Default> List for Vec<T> {
    fn count(&self) -> usize {
        self.len()
    }

    fn item(&mut self, index: usize) -> &mut dyn Table {
        &mut self[index]
    }

    fn add(&mut self) -> &mut dyn Table {
        self.push_mut(T::default())
    }

    fn remove_all(&mut self) {
        self.clear();
    }
}
