//! Writes a setting's value in TOML, as a person would.

use crate::asset::Profile;
use crate::settings::keys::{Table, ValueMut};
use crate::{Aspect, Color, Curve, CurveKey, Ease};

pub fn of(slot: ValueMut<'_>) -> String {
    match slot {
        ValueMut::Real(value) => real(value),
        ValueMut::Precise(value) => format!("{value:?}"),
        ValueMut::Count(value) => value.to_string(),
        ValueMut::Seed(value) => value.to_string(),
        ValueMut::Flag(value) => value.to_string(),
        ValueMut::Text(value) => text(value),
        ValueMut::Names(names) => one_or_list(names, |name| text(name)),
        ValueMut::Numbers(values) => list(values, real),
        ValueMut::Points(points) => list(points, |point| list(point, real)),
        ValueMut::Color(value) => color(value),
        ValueMut::Palette(colors) => list(colors, color),
        ValueMut::Gradient(gradient) => curve(gradient, color),
        ValueMut::Curve(sizes) => curve(sizes, real),
        ValueMut::VectorCurve(vectors) => curve(vectors, |vector| list(vector, real)),
        ValueMut::Aspect(Aspect::Ratio(ratio)) => real(ratio),
        ValueMut::Aspect(Aspect::Texture) => text("texture"),
        ValueMut::Texture(texture) => path(&texture.name),
        ValueMut::Mesh(mesh) => mesh.data.profile.as_ref().map_or_else(|| path(&mesh.name), profile),
        ValueMut::Choice(choice) => text(choice.word()),
        ValueMut::Optional(optional) => optional.value().map_or("false".into(), of),
        ValueMut::Table(inner) => table(inner, |_, _| true),
        ValueMut::List(items) => {
            let tables: Vec<String> = (0..items.count()).map(|index| table(items.item(index), |_, _| true)).collect();
            list(&tables, String::clone)
        }
    }
}

/// The same, but a table has only the keys that differ from their defaults.
pub fn brief(slot: ValueMut<'_>) -> String {
    match slot {
        ValueMut::Optional(optional) => optional.value().map_or("false".into(), brief),
        ValueMut::Table(inner) => table(inner, |table, key| !table.is_default(key)),
        slot => of(slot),
    }
}

pub fn text(text: &str) -> String {
    toml_edit::Value::from(text).to_string()
}

/// With forward slashes, which every platform reads.
pub fn path(path: &str) -> String {
    text(&path.replace('\\', "/"))
}

#[cfg(feature = "app")]
pub fn names(names: &[String]) -> String {
    of(ValueMut::Names(&mut names.to_vec()))
}

#[cfg(feature = "app")]
pub fn numbers(values: &[f32]) -> String {
    list(values, real)
}

pub fn real(value: &f32) -> String {
    format!("{value:?}")
}

pub fn profile(Profile { points, arc }: &Profile) -> String {
    let arc = if *arc == 360.0 { String::new() } else { format!(", arc = {}", real(arc)) };
    format!("{{ profile = {}{arc} }}", list(points, |point| list(point, real)))
}

fn color(color: &Color) -> String {
    match color.to_bytes() {
        bytes if Color::from_bytes(bytes) != *color => list(&<[f32; 4]>::from(*color), real),
        [r, g, b, u8::MAX] => format!("\"#{r:02x}{g:02x}{b:02x}\""),
        [r, g, b, a] => format!("\"#{r:02x}{g:02x}{b:02x}{a:02x}\""),
    }
}

fn list<T>(items: &[T], write: impl Fn(&T) -> String) -> String {
    format!("[{}]", items.iter().map(write).collect::<Vec<_>>().join(", "))
}

fn one_or_list<T>(items: &[T], write: impl Fn(&T) -> String) -> String {
    if let [one] = items { write(one) } else { list(items, write) }
}

fn curve<T>(curve: &Curve<T>, write: impl Fn(&T) -> String) -> String {
    let ease = |ease: Ease| if ease == Ease::Linear { String::new() } else { format!(", ease = \"{ease}\"") };
    let first = curve.keys.first().map_or(Ease::Linear, |key| key.ease);
    if !curve.is_even() || curve.has_parts() || curve.keys.iter().any(|key| key.ease != first) {
        list(&curve.keys, |key| {
            let part = (key.part != CurveKey::<T>::WHOLE).then(|| format!(", part = {}", list(&key.part, real)));
            let way = ease(key.ease) + &part.unwrap_or_default();
            format!("{{ at = {}, value = {}{way} }}", real(&key.at), write(&key.value))
        })
    } else if first == Ease::Linear {
        one_or_list(&curve.keys, |key| write(&key.value))
    } else {
        format!("{{ values = {}{} }}", list(&curve.keys, |key| write(&key.value)), ease(first))
    }
}

fn table(table: &mut dyn Table, is_wanted: fn(&dyn Table, &str) -> bool) -> String {
    let keys: Vec<_> = table
        .keys()
        .iter()
        .enumerate()
        .filter(|(_, key)| table.applies(key.name) && is_wanted(table, key.name))
        .collect();
    let entries: Vec<String> =
        keys.iter().map(|(index, key)| format!("{} = {}", key.name, of(table.get(*index)))).collect();
    if entries.is_empty() { "{}".into() } else { format!("{{ {} }}", entries.join(", ")) }
}
