//! The kinds of value that a key can have, and how each goes over into another during a ramp.

use super::Table;
use crate::asset::{Mesh, Texture};
use crate::settings::{Aspect, Color, Curve};
use std::any::Any;
use std::fmt::Debug;
use std::sync::Arc;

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
    Points(&'a mut Arc<[[f32; 3]]>),
    Color(&'a mut Color),
    Palette(&'a mut Vec<Color>),
    Gradient(&'a mut Curve<Color>),
    Curve(&'a mut Curve<f32>),
    VectorCurve(&'a mut Curve<[f32; 3]>),
    Aspect(&'a mut Aspect),
    Texture(&'a mut Texture),
    Mesh(&'a mut Mesh),
    Choice(&'a mut dyn Choice),
    Optional(&'a mut dyn Optional),
    Table(&'a mut dyn Table),
    List(&'a mut dyn List),
}

/// What an optional key holds, or any other value as it is.
pub(crate) fn switched_on(value: ValueMut<'_>) -> Option<ValueMut<'_>> {
    if let ValueMut::Optional(optional) = value { optional.value() } else { Some(value) }
}

/// An enum declared with [`choice!`](super::choice).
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

/// A type that can be a key's value.
pub(crate) trait Setting: Any + Clone + Debug + PartialEq + Send + Sync {
    fn slot(&mut self) -> ValueMut<'_>;

    /// Itself, if it is a table that cannot be switched off.
    fn table(&self) -> Option<&dyn Table> {
        None
    }

    /// The tables that it is or holds. Those of a list come with their indices.
    fn tables(&self) -> Vec<(Option<usize>, &dyn Table)> {
        self.table().map(|table| (None, table)).into_iter().collect()
    }

    fn is_same(&self, other: &Self) -> bool {
        self == other
    }

    /// Whether it is off its `default`. For a table: whether any key is that [makes a field](super::Key::is_field).
    /// Each step of the simulation asks this, so it compiles to one comparison for each such key.
    #[inline(always)]
    fn sets_field(&self, default: impl FnOnce() -> Self) -> bool {
        *self != default()
    }

    /// Goes the share `weight` of the way to `after`. What cannot be mixed switches at once.
    fn mix(&mut self, after: &Self, _weight: f64) {
        if !self.is_same(after) {
            self.clone_from(after);
        }
    }
}

/// A [`Setting`] whose type is known only at run time.
pub(crate) trait AnySetting: Any + Debug + Send + Sync {
    fn by_kind(&mut self) -> ValueMut<'_>;
    fn as_table(&self) -> Option<&dyn Table>;
    fn inner_tables(&self) -> Vec<(Option<usize>, &dyn Table)>;
    fn to_value(&self) -> Value;
    fn equals(&self, other: &dyn AnySetting) -> bool;
    /// As [`Setting::mix`]. `after` must come from the same key, and so have the same type.
    fn mix_in(&mut self, after: &Value, weight: f64);
}

impl<T: Setting> AnySetting for T {
    fn by_kind(&mut self) -> ValueMut<'_> {
        self.slot()
    }

    fn as_table(&self) -> Option<&dyn Table> {
        self.table()
    }

    fn inner_tables(&self) -> Vec<(Option<usize>, &dyn Table)> {
        self.tables()
    }

    fn to_value(&self) -> Value {
        Value(Arc::new(self.clone()))
    }

    fn equals(&self, other: &dyn AnySetting) -> bool {
        (other as &dyn Any).downcast_ref().is_some_and(|other| self.is_same(other))
    }

    fn mix_in(&mut self, after: &Value, weight: f64) {
        self.mix(after.get().expect("a key's values all have one type"), weight);
    }
}

/// A copy of any key's value. Clones share it.
#[derive(Clone, Debug)]
pub(crate) struct Value(Arc<dyn AnySetting>);

impl Value {
    pub fn get<T: Setting>(&self) -> Option<&T> {
        (&*self.0 as &dyn Any).downcast_ref()
    }
}

impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        self.0.equals(&*other.0)
    }
}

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
    [f32; 4] => Numbers;
    Color => Color, |from, to, weight| each_between(from.into(), (*to).into(), weight).into();
    u64 => Seed;
    bool => Flag;
    String => Text;
    Vec<String> => Names;
    Vec<Color> => Palette;
    Curve<Color> => Gradient;
    Curve<f32> => Curve;
    Curve<[f32; 3]> => VectorCurve;
    Texture => Texture;
    Mesh => Mesh;
}

/// An outline may be long, so its copies share its points, and are compared without reading them.
impl Setting for Arc<[[f32; 3]]> {
    fn slot(&mut self) -> ValueMut<'_> {
        ValueMut::Points(self)
    }

    fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(self, other) || self == other
    }
}

impl<T: Setting + Default> Setting for Option<T> {
    fn slot(&mut self) -> ValueMut<'_> {
        ValueMut::Optional(self)
    }

    fn tables(&self) -> Vec<(Option<usize>, &dyn Table)> {
        self.as_ref().map(Setting::tables).unwrap_or_default()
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

    fn tables(&self) -> Vec<(Option<usize>, &dyn Table)> {
        self.iter().enumerate().map(|(index, item)| (Some(index), item as &dyn Table)).collect()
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
