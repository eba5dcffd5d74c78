//! [`Value`]: what a program or a command line gives a key.

use super::assets::AssetSource;
use super::{literal, read};
use crate::settings::keys::{Key, Table, ValueMut};
use crate::{Aspect, Color, Curve, Mesh, Texture};

/// A value for [`Instance::set`](crate::Instance::set). A number, a flag, a vector, a [`Color`], a [`Curve`], a word, a
/// choice such as a [`Blend`](crate::Blend), a [`Texture`] and a [`Mesh`] each turn into one.
///
/// One number or colour makes a curve constant. A number that is out of its key's range is clamped.
#[derive(Clone, Debug, PartialEq)]
pub struct Value(Kind);

#[derive(Clone, Debug, PartialEq)]
enum Kind {
    Number(f64),
    Pair([f32; 2]),
    Vector([f32; 3]),
    Color(Color),
    Flag(bool),
    Curve(Curve<f32>),
    Gradient(Curve<Color>),
    Texture(Texture),
    Mesh(Mesh),
    Toml(String),
}

macro_rules! values_from {
    ($($type:ty => $kind:expr,)*) => {$(
        impl From<$type> for Value {
            fn from(value: $type) -> Self {
                Self($kind(value.into()))
            }
        }
    )*};
}

values_from! {
    f32 => Kind::Number,
    f64 => Kind::Number,
    i32 => Kind::Number,
    u32 => Kind::Number,
    [f32; 2] => Kind::Pair,
    [f32; 3] => Kind::Vector,
    Color => Kind::Color,
    bool => Kind::Flag,
    Curve<f32> => Kind::Curve,
    Curve<Color> => Kind::Gradient,
    Texture => Kind::Texture,
    Mesh => Kind::Mesh,
    &str => |word: &str| Kind::Toml(literal::text(word)),
}

impl Value {
    /// Any value, as a scene file has it after the equals sign. It is not clamped. A word may do without its quotes,
    /// which a shell takes away. A file's name counts from the working directory.
    pub fn toml(text: &str) -> Self {
        let text = text.trim();
        let is_word = text.starts_with(|first: char| first.is_alphabetic() || "#./~_".contains(first))
            && text.parse::<toml_edit::Value>().is_err();
        match text.parse() {
            Ok(flag) => Self(Kind::Flag(flag)),
            _ if is_word => text.into(),
            _ => Self(Kind::Toml(text.into())),
        }
    }

    /// Whether it is meant for a parameter's `value`, and not for its `color`.
    pub(super) fn is_number(&self) -> bool {
        match &self.0 {
            Kind::Toml(text) => !text.starts_with(['"', '\'', '[']),
            kind => !matches!(kind, Kind::Color(_) | Kind::Vector(_)),
        }
    }

    /// Gives it to a key, which is switched on for that. The key's rivals give way. The error is the rest of a sentence.
    pub(super) fn assign(
        &self,
        table: &mut dyn Table,
        index: usize,
        assets: &mut dyn AssetSource,
    ) -> Result<(), String> {
        let key = &table.keys()[index];
        match &self.0 {
            Kind::Toml(text) => return read::entry(table, key, text, assets),
            Kind::Flag(is_on) => return read::entry(table, key, &is_on.to_string(), assets),
            _ => table.rivals_of(key.name).into_iter().for_each(|rival| table.reset(rival)),
        }
        table.given_mut().set(index, true);
        let mut slot = table.get(index);
        if let ValueMut::Optional(optional) = slot {
            slot = optional.switch_on();
        }
        self.write(slot, key, assets)
    }

    /// Puts it in the `slot` of a `key` that is on.
    pub(crate) fn write(&self, slot: ValueMut<'_>, key: &Key, assets: &mut dyn AssetSource) -> Result<(), String> {
        let real = |number: f32| key.unit.clamp(number.into()) as f32;
        match (slot, &self.0) {
            (slot, Kind::Toml(text)) => read::value(slot, key, text, assets)?,
            (ValueMut::Real(slot), &Kind::Number(number)) => *slot = key.unit.clamp(number) as f32,
            (ValueMut::Precise(slot), &Kind::Number(number)) => *slot = key.unit.clamp(number),
            (ValueMut::Count(slot), &Kind::Number(number)) if number.is_finite() => {
                *slot = key.unit.clamp(number).round() as u32
            }
            (ValueMut::Seed(slot), &Kind::Number(number)) if number.is_finite() => *slot = number as u64,
            (ValueMut::Aspect(slot), &Kind::Number(number)) => *slot = Aspect::Ratio(real(number as f32)),
            (ValueMut::Curve(slot), &Kind::Number(number)) => slot.make_constant(real(number as f32)),
            (ValueMut::VectorCurve(slot), &Kind::Number(number)) => slot.make_constant([real(number as f32); 3]),
            (ValueMut::Numbers(slot), &Kind::Number(number)) if key.unit.broadcasts => slot.fill(real(number as f32)),
            (ValueMut::Numbers(slot @ [_, _]), Kind::Pair(pair)) => slot.copy_from_slice(&pair.map(real)),
            (ValueMut::Numbers(slot @ [_, _, _]), Kind::Vector(vector)) => slot.copy_from_slice(&vector.map(real)),
            (ValueMut::VectorCurve(slot), Kind::Vector(vector)) => slot.make_constant(vector.map(real)),
            (ValueMut::Color(slot), Kind::Color(color)) => *slot = color.clamped(),
            (ValueMut::Gradient(slot), Kind::Color(color)) => slot.make_constant(color.clamped()),
            (ValueMut::Palette(slot), Kind::Color(color)) => *slot = vec![color.clamped()],
            (ValueMut::Flag(slot), &Kind::Flag(flag)) => *slot = flag,
            (ValueMut::Curve(slot), Kind::Curve(curve)) => slot.keys.clone_from(&curve.keys),
            (ValueMut::Gradient(slot), Kind::Gradient(gradient)) => slot.keys.clone_from(&gradient.keys),
            (ValueMut::Texture(slot), Kind::Texture(texture)) => slot.clone_from(texture),
            (ValueMut::Mesh(slot), Kind::Mesh(mesh)) => slot.clone_from(mesh),
            (slot, _) => return Err(format!("takes another kind of value, such as {}", literal::brief(slot))),
        }
        Ok(())
    }
}
